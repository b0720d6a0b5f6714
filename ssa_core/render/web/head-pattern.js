// One head's n × n pattern: small, or large with its tokens along both axes.
import { clamp, el, fontSize, initCanvas, range, setOutline } from "./dom.js";
import { formatNumber, SQRT_SCALE_ABOVE } from "./rules.js";
import { drawCells, drawPixels, legendElement } from "./shades.js";
import { shade } from "./token-maps.js";

const AXIS = 5.5; // em, as in the style sheet
const MAX_CELL = 3; // em
const MIN_LABELLED_CELL = 11; // pixels

/** A canvas with a pixel for each of the `levels` of a square, which come row after row. */
export function pixelSquare(root, levels, hue) {
  const canvas = el("canvas", { class: "pixels" });
  drawPixels(canvas, root, levels, hue, Math.round(Math.sqrt(levels.length)));
  return canvas;
}

export function flatten(rows) {
  const flat = new Int8Array(rows.length * rows[0].length);
  for (const [index, row] of rows.entries()) flat.set(row, index * row.length);
  return flat;
}

export class HeadPattern {
  /**
   * `query` and `word` are the row and the column that stay marked. `handlers` may `point` at a
   * token, and `link` a query and a word.
   */
  constructor(root, { weights, labels, width, query = null, word = null }, handlers = {}) {
    const [n, em] = [labels.length, fontSize(root) || 14];
    const cell = Math.min((width - AXIS * em) / n, MAX_CELL * em);
    Object.assign(this, { weights, labels, cell, query, word, handlers });
    const sqrtScale = n > SQRT_SCALE_ABOVE;
    const [shading] = shade([weights], "weight", ["blue"], { top: 1, sqrtScale });
    const canvas = sqrtScale ? pixelSquare(root, flatten(shading.levels), "blue") : el("canvas");
    if (!sqrtScale) {
      const context = initCanvas(canvas, n * cell, n * cell);
      context.font = `${0.75 * em}px ${getComputedStyle(root).fontFamily}`;
      const edges = range(n + 1).map((column) => column * cell);
      drawCells(context, root, shading, edges, cell);
    }
    Object.assign(canvas, { role: "img", ariaLabel: "What each token attends to in this head" });
    this.listen(canvas);

    [this.rowOutline, this.columnOutline] = range(2).map(() => el("div", { class: "outline" }));
    this.queries = el("div", { class: "queries" });
    this.keys = el("div", { class: "keys" });
    this.readout = el("p", { class: "reading" });
    const cells = el("div", { class: "cells" }, canvas, this.rowOutline, this.columnOutline);
    const corner = el("div", { class: "corner" }, el("span", {}, "to →"), el("span", {}, "from ↓"));
    const style = `--cell:${cell}px;--side:${n * cell}px`;
    const matrix = el("div", { class: "pattern", style }, corner, this.keys, this.queries, cells);
    const under = el(
      "div",
      { class: "under-pattern" },
      this.readout,
      legendElement(shading.legend),
    );
    this.node = el("div", {}, matrix, under);
    this.mark();
  }

  listen(canvas) {
    const last = this.labels.length - 1;
    const cellAt = ({ offsetX, offsetY }) => ({
      query: clamp(Math.floor(offsetY / this.cell), 0, last),
      word: clamp(Math.floor(offsetX / this.cell), 0, last),
    });
    canvas.onpointermove = (event) => this.hover(cellAt(event));
    canvas.onpointerleave = () => this.hover({});
    canvas.onclick = (event) => this.handlers.link?.(cellAt(event));
  }

  hover(place) {
    this.handlers.point?.(place.word, place);
    this.mark(place);
  }

  /** Mark a row and a column, or else the ones that stay marked. */
  mark({ query = this.query, word = this.word } = {}) {
    const { cell, labels, weights } = this;
    const side = cell * labels.length;
    setOutline(
      this.rowOutline,
      query !== null && { x: 0, y: query * cell, width: side, height: cell },
    );
    setOutline(
      this.columnOutline,
      word !== null && { x: word * cell, y: 0, width: cell, height: side },
    );
    this.drawAxis(this.queries, "query", query);
    this.drawAxis(this.keys, "word", word);
    if (query === null) return this.readout.replaceChildren("A row is what one token attends to.");
    const row = weights[query];
    const key = word ?? row.indexOf(Math.max(...row));
    const [from, to] = [query, key].map((token) => el("bdi", { class: "word" }, labels[token]));
    this.readout.replaceChildren(from, " → ", to, ` ${formatNumber(row[key])}`);
  }

  /** Where the tokens do not all fit, only the marked one is written. */
  drawAxis(axis, field, marked) {
    const fitsAll = this.cell >= MIN_LABELLED_CELL;
    const label = (token) => {
      const onpointerenter = () => this.hover({ [field]: token });
      const onpointerleave = () => this.hover({});
      const onclick = () => this.handlers.link?.({ [field]: token });
      const events = fitsAll ? { onpointerenter, onpointerleave, onclick } : {};
      return el("bdi", { style: `--at:${token}`, ...events }, this.labels[token]);
    };
    if (!fitsAll) axis.replaceChildren(...(marked === null ? [] : [label(marked)]));
    else if (!axis.hasChildNodes()) axis.append(...range(this.labels.length).map(label));
    for (const [token, node] of [...axis.children].entries()) {
      node.classList.toggle("marked", !fitsAll || token === marked);
    }
  }
}
