// Decoding the JSON that `to_json` in bundling.py writes.
import { range } from "./dom.js";

/** Copy a JSON value, replacing each base64 matrix with rows of typed arrays. */
export function decodeArrays(value) {
  if (value === null || typeof value !== "object" || ArrayBuffer.isView(value)) return value;
  if (Array.isArray(value)) return typeof value[0] === "object" ? value.map(decodeArrays) : value;
  if (value.dtype) return decodeMatrix(value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, decodeArrays(item)]));
}

export function decodeBase64(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

function decodeMatrix({ dtype, shape, data }) {
  const { buffer } = decodeBase64(data);
  const flat = dtype === "int8" ? new Int8Array(buffer) : new Float32Array(buffer);
  const [rows, columns] = shape;
  return range(rows).map((row) => flat.subarray(row * columns, (row + 1) * columns));
}
