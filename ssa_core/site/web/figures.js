// The figures and sentences around a picture, as stats.py, roles.py and comparison.py have them.
import { sum } from "../../render/web/dom.js";
import { count, fixed, normalise, percent, short } from "./formatting.js";
import { py, say } from "./shared.js";
import { argmax, dot } from "./tensors.js";

/** AAᵀ, the cosines between the hops, and what is printed of those. */
export function measuresOf(A) {
  const r = A.length;
  const products = A.map((a) => A.map((b) => dot(a, b)));
  const lengths = products.map((row, i) => Math.sqrt(row[i]));
  const cosines = products.map((row, i) =>
    row.map((x, j) => Math.min(1, x / lengths[i] / lengths[j])),
  );
  const apart = (square) => square.flatMap((row, i) => row.toSpliced(i, 1));
  return {
    products,
    cosines,
    overlap: r > 1 ? sum(apart(cosines)) / (r * (r - 1)) : 0,
    focus: sum(products.map((row, i) => (row[i] - 1) ** 2)),
    shared: sum(apart(products).map((x) => x ** 2)),
  };
}

export function statsOf(side) {
  const { A, overlap, prediction } = side;
  const [r, n] = [A.length, A[0].length];
  const [focus, shared] = [fixed(side.focus), fixed(side.shared)];
  const total = Number(focus) + Number(shared);
  const floor = { r, tokens: count(n, "token"), least: fixed(r - n + (r / n - 1) ** 2) };
  const [best, ...others] = prediction.ranking.map((index) => answer(prediction, index));
  return [
    {
      name: "Prediction",
      value: side.answers.length > 0 ? `${short(prediction.name)}: ${best}` : best,
      detail: others.join(" · "),
      meaning: prediction.meaning,
      parts: [prediction.probability],
    },
    {
      name: "Overlap",
      value: fixed(overlap),
      detail: r > 1 ? "" : "only one hop",
      meaning: say("OF_OVERLAP"),
      parts: [overlap],
    },
    {
      name: "Penalty P",
      value: fixed(total),
      detail: say("PARTS", { focus, shared }),
      meaning: n < r ? say("FLOOR", floor) : say("OF_PENALTY"),
      parts: [focus, shared].map((part) => part / (total || 1)),
    },
  ];
}

function answer({ labels, probabilities }, index) {
  const [name, likelihood] = [short(labels[index], 24), percent(probabilities[index])];
  return /\p{Nd}$/u.test(name) ? `${name} (${likelihood})` : `${name} ${likelihood}`;
}

export function answersOf({ answers, prediction }) {
  return answers.map(({ name, label, probability }) => ({
    target: name,
    name: short(name),
    label: short(label, 24),
    likelihood: percent(probability),
    probability,
    chosen: name === prediction.name,
  }));
}

export function rolesOf({ checkpoint, prediction, odds, oddsWithout }) {
  const falls = oddsWithout.map((without) => Math.abs(odds - without));
  const [r, total] = [falls.length, sum(falls)];
  const [label, before] = [short(prediction.label, 24), percent(prediction.probability)];
  return checkpoint.roles.map(({ words, habits }, hop) => {
    if (!total || r === 1) return { words, share: null, idle: false, profile: [habits] };
    const [share, after] = [falls[hop] / total, percent(1 / (1 + Math.exp(-oddsWithout[hop])))];
    const change = say(before === after ? "STAYS" : "GOES", { label, before, after });
    return { words, share, idle: share < py.roles.IDLE / r, profile: [habits, change] };
  });
}

export function verdictOn(sides, typed, { first: which, places: [here, there] }) {
  const [first, second] = which ? sides.toReversed() : sides;
  const several = [first, second].filter((side) => side.answers.length > 0);
  const targets = [...new Set(several.map((side) => side.prediction.name))].join(" and ");
  const [a, b] = [first.prediction, second.prediction];
  const predictions = say(a.label === b.label ? "AGREE" : "DISAGREE", {
    first: a.label,
    second: b.label,
    a: percent(a.probability),
    b: percent(b.probability),
  });
  const about = targets && `for ${targets}, `;
  return `${here}, ${onHops(first, second, typed, there)}; ${about}${predictions}.`;
}

function onHops(first, second, typed, there) {
  const peaksOf = ({ A }) => new Set(A.map((row) => normalise(typed[argmax(row)]))).size;
  const [a, b, gap] = [peaksOf(first), peaksOf(second), first.overlap - second.overlap];
  const differing = gap > 0 ? "more than" : "less than";
  const holes = {
    there,
    other: "hop",
    ours: fixed(first.overlap),
    theirs: fixed(second.overlap),
    peaks: a === 1 ? count(a, "word") : `${a} different words`,
    words: count(b, "word"),
    how: Math.abs(gap) < py.comparison.SAME_OVERLAP ? "about as much as" : differing,
    against: a === b ? "in both" : `against ${b}`,
  };
  if (first.A.length === 1) return say(second.A.length === 1 ? "ONE_EACH" : "ONE_HERE", holes);
  return say(second.A.length === 1 ? "ONE_THERE" : "SEVERAL", holes);
}
