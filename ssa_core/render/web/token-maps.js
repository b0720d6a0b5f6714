// Shading attention, evidence and AAᵀ in the browser, as scene.py and shading.py do.
import { range, sum } from "./dom.js";
import { phrase } from "./phrases.js";
import { formatNumber, LEVELS, NEGLIGIBLE, roundHalfEven, signed, TOP_TOKENS } from "./rules.js";
import { add } from "./vectors.js";

export const DIVERGING_HUES = ["orange", "teal"];

export function attentionMaps(sides, sqrtScale) {
  const matrices = sides.map(({ A }) => A);
  const means = matrices.map((A) => sumRows(A, 1 / A.length));
  const top = Math.max(Math.min(1, 3 / means[0][0].length), maxAbs(means));
  const hops = shade(matrices, "weight", ["blue"], { sqrtScale });
  const overall = shade(means, "mean weight", ["blue"], { top, sqrtScale });
  const [name, meaning] = [phrase("ATTENTION"), phrase("ATTENTION_HELP")];
  return sides.map((_, i) => tokenMap(name, meaning, hops[i], overall[i], []));
}

/** A side has its `evidence`, the labels of its two `ends`, and perhaps its own `tokenTotals`. */
export function evidenceMaps(sides, sqrtScale) {
  const matrices = sides.map((side) => side.evidence);
  const totals = sides.map((side) => side.tokenTotals ?? sumRows(side.evidence, 1));
  const hops = shade(matrices, "evidence", DIVERGING_HUES, { sqrtScale });
  const overall = shade(totals, "evidence", DIVERGING_HUES, { sqrtScale });
  return sides.map((side, i) => {
    const [low, high] = side.ends;
    for (const { legend } of [hops[i], overall[i]]) legend.ends = [low, high];
    const hop_totals = side.evidence.map((row) => signed(sum(row)));
    const meaning = phrase("EVIDENCE_HELP", { low, high });
    return tokenMap(phrase("EVIDENCE"), meaning, hops[i], overall[i], hop_totals);
  });
}

function tokenMap(name, meaning, hops, overall, hop_totals) {
  const [top, overall_top] = [hops.values.map(topTokens), topTokens(overall.values[0])];
  return { name, meaning, hops, overall, top, overall_top, hop_totals, is_whole_model: false };
}

function topTokens(row) {
  const sizes = row.map(Math.abs);
  const ranked = range(row.length).sort((a, b) => sizes[b] - sizes[a]);
  return ranked.slice(0, TOP_TOKENS).filter((i) => sizes[i] >= sizes[ranked[0]] / 10);
}

export function gramShadings(sides) {
  const products = sides.map((side) => side.products);
  const cosines = sides.map((side) => side.cosines);
  const minusIdentity = products.map((G) => G.map((row, i) => row.with(i, row[i] - 1)));
  return [
    shade(products, "AAᵀ", ["violet"]),
    shade(minusIdentity, "AAᵀ − I", ["orange", "violet"], { top: 1 }),
    shade(cosines, "cosine", ["violet"], { top: 1 }),
  ];
}

export function shade(matrices, quantity, hues, { top: givenTop, sqrtScale } = {}) {
  const top = Math.max(givenTop || maxAbs(matrices) || 1, 10 * NEGLIGIBLE);
  const title = sqrtScale ? phrase("ROOT_SCALE", { title: quantity }) : quantity;
  const [middle, last] = [top / (sqrtScale ? 4 : 2), top].map(formatNumber);
  const ticks = hues.length === 2 ? [`−${last}`, "0", `+${last}`] : ["0", middle, last];
  const level = (value) => {
    const strength = Math.min(Math.abs(value) / top, 1);
    return Math.sign(value) * roundHalfEven(LEVELS * (sqrtScale ? Math.sqrt(strength) : strength));
  };
  return matrices.map((matrix) => {
    const values = matrix.map((row) => new Float32Array(row));
    const levels = values.map((row) => new Int8Array(row.map(level)));
    return {
      values,
      levels,
      legend: { title, hues, ticks, ends: ["", ""], stripes: [] },
      top,
      quantity,
    };
  });
}

/** Sum the rows, each times `factor`, into a matrix of one row. */
function sumRows(rows, factor) {
  return [rows.reduce((total, row) => add(total, row, factor), new Float32Array(rows[0].length))];
}

export function maxAbs(matrices) {
  let top = 0;
  for (const row of matrices.flat()) for (const value of row) top = Math.max(top, Math.abs(value));
  return top;
}
