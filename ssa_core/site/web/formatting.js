// Formatting and normalising text, as formatting.py and normalise.py do.
import { py } from "./python-constants.js";

const GRAPHEMES = new Intl.Segmenter();

export function graphemes(text) {
  if (/^[ -~]*$/.test(text)) return [...text];
  return Array.from(GRAPHEMES.segment(text), ({ segment }) => segment);
}

export function normalise(typed) {
  const { INVISIBLE, PLAIN, FOLDED } = py.normalise;
  const composed = translate(INVISIBLE.sub("", typed), PLAIN).normalize("NFKC");
  return INVISIBLE.sub("", translate(translate(composed, FOLDED), PLAIN));
}

function translate(text, table) {
  return Array.from(text, (character) => table[character] ?? character).join("");
}

export function isAlpha(text) {
  return /^\p{L}+$/u.test(text);
}

export function printable(text) {
  const { DIRECTION, LINE_END, UNPRINTABLE } = py.formatting;
  return UNPRINTABLE.sub(" ", LINE_END.sub("\n", DIRECTION.sub("", text)));
}

export function visible(token) {
  const shown = printable(token);
  return shown.trim() ? shown : "␣".repeat(shown.length) || "∅";
}

export function truncate(whole, limit = 16) {
  const text = printable(whole);
  const characters = text.length > limit ? graphemes(text) : [];
  return characters.length > limit ? `${characters.slice(0, limit - 1).join("")}…` : text;
}
