// The Gram matrix AAᵀ of the hops, in one of its three display modes.
import {
  clamp,
  deepEqual,
  el,
  initCanvas,
  range,
  setOutline,
  setPressed,
  smallPrint,
  toggleGroup,
} from "./dom.js";
import { explained } from "./glossary.js";
import { badge, setBadgeHue } from "./hop-colours.js";
import { GRID_STEPS } from "./keys.js";
import { relink } from "./morph.js";
import { drawCells, legendElement } from "./shades.js";

const MODES = { product: "AAᵀ", identity: "AAᵀ − I", cosine: "cosine" };
const EXPLANATIONS = {
  product: (rowsNoun) => `AAᵀ. Colour off the diagonal: two ${rowsNoun} read the same words.`,
  identity: () => "The penalty P is the sum of these cells, each squared.",
  cosine: (rowsNoun) => `1 if two ${rowsNoun} are copies, however thinly they spread.`,
};

export class GramMatrix {
  constructor(root, { gram, row }, { cell, em, fontFamily }, handlers) {
    Object.assign(this, { root, cell, rowsNoun: `${row}s`, shadings: gram, hops: [], hues: [] });
    this.font = `${0.8 * em}px ${fontFamily}`;
    this.r = gram.product.values.length;

    const label = `Products of pairs of ${this.rowsNoun}. Arrow keys choose a pair.`;
    this.canvas = el("canvas", { role: "img", tabindex: 0, "aria-label": label });
    this.outline = el("div", { class: "outline", hidden: "" });
    this.modes = toggleGroup("Show the products as", MODES, handlers.gramMode);
    this.legend = el("div");
    this.caption = el("div", { class: "square-foot" });
    this.controls = el("div", { class: "gram-controls" }, this.legend, this.modes);
    const cells = el("div", { class: "cells" }, this.canvas, this.outline);
    const axes = ["across", "down"].map((direction) => this.buildAxis(direction));
    this.node = el("div", { class: "square", style: `--cell:${cell}px` }, ...axes, cells);
    this.listen(handlers);
  }

  /** Number the hops along one side, skipping some if they do not all fit. */
  buildAxis(direction) {
    const step = Math.ceil((this.r <= 8 ? 11 : 17) / this.cell);
    const ticks = range(this.r).map((hop) => el("span", {}, (hop + 1) % step === 0 && badge(hop)));
    return el("div", { class: `axis ${direction}` }, ...ticks);
  }

  /** Finish drawing, once `morph` has put the nodes in the page. */
  mount(reused) {
    relink(this, reused);
    this.paint();
  }

  listen(handlers) {
    const pair = (row, column) => {
      const hops = [row, column].map((hop) => clamp(hop, 0, this.r - 1));
      return { hops: [...new Set(hops)], isOnGram: true };
    };
    const pairAt = ({ offsetX, offsetY }) =>
      pair(Math.floor(offsetY / this.cell), Math.floor(offsetX / this.cell));
    this.canvas.onpointermove = (event) => handlers.hover(pairAt(event));
    this.canvas.onpointerleave = () => handlers.hover({});
    this.canvas.onclick = (event) => handlers.pin(pairAt(event));
    this.canvas.onkeydown = (event) => {
      if (!GRID_STEPS[event.key]) return;
      const [down, across] = GRID_STEPS[event.key];
      event.preventDefault();
      handlers.choose(pair((this.hops[0] ?? 0) + down, (this.hops.at(-1) ?? 0) + across));
    };
  }

  show(mode, hops, hues) {
    const { cell } = this;
    this.hops = hops;
    const box = { x: hops.at(-1) * cell, y: hops[0] * cell, width: cell, height: cell };
    setOutline(this.outline, hops.length > 0 ? box : null);
    if (mode !== this.mode) this.setMode(mode);
    if (deepEqual(hues, this.hues)) return;
    this.hues = hues;
    for (const node of this.node.querySelectorAll(".badge")) {
      setBadgeHue(node, hues[node.dataset.hop - 1]);
    }
  }

  paint() {
    const { root, cell, r, mode } = this;
    const shading = this.shadings[mode];
    const edges = range(r + 1).map((column) => column * cell);
    const context = initCanvas(this.canvas, cell * r, cell * r);
    context.font = this.font;
    drawCells(context, root, shading, edges, cell);
  }

  setMode(mode) {
    this.mode = mode;
    if (this.canvas.isConnected) this.paint();
    setPressed(this.modes, mode);
    const words = EXPLANATIONS[mode](this.rowsNoun);
    this.legend.replaceChildren(legendElement(this.shadings[mode].legend));
    this.caption.replaceChildren(smallPrint(...explained(words)));
  }
}
