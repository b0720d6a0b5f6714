// Arithmetic on arrays of numbers.

/** Compute the dot product of x with the slice of y that starts at `offset`. */
export function dot(x, y, offset = 0) {
  let total = 0;
  for (let i = 0; i < x.length; i++) total += x[i] * y[offset + i];
  return total;
}

/** Add to `into`, in place, a multiple of the slice of x that starts at `offset`. */
export function add(into, x, factor = 1, offset = 0) {
  for (let i = 0; i < into.length; i++) into[i] += factor * x[offset + i];
  return into;
}
