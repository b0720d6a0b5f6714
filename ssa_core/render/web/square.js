// AAᵀ, in one of its three modes.
import { clamp, el, emOf, meaning, place, press, range, sharp, switcher } from "./dom.js";
import { drawCells, legendOf } from "./shades.js";

const MODES = { product: "AAᵀ", identity: "AAᵀ − I", cosine: "cosine" };
const MEANINGS = {
  product: (rows) => `Colour off the diagonal: two ${rows} read the same words.`,
  identity: () => "P is the sum of these cells, each squared.",
  cosine: (rows) => `1 if two ${rows} are copies, however thinly they spread.`,
};
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export class Square {
  constructor(root, { squares, row }, size, on) {
    this.root = root;
    this.rows = `${row}s`;
    this.squares = squares;
    this.r = squares.product.values.length;
    this.cell = size / this.r;
    this.hops = [];

    const label = `Products of pairs of ${this.rows}. Arrow keys choose a pair.`;
    this.canvas = el("canvas", { role: "img", tabindex: 0, "aria-label": label });
    this.outline = el("div", { class: "outline", hidden: "" });
    this.modes = switcher("Show the products as", MODES, on.square);
    this.foot = el("div", { class: "square-foot" });
    const cells = el("div", { class: "cells" }, this.canvas, this.outline);
    this.node = el("div", { class: "square", style: `--size:${size}px` }, this.numbers(), cells);
    this.listen(on);
  }

  /** Over the columns, as many as fit. */
  numbers() {
    const every = Math.ceil((this.r < 100 ? 16 : 24) / this.cell);
    const ticks = range(this.r).map((hop) => el("span", {}, (hop + 1) % every === 0 && hop + 1));
    return el("div", { class: "numbers" }, ...ticks);
  }

  listen(on) {
    const pair = (row, column) => {
      const hops = [row, column].map((hop) => clamp(hop, 0, this.r - 1));
      return { hops: [...new Set(hops)] };
    };
    const at = ({ offsetX, offsetY }) =>
      pair(Math.floor(offsetY / this.cell), Math.floor(offsetX / this.cell));
    this.canvas.onpointermove = (event) => on.point(at(event));
    this.canvas.onpointerleave = () => on.point({});
    this.canvas.onclick = (event) => on.pin(at(event));
    this.canvas.onkeydown = (event) => {
      if (!STEPS[event.key]) return;
      const [down, across] = STEPS[event.key];
      event.preventDefault();
      on.choose(pair((this.hops[0] ?? 0) + down, (this.hops.at(-1) ?? 0) + across));
    };
  }

  show(mode, hops) {
    const { cell } = this;
    this.hops = hops;
    const box = { x: hops.at(-1) * cell, y: hops[0] * cell, width: cell, height: cell };
    place(this.outline, hops.length > 0 ? box : null);
    if (mode !== this.mode) this.draw(mode);
  }

  refill(squares) {
    this.squares = squares;
    this.paint();
  }

  paint() {
    const { root, cell, r, mode } = this;
    const shading = this.squares[mode];
    const edges = range(r + 1).map((column) => column * cell);
    const context = sharp(this.canvas, cell * r, cell * r);
    context.font = `${0.8 * emOf(root)}px ${getComputedStyle(root).fontFamily}`;
    drawCells(context, root, shading, edges, cell);
  }

  draw(mode) {
    this.mode = mode;
    if (this.canvas.isConnected) this.paint();
    press(this.modes, mode);
    const words = MEANINGS[mode](this.rows);
    this.foot.replaceChildren(legendOf(this.squares[mode].legend), meaning(words));
  }
}
