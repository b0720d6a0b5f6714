// How far the rows of A repeat one another, as attention.py and stats.py work it out.
import { sum } from "./dom.js";
import { phrase } from "./phrases.js";
import { count, formatInteger, twoDecimals } from "./rules.js";
import { dot } from "./vectors.js";

/** Compute AAᵀ, the cosines between the hops, the overlap and the two terms of P. */
export function redundancyMetrics(A) {
  const r = A.length;
  const products = A.map((a) => A.map((b) => dot(a, b)));
  const norms = products.map((row, i) => Math.sqrt(row[i]) || 1);
  const cosines = products.map((row, i) => row.map((x, j) => Math.min(1, x / norms[i] / norms[j])));
  const offDiagonal = (matrix) => matrix.flatMap((row, i) => row.toSpliced(i, 1));
  return {
    products,
    cosines,
    overlap: r > 1 ? sum(offDiagonal(cosines)) / (r * (r - 1)) : 0,
    focus: sum(products.map((row, i) => (row[i] - 1) ** 2)),
    shared: sum(offDiagonal(products).map((x) => x ** 2)),
  };
}

/** Format the overlap and P of A and its metrics. `row` is what a row of A is called. */
export function redundancyStats({ A, overlap, focus, shared }, row) {
  const [r, n] = [A.length, A[0].length];
  const total = focus + shared;
  const most = Math.max(r * (r - 1), r);
  const least = twoDecimals(r - n + (r / n - 1) ** 2);
  const floor = { r, row, tokens: count(n, "token"), least };
  return [
    {
      name: "Overlap",
      value: twoDecimals(overlap),
      detail: r > 1 ? "" : `only one ${row}`,
      meaning: phrase("OVERLAP_HELP", { row }),
      segments: [overlap],
    },
    {
      name: "Penalty P",
      value: twoDecimals(total),
      detail: phrase("PARTS", { focus: twoDecimals(focus), shared: twoDecimals(shared) }),
      meaning:
        n < r ? phrase("FLOOR", floor) : phrase("PENALTY_HELP", { row, most: formatInteger(most) }),
      segments: [focus, shared].map((term) => term / Math.max(most, total)),
    },
  ];
}
