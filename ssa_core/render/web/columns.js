// The two layouts of tokens along the hops' rows: a column for each word, or a dense strip.
import { clamp, el, range, sum } from "./dom.js";
import { drawCells, EMPTY_CELL, painter } from "./shades.js";

export const MIN_COLUMN_WIDTH = 17;
const SLANT = Math.sin((50 * Math.PI) / 180);

/** A column for each word. The labels are horizontal if all fit, and slanted if not. */
export class ColumnLayout {
  /** `lengths` are the widths of the labels, in pixels. */
  constructor(labels, lengths, room, em) {
    const n = labels.length;
    const minWidths = lengths.map((length) => Math.max(length + 7, MIN_COLUMN_WIDTH));
    const spare = room - sum(minWidths);
    const even = Math.min(room / n, Math.max(6 * em, ...minWidths));
    const slanted = spare < 0;
    const allEven = slanted || even >= Math.max(...minWidths);
    const widths = minWidths.map((need) => (allEven ? even : need + spare / n));

    this.edges = [0];
    for (const width of widths) this.edges.push(this.edges.at(-1) + width);
    this.words = labels.map((label, i) => {
      const middle = this.edges[i] + widths[i] / 2;
      return el("bdi", { style: `left:${middle}px` }, label);
    });
    const height = slanted ? Math.max(...lengths) * SLANT + em : 1.6 * em;
    const attributes = { class: slanted ? "words slanted" : "words", style: `height:${height}px` };
    this.header = el("div", attributes, ...this.words);
  }

  draw(context, root, shading, rowHeight) {
    drawCells(context, root, shading, this.edges, rowHeight);
  }

  tokenAt(x) {
    const column = this.edges.findLastIndex((edge) => edge <= x);
    return clamp(column, 0, this.words.length - 1);
  }
}

/** The whole text in one band, with no words over it. */
export class StripLayout {
  constructor(n, width) {
    this.n = n;
    this.edges = range(n + 1).map((token) => (token * width) / n);
    this.words = [];
    const ends = ["token 1", n.toLocaleString("en")].map((words) => el("span", {}, words));
    this.header = el("div", { class: "words ends" }, ...ends);
  }

  draw(context, root, { levels, legend }, rowHeight) {
    const paint = painter(root, legend.hues);
    for (const [row, levelsOfRow] of levels.entries()) {
      this.drawRow(context, levelsOfRow, paint, row * rowHeight + 1, rowHeight - 2);
    }
  }

  /** A bar at least three pixels wide shows the strongest of its tokens, so no peak is lost. */
  drawRow(context, levels, paint, y, height) {
    const width = this.edges.at(-1);
    const bars = Math.min(this.n, Math.floor(width / 3));
    context.fillStyle = EMPTY_CELL;
    context.fillRect(0, y, width, height);
    for (let bar = 0; bar < bars; bar++) {
      const from = Math.floor((bar * this.n) / bars);
      const to = Math.floor(((bar + 1) * this.n) / bars);
      const level = levels[argmaxAbs(levels, from, to)];
      if (level === 0) continue;
      const left = Math.round(this.edges[from]);
      const right = Math.round(this.edges[to]);
      // A negative bar hangs in the lower half, so that its sign does not rest on colour.
      const offset = level < 0 ? height / 2 : 0;
      context.fillStyle = paint(level);
      context.fillRect(left, y + offset, right - left, height - offset);
    }
  }

  /** Find the token at `x`. Of several within two pixels, pick the strongest in `values`. */
  tokenAt(x, values) {
    const tokenWidth = this.edges[1];
    const token = clamp(Math.floor(x / tokenWidth), 0, this.n - 1);
    const reach = Math.floor(2 / tokenWidth);
    return argmaxAbs(values, Math.max(0, token - reach), Math.min(this.n, token + reach + 1));
  }
}

function argmaxAbs(values, from, to) {
  let best = from;
  for (let i = from + 1; i < to; i++) {
    if (Math.abs(values[i]) > Math.abs(values[best])) best = i;
  }
  return best;
}
