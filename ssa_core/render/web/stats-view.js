// The figures of a pane: its prediction or answers, its overlap and P.
import { button, el, smallPrint } from "./dom.js";
import { explained } from "./glossary.js";

/** If the model has several targets, their answers replace the single prediction. */
export function predictionElement({ stats, answers }, chooseAnswer) {
  if (answers.length > 0) {
    const buttons = answers.map((answer) => answerElement(answer, chooseAnswer));
    return el("div", { class: "answers", role: "group", "aria-label": "Answers" }, ...buttons);
  }
  return stats.length > 2 && statElement(stats[0], "prediction");
}

export function statElement(stat, kind) {
  const name = el("span", { class: "name" }, ...explained(stat.name));
  const value = el("bdi", { class: "value" }, stat.value);
  const others = (stat.others ?? []).map(([token, percent]) =>
    el("span", { class: "other" }, el("bdi", {}, token), percent),
  );
  const detail = el("bdi", { class: "detail" }, ...(others.length > 0 ? others : [stat.detail]));
  const figure = el("span", { class: "figure" }, value, " ", detail);
  const bars = stat.segments.map((width) => el("span", { style: `width:${100 * width}%` }));
  const meter = el("span", { class: "meter" }, ...bars);
  const title = [stat.detail, stat.meaning].filter(Boolean).join(". ");
  return el("div", { class: `stat ${kind}`, title }, name, figure, meter, smallPrint(stat.meaning));
}

/** Draw one target's answer: as a button if `choose` is given, to show that answer's evidence. */
function answerElement({ target, name, label, percent, probability, chosen }, choose) {
  const value = el("bdi", { class: "value" }, label);
  const likelihood = el("small", {}, `(${percent})`);
  const figure = el("span", { class: "figure" }, value, " ", likelihood);
  const bar = el("span", { style: `width:${100 * probability}%` });
  const meter = el("span", { class: "meter" }, bar);
  const parts = [el("bdi", { class: "name" }, name), figure, meter];
  if (!choose) return el("div", { class: "answer", "aria-current": chosen }, ...parts);
  const title = "Show the evidence for this answer";
  const onclick = () => choose(target);
  return button({ class: "answer", "aria-pressed": chosen, title, onclick }, ...parts);
}
