// The statistics and sentences around a picture, as in stats.py, roles.py and comparison.py.
import { phrase } from "../../render/web/phrases.js";
import { redundancyStats } from "../../render/web/redundancy.js";
import { count, percent, roundHalfEven, twoDecimals } from "../../render/web/rules.js";
import { normalise, truncate } from "./formatting.js";
import { py } from "./python-constants.js";
import { argmax } from "./tensors.js";

export function buildStats(side) {
  const { prediction } = side;
  const [best, ...others] = prediction.ranking.map((index) => formatPrediction(prediction, index));
  return [
    {
      name: "Prediction",
      value: side.answers.length > 0 ? `${truncate(prediction.name)}: ${best}` : best,
      detail: others.join(" · "),
      meaning: prediction.meaning,
      segments: [prediction.probability],
    },
    ...redundancyStats(side, "hop"),
  ];
}

export function formatPrediction({ labels, probabilities }, index) {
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

/** Each hop's support for the answer, or none if there is only one hop or nothing moves. */
function effectsOf({ logOdds, ablatedLogOdds }) {
  const effects = ablatedLogOdds.map((without) => logOdds - without);
  return effects.length > 1 && effects.some(Boolean) ? effects : [];
}

export function buildRoles(side) {
  const { checkpoint, prediction, ablatedLogOdds, isIdle } = side;
  const effects = effectsOf(side);
  const [largest, second] = effects.map(Math.abs).sort((a, b) => b - a);
  const label = truncate(prediction.label, 24);
  const before = prediction.probability;
  return checkpoint.roles.map(({ name, words, profile }, hop) => {
    const role = { name, words, push: null, profile: [profile] };
    let mattersMost = checkpoint.roles.length === 1;
    if (effects.length > 0) {
      const after = 1 / (1 + Math.exp(-ablatedLogOdds[hop]));
      const stays = roundHalfEven(100 * before) === roundHalfEven(100 * after);
      const fields = { label, before: percent(before), after: percent(after) };
      role.profile.push(phrase(stays ? "ABLATION_SAME" : "ABLATION_CHANGE", fields));
      role.push = effects[hop] / largest;
      mattersMost = Math.abs(effects[hop]) >= py.roles.CLEAR_LEAD * second;
    }
    const note = isIdle[hop] ? phrase(mattersMost ? "IDLE_BUT_DECISIVE" : "IDLE") : "";
    return { ...role, muted: Boolean(isIdle[hop]) && !mattersMost, note };
  });
}

export function buildPushAxis(side) {
  if (effectsOf(side).length === 0) return null;
  const { labels, ranking } = side.prediction;
  const [answer, runnerUp] = ranking.slice(0, 2).map((index) => truncate(labels[index], 12));
  const ends = [answer, labels.length > 2 ? phrase("OTHER_LABELS") : runnerUp];
  const answerSide = Number(ranking[0] > ranking[1]);
  const meaning = phrase("PUSH_BY_ABLATION");
  return { ends: answerSide ? ends.reverse() : ends, answer_side: answerSide, meaning };
}

export function buildVerdict(sides, typed, { first: firstSide, sidePhrases: [here, there] }) {
  const [first, second] = firstSide === 1 ? sides.toReversed() : sides;
  const [a, b] = [first.prediction, second.prediction];
  const targets = [first, second].map((side) => (side.answers.length ? side.prediction.name : ""));
  const isSameQuestion =
    targets[0].toLowerCase() === targets[1].toLowerCase() &&
    a.labels.some((label) => b.labels.includes(label));
  const agreement = a.label.toLowerCase() === b.label.toLowerCase() ? "AGREE" : "DISAGREE";
  const predictions = phrase(isSameQuestion ? agreement : "UNRELATED", {
    first: a.label,
    second: b.label,
    a: percent(a.probability),
    b: percent(b.probability),
    about_a: targets[0] && `for ${targets[0]}, `,
    about_b: targets[1] && `for ${targets[1]}, `,
  });
  return `${here}, ${describeHops(first, second, typed, there)}; ${predictions}.`;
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
