// Formatting and normalising text and numbers, as formatting.py and normalise.py do.
import { NO_PLACES, TWO_PLACES } from "../../render/web/rules.js";
import { py } from "./python-constants.js";

const GRAPHEMES = new Intl.Segmenter();
const THOUSANDS = new Intl.NumberFormat("en");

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

export function twoDecimals(value) {
  return TWO_PLACES.format(value);
}

export function signed(value) {
  if (Math.abs(value) < 0.005) return "0.00";
  return (value < 0 ? "−" : "+") + twoDecimals(Math.abs(value));
}

export function percent(probability) {
  if (probability >= 0.995) return ">99%";
  return probability <= 0.005 ? "<1%" : `${NO_PLACES.format(100 * probability)}%`;
}

export function formatInteger(n) {
  return THOUSANDS.format(n);
}

export function count(n, noun) {
  return `${formatInteger(n)} ${noun}${n === 1 ? "" : "s"}`;
}
