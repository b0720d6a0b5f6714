// What stands on either side of the hops' rows: what each is for, and how much it matters here.
import { clamp, el, fitting } from "./dom.js";

const GAP = 0.55; // ems between two favourites
const FEWEST = 3; // ems for the favourites

/** The names before the rows, with each hop's favourite words where there are any. */
export class Names {
  /**
   * `spare` is what a column for each word would leave, and the favourites shrink to that if they
   * can. `ruler` gives, for a size of type, a function from a text to its width.
   */
  constructor({ names, roles, width, spare, rowHeight, steady }, em, ruler) {
    const size = Math.min(em, 0.9 * rowHeight);
    const bare = (names.at(-1).length < 7 ? 3.7 : 4.3) * size;
    const hasWords = steady || roles.some((role) => role.words.length > 0);
    this.twoLines = hasWords && rowHeight >= 2.4 * em;
    const before = this.twoLines ? 0 : bare;
    const wanted = clamp(0.27 * width, 4.5 * em, 17 * em) - before / 2;
    const left = spare - before - GAP * size - 1;
    const most = left >= FEWEST * em ? Math.min(wanted, left) : wanted;
    const widthOf = ruler(1.03 * size); // the first is bold
    const fitted = roles.map(({ words }) => fitting(words, most, (w) => widthOf(w) + GAP * size));
    this.favourites = fitted.map(({ items }) => items);
    const widest = steady ? most : Math.max(0, ...fitted.map(({ used }) => used));
    this.width = Math.ceil(Math.max(bare, before + Math.min(most, widest) + GAP * size));
    this.header = hasWords && el("div", { class: "heading before" }, "favourite words");
    if (this.header && this.width < 6.5 * em) this.header.textContent = "favours";
  }

  /** The favourites of one row. */
  words(row) {
    const words = this.favourites[row] ?? [];
    const nodes = words.map((word) => el("bdi", {}, word));
    return words.length > 0 && el("span", { class: "favourite-words" }, ...nodes);
  }
}

/** A bar for each hop's share of the prediction, on the scale of the largest. */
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
