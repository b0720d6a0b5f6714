// The Gram matrix AAᵀ of the hops, in one of its three display modes.
import {
  clamp,
  el,
  fontSize,
  initCanvas,
  range,
  setOutline,
  setPressed,
  smallPrint,
  toggleGroup,
} from "./dom.js";
import { drawCells, legendElement } from "./shades.js";

const MODES = { product: "AAᵀ", identity: "AAᵀ − I", cosine: "cosine" };
const EXPLANATIONS = {
  product: (rowsNoun) => `Colour off the diagonal: two ${rowsNoun} read the same words.`,
  identity: () => "P is the sum of these cells, each squared.",
  cosine: (rowsNoun) => `1 if two ${rowsNoun} are copies, however thinly they spread.`,
};
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export class GramMatrix {
  constructor(root, { gram, row }, size, handlers) {
    this.root = root;
    this.rowsNoun = `${row}s`;
    this.shadings = gram;
    this.r = gram.product.values.length;
    this.cell = size / this.r;
    this.hops = [];

    const label = `Products of pairs of ${this.rowsNoun}. Arrow keys choose a pair.`;
    this.canvas = el("canvas", { role: "img", tabindex: 0, "aria-label": label });
    this.outline = el("div", { class: "outline", hidden: "" });
    this.modes = toggleGroup("Show the products as", MODES, handlers.gramMode);
    this.footer = el("div", { class: "square-foot" });
    const cells = el("div", { class: "cells" }, this.canvas, this.outline);
    this.node = el("div", { class: "square", style: `--size:${size}px` }, this.buildAxis(), cells);
    this.listen(handlers);
  }

  /** Number the columns, skipping some if they do not all fit. */
  buildAxis() {
    const tickStep = Math.ceil((this.r < 100 ? 16 : 24) / this.cell);
    const ticks = range(this.r).map((hop) => el("span", {}, (hop + 1) % tickStep === 0 && hop + 1));
    return el("div", { class: "numbers" }, ...ticks);
  }

  listen(handlers) {
    const pair = (row, column) => {
      const hops = [row, column].map((hop) => clamp(hop, 0, this.r - 1));
      return { hops: [...new Set(hops)] };
    };
    const pairAt = ({ offsetX, offsetY }) =>
      pair(Math.floor(offsetY / this.cell), Math.floor(offsetX / this.cell));
    this.canvas.onpointermove = (event) => handlers.hover(pairAt(event));
    this.canvas.onpointerleave = () => handlers.hover({});
    this.canvas.onclick = (event) => handlers.pin(pairAt(event));
    this.canvas.onkeydown = (event) => {
      if (!STEPS[event.key]) return;
      const [down, across] = STEPS[event.key];
      event.preventDefault();
      handlers.choose(pair((this.hops[0] ?? 0) + down, (this.hops.at(-1) ?? 0) + across));
    };
  }

  show(mode, hops) {
    const { cell } = this;
    this.hops = hops;
    const box = { x: hops.at(-1) * cell, y: hops[0] * cell, width: cell, height: cell };
    setOutline(this.outline, hops.length > 0 ? box : null);
    if (mode !== this.mode) this.setMode(mode);
  }

  updateWeights(gram) {
    this.shadings = gram;
    this.paint();
  }

  paint() {
    const { root, cell, r, mode } = this;
    const shading = this.shadings[mode];
    const edges = range(r + 1).map((column) => column * cell);
    const context = initCanvas(this.canvas, cell * r, cell * r);
    context.font = `${0.8 * fontSize(root)}px ${getComputedStyle(root).fontFamily}`;
    drawCells(context, root, shading, edges, cell);
  }

  setMode(mode) {
    this.mode = mode;
    if (this.canvas.isConnected) this.paint();
    setPressed(this.modes, mode);
    const words = EXPLANATIONS[mode](this.rowsNoun);
    this.footer.replaceChildren(legendElement(this.shadings[mode].legend), smallPrint(words));
  }
}
