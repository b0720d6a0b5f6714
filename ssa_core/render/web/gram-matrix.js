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
import { badge } from "./hop-colours.js";
import { GRID_STEPS } from "./keys.js";
import { morphIfChanged, setAttributes } from "./morph.js";
import { drawCells, legendElement } from "./shades.js";

const MIN_CELL_WITH_GAPS = 15; // pixels: from here on, two cells share no pixel
const MODES = { product: "AAᵀ", identity: "AAᵀ − I", cosine: "cosine" };
const EXPLANATIONS = {
  product: (rowsNoun) => `AAᵀ. Colour off the diagonal: two ${rowsNoun} read the same words.`,
  identity: () => "The penalty P is the sum of these cells, each squared.",
  cosine: (rowsNoun) => `1 if two ${rowsNoun} are copies, however thinly they spread.`,
};

export class GramMatrix {
  canvas = el("canvas", { role: "img", tabindex: 0 });
  outline = el("div", { class: "outline", hidden: "" });
  axes = { across: el("div"), down: el("div") };
  caption = el("div");
  legend = el("div");
  modes = toggleGroup("Show the products as", MODES, (mode) => this.handlers.gramMode(mode));
  controls = el("div", { class: "gram-controls" }, this.legend, this.modes);

  constructor(root) {
    this.root = root;
    const cells = el("div", { class: "cells" }, this.canvas, this.outline);
    this.node = el("div", { class: "square" }, this.axes.across, this.axes.down, cells);
    this.listen();
    this.canvas.oncontextrestored = () => this.forgetDrawing(); // the browser has cleared it
  }

  /** Call `show` afterwards. */
  update({ gram, row }, { cell, em, fontFamily }, handlers) {
    Object.assign(this, { cell, em, handlers, rowsNoun: `${row}s`, shadings: gram, mode: null });
    this.font = `${0.8 * em}px ${fontFamily}`;
    this.r = gram.product.values.length;
    const label = `Products of pairs of ${this.rowsNoun}. Arrow keys choose a pair.`;
    setAttributes(this.canvas, { "aria-label": label });
    setAttributes(this.node, { style: `--cell:${cell}px` });
  }

  listen() {
    const pair = (row, column) => {
      const hops = [row, column].map((hop) => clamp(hop, 0, this.r - 1));
      return { hops: [...new Set(hops)], isOnGram: true };
    };
    const pairAt = ({ offsetX, offsetY }) =>
      pair(Math.floor(offsetY / this.cell), Math.floor(offsetX / this.cell));
    this.canvas.onpointermove = (event) => this.handlers.hover(pairAt(event));
    this.canvas.onpointerleave = () => this.handlers.hover({});
    this.canvas.onclick = (event) => this.handlers.pin(pairAt(event));
    this.canvas.onkeydown = (event) => {
      if (!GRID_STEPS[event.key]) return;
      const [down, across] = GRID_STEPS[event.key];
      event.preventDefault();
      this.handlers.choose(pair((this.hops[0] ?? 0) + down, (this.hops.at(-1) ?? 0) + across));
    };
  }

  show(mode, hops, hues) {
    const { cell } = this;
    this.hops = hops;
    const box = { x: hops.at(-1) * cell, y: hops[0] * cell, width: cell, height: cell };
    setOutline(this.outline, hops.length > 0 ? box : null);
    this.showAxes(hues);
    if (mode !== this.mode) this.setMode(mode);
  }

  /** Number the hops along two sides, skipping some if they do not all fit. */
  showAxes(hues) {
    const step = Math.ceil((this.r <= 8 ? 11 : 17) / this.cell);
    const tick = (hue, hop) => el("span", {}, (hop + 1) % step === 0 && badge(hop, hue));
    for (const [direction, axis] of Object.entries(this.axes)) {
      const build = () => el("div", { class: `axis ${direction}` }, ...hues.map(tick));
      morphIfChanged(axis, [step, hues], build);
    }
  }

  setMode(mode) {
    this.mode = mode;
    const { legend } = this.shadings[mode];
    const words = EXPLANATIONS[mode](this.rowsNoun);
    const caption = () => el("div", { class: "square-foot" }, smallPrint(...explained(words)));
    morphIfChanged(this.caption, words, caption);
    morphIfChanged(this.legend, legend, () => el("div", {}, legendElement(legend)));
    setPressed(this.modes, mode);
    this.paint();
  }

  forgetDrawing() {
    this.look = null;
  }

  /** A key changes few cells, so the others stay, unless the cells are too small to clear alone. */
  paint() {
    const { root, canvas, cell, r, mode, font } = this;
    const look = [cell, r, mode, font, root.dataset.theme, devicePixelRatio];
    const hasGaps = cell >= Math.max(MIN_CELL_WITH_GAPS, this.em);
    if (!hasGaps || !canvas.isConnected || !deepEqual(look, this.look)) {
      this.look = canvas.isConnected && look; // a detached one has no colours yet
      this.drawn = hasGaps ? [] : null;
      initCanvas(canvas, cell * r, cell * r).font = font;
    }
    const edges = range(r + 1).map((column) => column * cell);
    drawCells(canvas.getContext("2d"), root, this.shadings[mode], edges, cell, this.drawn);
  }
}
