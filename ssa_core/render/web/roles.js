// The labels and bars on either side of the hops' rows: favourite words, and each hop's effect.
import { clamp, el, fitItems } from "./dom.js";

const WORD_GAP = 0.55; // em
const MIN_WORDS_WIDTH = 3; // em

/** The layout of the column before the rows: each hop's name and favourite words. */
export class NameColumn {
  /**
   * `spare` is the width left if every token has a column. The favourite words shrink to it if
   * they can. `measurer` takes a font size and returns a function from a text to its width.
   */
  constructor({ names, roles, width, spare, rowHeight, fixedColumns }, em, measurer) {
    const size = Math.min(em, 0.9 * rowHeight);
    const gap = WORD_GAP * size;
    const nameWidth = (names.at(-1).length < 7 ? 3.7 : 4.3) * size;
    const hasWords = fixedColumns || roles.some((role) => role.words.length > 0);
    this.twoLines = hasWords && rowHeight >= 2.4 * em;
    const indent = this.twoLines ? 0 : nameWidth;
    const preferred = clamp(0.27 * width, 4.5 * em, 17 * em) - indent / 2;
    const available = spare - indent - gap - 1;
    const limit = available >= MIN_WORDS_WIDTH * em ? Math.min(preferred, available) : preferred;
    const widthOf = measurer(1.03 * size); // the first word is bold
    const fitted = roles.map(({ words }) => fitItems(words, limit, (word) => widthOf(word) + gap));
    this.favourites = fitted.map(({ items }) => items);
    const widest = fixedColumns ? limit : Math.max(0, ...fitted.map(({ used }) => used));
    this.width = Math.ceil(Math.max(nameWidth, indent + Math.min(limit, widest) + gap));
    const title = this.width < 6.5 * em ? "favours" : "favourite words";
    this.header = hasWords && el("div", { class: "heading before" }, title);
  }

  favouriteWords(row) {
    const words = this.favourites[row] ?? [];
    const nodes = words.map((word) => el("bdi", {}, word));
    return words.length > 0 && el("span", { class: "favourite-words" }, ...nodes);
  }
}

/** Draw a bar for each hop's share of the effect on the prediction, relative to the largest. */
export function shareBars(roles) {
  const shares = roles.map((role) => role.share);
  if (shares.length === 0 || shares.includes(null)) return null;
  const largest = Math.max(...shares);
  const bars = shares.map((share) => {
    const bar = el("span", { class: "share", style: `width:${(100 * share) / largest}%` });
    return el("span", {}, bar);
  });
  return el("div", { class: "shares", "aria-hidden": "true" }, ...bars);
}
