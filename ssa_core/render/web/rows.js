// A row for each hop: a column a word where the words fit, and a strip over the text where not.
import { clamp, el, number, place, sharp } from "./dom.js";
import { drawCell, painter } from "./shades.js";

const NARROWEST_COLUMN = 17;
const SLANT = Math.sin((50 * Math.PI) / 180);

export class Rows {
  /** `names` label the rows. Without `top`, the rows are not hops and cannot be chosen. */
  constructor(root, { shading, labels, names, top, asides, width, rowHeight }, on) {
    Object.assign(this, { root, shading, labels, asides, rowHeight });
    const { fontFamily, fontSize } = getComputedStyle(root);
    const em = (this.em = parseFloat(fontSize));
    this.family = fontFamily;
    const room = width - 7.2 * em;
    this.isStrip = labels.length * NARROWEST_COLUMN * (em / 14) > room;
    const wordsWidth = this.isStrip && top ? Math.min(20 * em, room * 0.4) : 0;
    this.canvas = el("canvas", { role: "img", "aria-label": `${shading.legend.title} of each token, by row` });
    const header = this.isStrip ? this.stripHeader(room - wordsWidth) : this.wordHeader(room);
    this.draw();

    const choice = (row) => (top ? { hops: [row] } : {});
    const pointing = (row) => ({
      onpointerenter: () => on.point(choice(row)),
      onpointerleave: () => on.point({}),
      onclick: () => on.pin(choice(row)),
    });
    this.buttons = names.map((name, row) =>
      top ? el("button", { type: "button", ...pointing(row) }, name) : el("span", {}, name),
    );
    this.values = names.map(() => el("span"));
    this.rowOutlines = [0, 1].map(() => el("div", { class: "outline", hidden: "" }));
    this.columnOutline = el("div", { class: "outline column", hidden: "" });
    const context = this.canvas.getContext("2d");
    context.font = `${Math.min(em, 0.9 * rowHeight)}px ${fontFamily}`;
    const topWords = (tokens, row) => {
      let left = wordsWidth; // the first word is always shown, and the others if they fit
      const pairs = tokens.map((i) => [labels[i], number(shading.values[row][i])]);
      const fitting = pairs.filter((pair, k) => (left -= context.measureText(pair.join("  ")).width) >= 0 || !k);
      return el("span", pointing(row), ...fitting.flatMap(([word, weight]) => [el("bdi", {}, word), el("small", {}, weight)]));
    };
    this.node = el(
      "div",
      { class: "rows", style: `--row:${rowHeight}px` },
      header,
      el("div", { class: "names" }, ...this.buttons),
      el("div", { class: "cells" }, this.canvas, ...this.rowOutlines, this.columnOutline),
      el("div", { class: "values" }, ...this.values),
      wordsWidth > 0 && el("div", { class: "top-words", style: `width:${wordsWidth}px` }, ...top.map(topWords)),
    );

    const at = (event) => {
      const row = clamp(Math.floor(event.offsetY / rowHeight), 0, names.length - 1);
      return { ...choice(row), token: this.tokenAt(event.offsetX, row) };
    };
    this.canvas.onpointermove = (event) => on.point(at(event));
    this.canvas.onpointerleave = () => on.point({});
    this.canvas.onclick = (event) => {
      const { hops, token } = at(event);
      if (this.isStrip) on.reveal({ hops, token });
      else on.pin(hops ? { hops } : { token });
    };
    this.words?.forEach((word, token) => {
      word.onpointerenter = () => on.point({ token });
      word.onpointerleave = () => on.point({});
      word.onclick = () => on.pin({ token });
    });
  }

  stripHeader(width) {
    const n = this.labels.length;
    this.edges = Array.from({ length: n + 1 }, (_, i) => (i * width) / n);
    return el("div", { class: "words ends" }, el("span", {}, "token 1"), el("span", {}, n.toLocaleString("en")));
  }

