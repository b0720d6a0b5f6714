// The rules for shades and digits that shading.py and formatting.py also have.
// A test holds each pair equal.

export const LEVELS = 32;
export const UNDERLINED = -4;
export const NUMBERED = 6;

// Python rounds a tie to the even digit, and a weight of 1/8 is one.
const AS_IN_PYTHON = { roundingMode: "halfEven", useGrouping: false };
export const NO_PLACES = new Intl.NumberFormat("en", { ...AS_IN_PYTHON, maximumFractionDigits: 0 });
export const TWO_PLACES = new Intl.NumberFormat("en", {
  ...AS_IN_PYTHON,
  minimumFractionDigits: 2,
  maximumFractionDigits: 2,
});
const TWO_DIGITS = new Intl.NumberFormat("en", { ...AS_IN_PYTHON, maximumSignificantDigits: 2 });

/** Two decimals, or two significant digits for what would otherwise read as zero. */
export function number(value) {
  if (value === 0) return "0";
  const size = Math.abs(value);
  const digits = size >= 0.05 ? TWO_PLACES.format(size) : significant(size);
  return value < 0 ? `−${digits}` : digits;
}

function significant(size) {
  const rounded = Number(TWO_DIGITS.format(size));
  if (rounded >= 1e-4) return String(rounded);
  const [digits, exponent] = rounded.toExponential().split("e-");
  return `${digits}e−${exponent.padStart(2, "0")}`;
}

/** As few characters as will do inside a cell of a matrix; none for what would read as zero. */
export function cellNumber(value) {
  const size = Math.abs(value);
  if (size < 0.005) return "";
  const digits =
    size >= 10 ? NO_PLACES.format(size) : TWO_PLACES.format(size).replace(/^0|\.00$/g, "");
  return value < 0 ? `−${digits}` : digits;
}

/** How much of a hue is laid over the paper at a level. */
export function opacity(level) {
  return Math.abs(level) / LEVELS;
}
