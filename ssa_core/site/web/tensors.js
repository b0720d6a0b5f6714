// Reading safetensors, and the little linear algebra that the network needs.
import { dot } from "../../render/web/vectors.js";

const FLOAT16_VALUES = Float32Array.from({ length: 1 << 16 }, (_, bits) => {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  const size = exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14;
  return bits >> 15 ? -size : size;
});

/** Read each tensor as a flat array, by name. Those of float16 become float32. */
export function readSafetensors(buffer) {
  const start = 8 + new DataView(buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(buffer.slice(8, start)));
  const tensors = {};
  for (const [name, { dtype, data_offsets: offsets }] of Object.entries(header)) {
    const bytes = buffer.slice(start + offsets[0], start + offsets[1]);
    tensors[name] = dtype === "I8" ? new Int8Array(bytes) : float16To32(new Uint16Array(bytes));
  }
  return tensors;
}

function float16To32(halves) {
  const values = new Float32Array(halves.length);
  for (let i = 0; i < values.length; i++) values[i] = FLOAT16_VALUES[halves[i]];
  return values;
}

/** Compute Wx over `rows` rows that are `stride` apart. Four rows at once share each load of x. */
export function matVec(W, x, rows = W.length / x.length, stride = x.length) {
  const [out, n] = [new Float32Array(rows), x.length];
  let row = 0;
  for (; row + 4 <= rows; row += 4) {
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    for (let i = 0, offset = row * stride; i < n; i++, offset++) {
      const value = x[i];
      a += W[offset] * value;
      b += W[offset + stride] * value;
      c += W[offset + 2 * stride] * value;
      d += W[offset + 3 * stride] * value;
    }
    out[row] = a;
    out[row + 1] = b;
    out[row + 2] = c;
    out[row + 3] = d;
  }
  for (; row < rows; row++) out[row] = dot(x, W, row * stride);
  return out;
}

/** Find the first index of the largest value. */
export function argmax(values) {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i] > values[best]) best = i;
  return best;
}

export function softmax(scores) {
  const top = scores[argmax(scores)];
  const exponentials = Float64Array.from(scores, (score) => Math.exp(score - top));
  const total = exponentials.reduce((sum, value) => sum + value);
  return exponentials.map((value) => value / total);
}
