// Reading safetensors, and the little linear algebra that the network needs.

const HALVES = Float32Array.from({ length: 1 << 16 }, (_, bits) => {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  const size = exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14;
  return bits >> 15 ? -size : size;
});

/** Each tensor by its name, flat. Those of float16 become float32. */
export function tensorsIn(buffer) {
  const start = 8 + new DataView(buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(buffer.slice(8, start)));
  const tensors = {};
  for (const [name, { dtype, data_offsets: offsets }] of Object.entries(header)) {
    const bytes = buffer.slice(start + offsets[0], start + offsets[1]);
    tensors[name] = dtype === "I8" ? new Int8Array(bytes) : widened(new Uint16Array(bytes));
  }
  return tensors;
}

function widened(halves) {
  const values = new Float32Array(halves.length);
  for (let i = 0; i < values.length; i++) values[i] = HALVES[halves[i]];
  return values;
}

/** Wx, for `rows` rows of W that are `stride` apart. Four at once share each load of x. */
export function times(W, x, rows = W.length / x.length, stride = x.length) {
  const [out, n] = [new Float32Array(rows), x.length];
  let row = 0;
  for (; row + 4 <= rows; row += 4) {
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    for (let i = 0, at = row * stride; i < n; i++, at++) {
      const value = x[i];
      a += W[at] * value;
      b += W[at + stride] * value;
      c += W[at + 2 * stride] * value;
      d += W[at + 3 * stride] * value;
    }
    out[row] = a;
    out[row + 1] = b;
    out[row + 2] = c;
    out[row + 3] = d;
  }
  for (; row < rows; row++) out[row] = dot(x, W, row * stride);
  return out;
}

/** With the stretch of y that starts `at` there. */
export function dot(x, y, at = 0) {
  let total = 0;
  for (let i = 0; i < x.length; i++) total += x[i] * y[at + i];
  return total;
}

/** Add a multiple of the stretch of x that starts `at` there. */
export function add(into, x, factor = 1, at = 0) {
  for (let i = 0; i < into.length; i++) into[i] += factor * x[at + i];
  return into;
}

/** The first place of the largest value. */
export function argmax(values) {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i] > values[best]) best = i;
  return best;
}

export function softmax(scores) {
  const top = scores[argmax(scores)];
  const odds = Float64Array.from(scores, (score) => Math.exp(score - top));
  const total = odds.reduce((sum, value) => sum + value);
  return odds.map((value) => value / total);
}
