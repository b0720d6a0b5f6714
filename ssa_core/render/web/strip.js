// A long text as one band of shades, with no words in it.
import { clamp, initCanvas } from "./dom.js";
import { EMPTY_CELL } from "./shades.js";

const MIN_BAR_WIDTH = 3; // pixels

/** Each bar shows the strongest of its tokens, so no peak is lost. */
export function drawStrip(canvas, levels, paint, width, height) {
  const context = initCanvas(canvas, width, height);
  const n = levels.length;
  const bars = Math.min(n, Math.floor(width / MIN_BAR_WIDTH));
  context.fillStyle = EMPTY_CELL;
  context.fillRect(0, 0, width, height);
  for (let bar = 0; bar < bars; bar++) {
    const from = Math.floor((bar * n) / bars);
    const to = Math.floor(((bar + 1) * n) / bars);
    const level = levels[argmaxAbs(levels, from, to)];
    if (level === 0) continue;
    const left = Math.round((from * width) / n);
    const right = Math.round((to * width) / n);
    // A negative bar hangs in the lower half, so that its sign does not rest on colour.
    const offset = level < 0 ? height / 2 : 0;
    context.fillStyle = paint(level);
    context.fillRect(left, offset, right - left, height - offset);
  }
}

/** Find the token at `x` in a strip. Of several within two pixels, pick the strongest. */
export function tokenInStrip(x, values, width) {
  const n = values.length;
  const token = clamp(Math.floor((x * n) / width), 0, n - 1);
  const reach = Math.floor((2 * n) / width);
  return argmaxAbs(values, Math.max(0, token - reach), Math.min(n, token + reach + 1));
}

function argmaxAbs(values, from, to) {
  let best = from;
  for (let i = from + 1; i < to; i++) {
    if (Math.abs(values[i]) > Math.abs(values[best])) best = i;
  }
  return best;
}
