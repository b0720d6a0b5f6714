// Shading thresholds and number formats that repeat those of shading.py and formatting.py.
// A test holds each pair equal.

export const LEVELS = 32;
export const UNDERLINED = -4;
export const MIN_ANNOTATED_LEVEL = 6;
export const NEGLIGIBLE = 1e-4;

// Python rounds a tie, such as a weight of 0.125, to the even digit.
const HALF_EVEN = { roundingMode: "halfEven", useGrouping: false };
const format = (options) => new Intl.NumberFormat("en", { ...HALF_EVEN, ...options });
export const NO_PLACES = format({ maximumFractionDigits: 0 });
export const TWO_PLACES = format({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
const TWO_DIGITS = format({ maximumSignificantDigits: 2 });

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
