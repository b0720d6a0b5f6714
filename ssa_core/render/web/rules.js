// Shading thresholds and number formats that repeat those of shading.py, scene.py and formatting.py.
// A test holds each pair equal.

export const LEVELS = 32;
export const UNDERLINED = -4;
export const MIN_ANNOTATED_LEVEL = 6;
export const NEGLIGIBLE = 1e-4;
export const SQRT_SCALE_ABOVE = 48;
export const TOP_TOKENS = 3;

// Python rounds a tie, such as a weight of 0.125, to the even digit.
const HALF_EVEN = { roundingMode: "halfEven", useGrouping: false };
const format = (options) => new Intl.NumberFormat("en", { ...HALF_EVEN, ...options });
export const NO_PLACES = format({ maximumFractionDigits: 0 });
const TWO_PLACES = format({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
const TWO_DIGITS = format({ maximumSignificantDigits: 2 });
const THOUSANDS = new Intl.NumberFormat("en");

/** Format to two decimals, or to two significant digits if that would read as zero. */
export function formatNumber(value) {
  const size = Math.abs(value);
  if (size < NEGLIGIBLE) return size ? "≈ 0" : "0";
  const digits = (size >= 0.05 ? TWO_PLACES : TWO_DIGITS).format(size);
  return value < 0 ? `−${digits}` : digits;
}

/** Format a value compactly for a matrix cell, or as "" if it would read as zero. */
export function cellNumber(value) {
  const size = Math.abs(value);
  if (size < 0.005) return "";
  const digits =
    size >= 10 ? NO_PLACES.format(size) : TWO_PLACES.format(size).replace(/^0|\.00$/g, "");
  return value < 0 ? `−${digits}` : digits;
}

export function opacity(level) {
  return Math.abs(level) / LEVELS;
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

/** Round a non-negative number as Python does, with a tie going to the even neighbour. */
export function roundHalfEven(value) {
  return value % 2 === 0.5 ? value - 0.5 : Math.round(value);
}
