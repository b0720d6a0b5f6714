// The figures of a pane: its prediction or answers, its overlap and P.
import { button, el, smallPrint } from "./dom.js";
import { explained } from "./glossary.js";
import { arrange, morphChildren, morphIfChanged, resize, setAttributes } from "./morph.js";

/** One figure: its name, its value, a bar and what it means. `kind` is its CSS class. */
export class StatView {
  name = el("span");
  value = el("bdi", { class: "value" });
  detail = el("bdi", { class: "detail" });
  meter = el("span", { class: "meter" });
  bars = [];
  meaning = smallPrint();

  constructor(kind) {
    const figure = el("span", { class: "figure" }, this.value, " ", this.detail);
    this.node = el("div", { class: `stat ${kind}` }, this.name, figure, this.meter, this.meaning);
  }

  /** Returns the element. */
  update({ name, value, detail, meaning, segments, others = [] }) {
    morphIfChanged(this.name, name, () => el("span", { class: "name" }, ...explained(name)));
    morphChildren(this.value, [value]);
    const listed = others.map(([token, percent]) =>
      el("span", { class: "other" }, el("bdi", {}, token), percent),
    );
    morphChildren(this.detail, listed.length > 0 ? listed : [detail]);
    resize(this.bars, segments.length, () => el("span"));
    for (const [index, width] of segments.entries()) {
      setAttributes(this.bars[index], { style: `width:${100 * width}%` });
    }
    arrange(this.meter, ...this.bars);
    morphChildren(this.meaning, [meaning]);
    setAttributes(this.node, { title: [detail, meaning].filter(Boolean).join(". ") });
    return this.node;
  }
}

/** The answers of a model with several targets. `choose` is called with one that is clicked. */
export function answersElement(answers, choose) {
  const buttons = answers.map((answer) => answerElement(answer, choose));
  return el("div", { class: "answers", role: "group", "aria-label": "Answers" }, ...buttons);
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
