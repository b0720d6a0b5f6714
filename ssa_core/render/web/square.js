// AAᵀ, in one of its three modes.
import { clamp, el, place, sharp, switcher } from "./dom.js";
import { drawCell, legendOf, painter } from "./shades.js";

const SQUARE_MODES = { product: "AAᵀ", identity: "AAᵀ − I", cosine: "cosine" };
const SQUARE_MEANINGS = {
  product: "Colour off the diagonal: two hops read the same words.",
  identity: "P is the sum of these cells, each squared.",
  cosine: "1 if two hops are copies, however thinly they spread.",
};
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export class Square {
  constructor(root, squares, size, on) {
    const r = squares.product.values.length;
    Object.assign(this, { root, squares, r, cell: size / r, hops: [] });
    const label = "Products of pairs of hops. Arrow keys choose a pair.";
    this.canvas = el("canvas", { role: "img", tabindex: 0, "aria-label": label });
    this.outline = el("div", { class: "outline", hidden: "" });
    this.modes = switcher("Show the products as", SQUARE_MODES, on.square);
    this.foot = el("div", { class: "square-foot" });
    const every = Math.ceil(16 / this.cell);
    const ticks = Array.from({ length: r }, (_, i) => el("span", {}, (i + 1) % every === 0 && i + 1));
    this.node = el(
      "div",
      { class: "square", style: `--size:${size}px` },
      el("div", { class: "numbers" }, ...ticks),
      el("div", { class: "cells" }, this.canvas, this.outline),
    );

    const pair = (cell) => ({ hops: [...new Set(cell.map((i) => clamp(i, 0, r - 1)))] });
    const at = (event) => pair([event.offsetY, event.offsetX].map((p) => Math.floor(p / this.cell)));
    this.canvas.onpointermove = (event) => on.point(at(event));
    this.canvas.onpointerleave = () => on.point({});
    this.canvas.onclick = (event) => on.pin(at(event));
    this.canvas.onkeydown = (event) => {
      const step = STEPS[event.key];
      if (!step) return;
      event.preventDefault();
      on.choose(pair([(this.hops[0] ?? 0) + step[0], (this.hops.at(-1) ?? 0) + step[1]]));
    };
  }

  show(mode, hops) {
    const { cell } = this;
    this.hops = hops;
    place(this.outline, hops.length && [hops.at(-1) * cell, hops[0] * cell, cell, cell]);
    if (mode === this.mode) return;
    this.modes.show((this.mode = mode));
    const { levels, values, legend } = this.squares[mode];
    const context = sharp(this.canvas, cell * this.r, cell * this.r);
    const paint = painter(this.root, legend.hues);
    const { color, fontFamily, fontSize } = getComputedStyle(this.root);
    context.font = `${0.8 * parseFloat(fontSize)}px ${fontFamily}`;
    levels.forEach((row, i) =>
      row.forEach((level, j) => drawCell(context, [j * cell, i * cell, cell, cell], paint(level), level, values[i][j], color)),
    );
    this.foot.replaceChildren(legendOf(legend), el("p", { class: "meaning" }, SQUARE_MEANINGS[mode]));
  }
}
