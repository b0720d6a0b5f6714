// The statistics and sentences around a picture, as in stats.py, roles.py and comparison.py.
import { sum } from "../../render/web/dom.js";
import { count, normalise, percent, truncate, twoDecimals } from "./formatting.js";
import { phrase, py } from "./python-constants.js";
import { argmax, dot, roundHalfEven } from "./tensors.js";

/** Compute AAᵀ, the cosines between the hops, the overlap and the two terms of P. */
export function redundancyMetrics(A) {
  const r = A.length;
  const products = A.map((a) => A.map((b) => dot(a, b)));
  const norms = products.map((row, i) => Math.sqrt(row[i]));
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

export function buildStats(side) {
  const { A, overlap, prediction } = side;
  const [r, n] = [A.length, A[0].length];
  // The terms are rounded first, so that the sum on screen adds up.
  const [focus, shared] = [side.focus, side.shared].map((term) => roundHalfEven(100 * term) / 100);
  const total = focus + shared;
  const floor = { r, tokens: count(n, "token"), least: twoDecimals(r - n + (r / n - 1) ** 2) };
  const [best, ...others] = prediction.ranking.map((index) => formatPrediction(prediction, index));
  return [
    {
      name: "Prediction",
      value: side.answers.length > 0 ? `${truncate(prediction.name)}: ${best}` : best,
      detail: others.join(" · "),
      meaning: prediction.meaning,
      segments: [prediction.probability],
    },
    {
      name: "Overlap",
      value: twoDecimals(overlap),
      detail: r > 1 ? "" : "only one hop",
      meaning: phrase("OVERLAP_HELP"),
      segments: [overlap],
    },
    {
      name: "Penalty P",
      value: twoDecimals(total),
      detail: phrase("PARTS", { focus: twoDecimals(focus), shared: twoDecimals(shared) }),
      meaning: n < r ? phrase("FLOOR", floor) : phrase("PENALTY_HELP"),
      segments: [focus, shared].map((term) => term / (total || 1)),
    },
  ];
}

function formatPrediction({ labels, probabilities }, index) {
  const [name, likelihood] = [truncate(labels[index], 24), percent(probabilities[index])];
  return /\p{Nd}$/u.test(name) ? `${name} (${likelihood})` : `${name} ${likelihood}`;
}

export function buildAnswers({ answers, prediction }) {
  return answers.map(({ name, label, probability }) => ({
    target: name,
    name: truncate(name),
    label: truncate(label, 24),
    percent: percent(probability),
    probability,
    chosen: name === prediction.name,
  }));
}

export function buildRoles({ checkpoint, prediction, logOdds, ablatedLogOdds }) {
  const drops = ablatedLogOdds.map((without) => Math.abs(logOdds - without));
  const [r, total] = [drops.length, sum(drops)];
  const label = truncate(prediction.label, 24);
  const before = prediction.probability;
  return checkpoint.roles.map(({ words, profile }, hop) => {
    if (!total || r === 1) return { words, share: null, idle: false, profile: [profile] };
    const share = drops[hop] / total;
    const after = 1 / (1 + Math.exp(-ablatedLogOdds[hop]));
    const stays = roundHalfEven(100 * before) === roundHalfEven(100 * after);
    const fields = { label, before: percent(before), after: percent(after) };
    const sentences = [profile, phrase(stays ? "ABLATION_SAME" : "ABLATION_CHANGE", fields)];
    return { words, share, idle: share < py.roles.IDLE_SHARE / r, profile: sentences };
  });
}

export function buildVerdict(sides, typed, { first: firstSide, sidePhrases: [here, there] }) {
  const [first, second] = firstSide === 1 ? sides.toReversed() : sides;
  const several = [first, second].filter((side) => side.answers.length > 0);
  const targets = [...new Set(several.map((side) => side.prediction.name))].join(" and ");
  const [a, b] = [first.prediction, second.prediction];
  const predictions = phrase(a.label === b.label ? "AGREE" : "DISAGREE", {
    first: a.label,
    second: b.label,
    a: percent(a.probability),
    b: percent(b.probability),
  });
  const about = targets && `for ${targets}, `;
  return `${here}, ${describeHops(first, second, typed, there)}; ${about}${predictions}.`;
}

function describeHops(first, second, typed, there) {
  const countPeakWords = ({ A }) => new Set(A.map((row) => normalise(typed[argmax(row)]))).size;
  const [a, b] = [first, second].map(countPeakWords);
  const gap = first.overlap - second.overlap;
  const differing = gap > 0 ? "more than" : "less than";
  const fields = {
    there,
    other: "hop",
    ours: twoDecimals(first.overlap),
    theirs: twoDecimals(second.overlap),
    peaks: a === 1 ? count(a, "word") : `${a} different words`,
    words: count(b, "word"),
    how: Math.abs(gap) < py.comparison.SAME_OVERLAP ? "about as much as" : differing,
    against: a === b ? "in both" : `against ${b}`,
  };
  if (first.A.length === 1)
    return phrase(second.A.length === 1 ? "ONE_ROW_EACH" : "ONE_ROW_FIRST", fields);
  return phrase(second.A.length === 1 ? "ONE_ROW_SECOND" : "SEVERAL", fields);
}
