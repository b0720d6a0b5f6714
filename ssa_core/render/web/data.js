// Reading what `plain` in browser.py has written.
import { range } from "./dom.js";

/** The same value, with each base64 array as rows of typed arrays. */
export function decoded(value) {
  if (value === null || typeof value !== "object" || ArrayBuffer.isView(value)) return value;
  if (Array.isArray(value)) return typeof value[0] === "object" ? value.map(decoded) : value;
  if (value.dtype) return matrixOf(value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, decoded(item)]));
}

export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

function matrixOf({ dtype, shape, data }) {
  const { buffer } = bytesOf(data);
  const flat = dtype === "int8" ? new Int8Array(buffer) : new Float32Array(buffer);
  const [rows, columns] = shape;
  return range(rows).map((row) => flat.subarray(row * columns, (row + 1) * columns));
}
