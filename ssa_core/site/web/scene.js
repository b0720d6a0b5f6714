// Building the scene that the hop view draws, as scene.py, flow.py and shading.py do.
import { range, sum } from "../../render/web/dom.js";
import { phrase } from "../../render/web/phrases.js";
import { redundancyMetrics } from "../../render/web/redundancy.js";
import { formatInteger, NO_PLACES, percent, SQRT_SCALE_ABOVE } from "../../render/web/rules.js";
import {
  attentionMaps,
  DIVERGING_HUES,
  evidenceMaps,
  gramShadings,
  maxAbs,
  shade,
} from "../../render/web/token-maps.js";
import { add } from "../../render/web/vectors.js";
import { printable, truncate, visible } from "./formatting.js";
import { py } from "./python-constants.js";
import {
  buildAnswers,
  buildPushAxis,
  buildRoles,
  buildStats,
  buildVerdict,
  formatPrediction,
} from "./stats.js";

/** Build the scene of one result, or of two on shared colour scales. */
export function buildScene({ typed, gaps }, results, pair, target) {
  const sides = results.map((result) => ({ ...result, ...redundancyMetrics(result.A) }));
  const sqrtScale = typed.length > SQRT_SCALE_ABOVE;
  const tokens = typed.map(visible);
  const labels = tokens.map((token) => truncate(token));
  const attention = attentionMaps(sides, sqrtScale);
  const evidence = evidenceMaps(sides.map(withShortEnds), sqrtScale);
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
      query: null,
      query_label: "",
    };
  });
  if (panes.length === 1) {
    const flow = buildFlow(sides[0], panes[0]);
    return { panes, headline: "", difference: null, remarks: [], flow, heads: null };
  }
  return {
    panes,
    headline: printable(buildVerdict(sides, typed, pair)),
    difference: { labels, shading: difference(panes, sqrtScale) },
    remarks: (pair.remarks.find(([name]) => name === target) ?? pair.remarks[0])[1],
    flow: null,
    heads: null,
  };
}

function withShortEnds(side) {
  return { ...side, ends: side.ends.map((label) => truncate(label, 24)) };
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