  /** Words lie flat over columns of their own width if all fit so, and slant if not. */
  wordHeader(room) {
    const n = this.labels.length;
    const context = this.canvas.getContext("2d");
    context.font = `${this.em}px ${this.family}`;
    const lengths = this.labels.map((label) => context.measureText(label).width);
    const needs = lengths.map((length) => Math.max(length + 7, NARROWEST_COLUMN));
    const slack = room - needs.reduce((a, b) => a + b);
    const even = Math.min(room / n, Math.max(6 * this.em, ...needs));
    const slanted = slack < 0;
    const widths = slanted || even >= Math.max(...needs) ? needs.map(() => even) : needs.map((w) => w + slack / n);
    this.edges = [0];
    for (const width of widths) this.edges.push(this.edges.at(-1) + width);
    this.words = this.labels.map((label, i) =>
      el("bdi", { style: `left:${this.edges[i] + widths[i] / 2}px` }, label),
    );
    const height = slanted ? Math.max(...lengths) * SLANT + this.em : 1.6 * this.em;
    return el("div", { class: slanted ? "words slanted" : "words", style: `height:${height}px` }, ...this.words);
  }

  draw() {
    const { levels, values, legend } = this.shading;
    const { edges, rowHeight } = this;
    const context = sharp(this.canvas, edges.at(-1), levels.length * rowHeight);
    const paint = painter(this.root, legend.hues);
    const ink = getComputedStyle(this.root).color;
    context.font = `${0.85 * this.em}px ${this.family}`;
    levels.forEach((row, hop) => {
      const y = hop * rowHeight;
      if (this.isStrip) return this.drawStrip(context, row, y, paint);
      row.forEach((level, i) => {
        const box = [edges[i], y, edges[i + 1] - edges[i], rowHeight];
        drawCell(context, box, paint(level), level, values[hop][i], ink);
      });
    });
  }

  /** A bar at least three pixels wide shows the strongest of its tokens, so no peak is lost. */
  drawStrip(context, row, y, paint) {
    const width = this.edges.at(-1);
    const bars = Math.min(row.length, Math.floor(width / 3));
    const height = this.rowHeight - 2;
    context.fillStyle = "rgb(128 134 150 / 0.07)";
    context.fillRect(0, y + 1, width, height);
    for (let bar = 0; bar < bars; bar++) {
      const [from, to] = [bar, bar + 1].map((b) => Math.floor((b * row.length) / bars));
      const level = row[strongest(row, from, to)];
      const [left, right] = [this.edges[from], this.edges[to]].map(Math.round);
      context.fillStyle = paint(level);
      // A negative bar hangs in the lower half, so that its sign does not rest on colour.
      if (level) context.fillRect(left, y + 1 + (level < 0 ? height / 2 : 0), right - left, level < 0 ? height / 2 : height);
    }
  }

  /** The token under the pointer. On a dense strip, the strongest within two pixels. */
  tokenAt(x, row) {
    const n = this.labels.length;
    if (!this.isStrip) return clamp(this.edges.findLastIndex((edge) => edge <= x), 0, n - 1);
    const token = clamp(Math.floor(x / this.edges[1]), 0, n - 1);
    const reach = Math.floor(2 / this.edges[1]);
    return strongest(this.shading.values[row], Math.max(0, token - reach), Math.min(n, token + reach + 1));
  }

  show(hops, tokens, pinned = []) {
    const { edges, rowHeight } = this;
    this.rowOutlines.forEach((outline, i) =>
      place(outline, i < hops.length && [0, hops[i] * rowHeight, edges.at(-1), rowHeight]),
    );
    const [left, right] = [edges[tokens[0]], edges[tokens.at(-1) + 1]];
    place(this.columnOutline, tokens.length && [left, 0, Math.max(3, right - left), this.values.length * rowHeight]);
    this.words?.forEach((word, i) => word.classList.toggle("marked", tokens.includes(i)));
    this.buttons.forEach((button, row) => {
      button.dataset.chosen = hops.length === 2 ? (["upper", "lower"][hops.indexOf(row)] ?? "") : hops[0] === row ? "one" : "";
      if (button.type) button.setAttribute("aria-pressed", pinned.includes(row));
      const weight = tokens.reduce((sum, i) => sum + this.shading.values[row][i], 0);
      const text = tokens.length ? brief(weight) : (this.asides?.[row] ?? "");
      if (this.values[row].textContent !== text) this.values[row].textContent = text;
    });
  }
}

function strongest(row, from, to) {
  let best = from;
  for (let i = from + 1; i < to; i++) if (Math.abs(row[i]) > Math.abs(row[best])) best = i;
  return best;
}

export function brief(value) {
  return Math.abs(value) < 0.0005 ? "≈ 0" : value.toFixed(Math.abs(value) < 1 ? 3 : 2).replace("-", "−");
}
