// Building the scene that the hop view draws, as scene.py, flow.py and shading.py do.
import { range, sum } from "../../render/web/dom.js";
import { formatNumber, LEVELS, NEGLIGIBLE, NO_PLACES } from "../../render/web/rules.js";
import { formatInteger, percent, printable, signed, truncate, visible } from "./formatting.js";
import { phrase, py } from "./python-constants.js";
import {
  buildAnswers,
  buildPushAxis,
  buildRoles,
  buildStats,
  buildVerdict,
  formatPrediction,
  redundancyMetrics,
} from "./stats.js";
import { add, roundHalfEven } from "./tensors.js";

const DIVERGING_HUES = ["orange", "teal"];

/** Build the scene of one result, or of two on shared colour scales. */
export function buildScene({ typed, gaps }, results, pair, target) {
  const sides = results.map((result) => ({ ...result, ...redundancyMetrics(result.A) }));
  const sqrtScale = typed.length > py.scene.SQRT_SCALE_ABOVE;
  const tokens = typed.map(visible);
  const labels = tokens.map((token) => truncate(token));
  const attention = attentionMaps(sides, sqrtScale);
  const evidence = evidenceMaps(sides, sqrtScale);
  const [product, identity, cosine] = gramShadings(sides);
  const panes = sides.map((side, i) => {
    const readAs = side.readAs.map(([token, word]) => [token, truncate(visible(word))]);
    const phrases = readAs.map(([token, word]) => `${labels[token]} read as ${word}`);
    return {
      row: "hop",
      tokens,
      labels,
      gaps: gaps.map(printable),
      groups: range(typed.length),
      name: side.checkpoint.name,
      unknown: side.unknown,
      maps: { attention: attention[i], evidence: evidence[i] },
      gram: { product: product[i], identity: identity[i], cosine: cosine[i] },
      stats: buildStats(side),
      notes: side.notes,
      answers: buildAnswers(side),
      roles: buildRoles(side),
      push_axis: buildPushAxis(side),
      read_as: Object.fromEntries(readAs),
      substitutions: [...new Set(phrases)],
    };
  });
  if (panes.length === 1) {
    const flow = buildFlow(sides[0], panes[0]);
    return { panes, headline: "", difference: null, remarks: [], flow };
  }
  return {
    panes,
    headline: printable(buildVerdict(sides, typed, pair)),
    difference: { labels, shading: difference(panes, sqrtScale) },
    remarks: (pair.remarks.find(([name]) => name === target) ?? pair.remarks[0])[1],
    flow: null,
  };
}

function buildFlow({ H, A, M, prediction }, pane) {
  const { MAX_HOPS, MAX_TOKENS, TOKENS_OF_A_LONG_TEXT, UNITS } = py.flow;
  const [r, n, width] = [A.length, H.length, H[0].length];
  const notes = [];
  let tokens = range(n);
  if (n > MAX_TOKENS) {
    const peaks = tokens.map((token) => Math.max(...A.map((row) => row[token])));
    const strongest = tokens.sort((a, b) => peaks[b] - peaks[a]).slice(0, TOKENS_OF_A_LONG_TEXT);
    tokens = strongest.sort((a, b) => a - b);
    const weight = sum(A.flatMap((row) => tokens.map((token) => row[token])));
    const share = `${NO_PLACES.format((100 * weight) / r)}%`;
    notes.push(phrase("FLOW_SOME_TOKENS", { shown: tokens.length, n: formatInteger(n), share }));
  }
  if (r > MAX_HOPS) notes.push(phrase("FLOW_SOME_HOPS", { shown: MAX_HOPS, r }));
  const shown = Math.min(UNITS, width);
  const sizes = (row) => range(shown).map((i) => Math.abs(row[Math.floor((i * width) / shown)]));
  const matrices = [tokens.map((token) => sizes(H[token])), M.map(sizes)];
  const [states, summaries] = shade(matrices, phrase("FLOW_UNITS", { shown, width }), ["slate"]);
  const rest = `${phrase("OTHER")} ${percent(1 - prediction.probability)}`;
  const other =
    prediction.labels.length > 2 ? rest : formatPrediction(prediction, prediction.ranking[1]);
  const answers = [pane.stats[0].value, other];
  return { tokens, hop_count: Math.min(r, MAX_HOPS), H: states, M: summaries, answers, notes };
}

function attentionMaps(sides, sqrtScale) {
  const matrices = sides.map(({ A }) => A);
  const means = matrices.map((A) => sumRows(A, 1 / A.length));
  const top = Math.max(Math.min(1, 3 / means[0][0].length), maxAbs(means));
  const hops = shade(matrices, "weight", ["blue"], { sqrtScale });
  const overall = shade(means, "mean weight", ["blue"], { top, sqrtScale });
  const [name, meaning] = [phrase("ATTENTION"), phrase("ATTENTION_HELP")];
  return sides.map((_, i) => tokenMap(name, meaning, hops[i], overall[i], []));
}

function evidenceMaps(sides, sqrtScale) {
  const matrices = sides.map((side) => side.evidence);
  const totals = matrices.map((matrix) => sumRows(matrix, 1));
  const hops = shade(matrices, "evidence", DIVERGING_HUES, { sqrtScale });
  const overall = shade(totals, "evidence", DIVERGING_HUES, { sqrtScale });
  return sides.map((side, i) => {
    const [low, high] = side.ends.map((label) => truncate(label, 24));
    for (const { legend } of [hops[i], overall[i]]) legend.ends = [low, high];
    const hop_totals = side.evidence.map((row) => signed(sum(row)));
    const meaning = phrase("EVIDENCE_HELP", { low, high });
    return tokenMap(phrase("EVIDENCE"), meaning, hops[i], overall[i], hop_totals);
  });
}

function tokenMap(name, meaning, hops, overall, hop_totals) {
  const [top, overall_top] = [hops.values.map(topTokens), topTokens(overall.values[0])];
  return { name, meaning, hops, overall, top, overall_top, hop_totals };
}

function topTokens(row) {
  const sizes = row.map(Math.abs);
  const ranked = range(row.length).sort((a, b) => sizes[b] - sizes[a]);
  return ranked.slice(0, py.scene.TOP_TOKENS).filter((i) => sizes[i] >= sizes[ranked[0]] / 10);
}

function gramShadings(sides) {
  const products = sides.map((side) => side.products);
  const cosines = sides.map((side) => side.cosines);
  const minusIdentity = products.map((G) => G.map((row, i) => row.with(i, row[i] - 1)));
  return [
    shade(products, "AAᵀ", ["violet"]),
    shade(minusIdentity, "AAᵀ − I", ["orange", "violet"], { top: 1 }),
    shade(cosines, "cosine", ["violet"], { top: 1 }),
  ];
}

function difference(panes, sqrtScale) {
  const [left, right] = panes.map((pane) => pane.maps.attention.overall);
  const gaps = [[add(right.values[0].slice(), left.values[0], -1)]];
  const top = Math.max(left.top, maxAbs(gaps));
  const [shading] = shade(gaps, "difference in mean weight", DIVERGING_HUES, { top, sqrtScale });
  const names = panes.map((pane) => truncate(pane.name, 24));
  const sideNames = names[0] === names[1] ? ["the first", "the second"] : names;
  shading.legend.ends = sideNames.map((sideName) => `more in ${sideName}`);
  return shading;
}

function shade(matrices, quantity, hues, { top: givenTop, sqrtScale } = {}) {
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

function maxAbs(matrices) {
  let top = 0;
  for (const row of matrices.flat()) for (const value of row) top = Math.max(top, Math.abs(value));
  return top;
}
