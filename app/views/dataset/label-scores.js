// Precision and recall by label, the most confused pairs, and the commonest label's score.
import { componentRoot, el, smallPrint } from "../../../ssa_core/render/web/dom.js";
import { formatInteger } from "../../../ssa_core/render/web/rules.js";
import { drawLinks, labelName, textsButton } from "./text-links.js";

const COLUMNS = {
  Recall: "Of the texts that have this label, the share that the model finds",
  Precision: "Of the texts that the model gives this label, the share that have it",
  F1: "The harmonic mean of recall and precision",
  Texts: "How many texts have this label",
};
const HELP =
  "Click a recall for the texts that were missed, or a precision for those wrongly given the label.";

export default function ({ parentElement, data, setStateValue }) {
  const root = componentRoot(parentElement);
  const { scores, pairs, commonest } = data.figures;
  drawLinks(root, data, setStateValue, () => [
    el("div", { class: "scroller" }, scoreTable(scores)),
    smallPrint(HELP),
    ...(pairs.length > 0 ? [pairTable(pairs)] : []),
    commonestLine(commonest),
  ]);
}

function scoreTable(scores) {
  const headings = Object.entries(COLUMNS).map(([name, title]) =>
    el("th", { scope: "col" }, el("abbr", { title }, name)),
  );
  const corner = el("th", { scope: "col" }, `${scores.length} labels, worst first`);
  const head = el("thead", {}, el("tr", {}, corner, ...headings));
  return el("table", { class: "scores" }, head, el("tbody", {}, ...scores.map(scoreRow)));
}

function scoreRow({ label, precision, recall, f1, support }) {
  const missed = { label, errorsOnly: true };
  const wronglyGiven = { prediction: label, errorsOnly: true };
  const all = textsButton(
    { label },
    { "aria-label": `Texts of ${label}: ${support}` },
    formatInteger(support),
  );
  const cells = [
    recall === null ? undefinedScore("never true") : bar(missed, `Recall of ${label}`, recall),
    precision === null
      ? undefinedScore("never predicted")
      : bar(wronglyGiven, `Precision of ${label}`, precision),
    percent(f1),
    support > 0 ? all : 0,
  ];
  const name = el("th", { scope: "row" }, labelName(label));
  return el("tr", {}, name, ...cells.map((cell) => el("td", {}, cell)));
}

function bar(filter, name, share) {
  const properties = {
    class: "score",
    style: `--share:${100 * share}%`,
    "aria-label": `${name}: ${percent(share)}`,
  };
  return textsButton(filter, properties, percent(share));
}

function undefinedScore(reason) {
  return el("span", { class: "undefined" }, reason);
}

function pairTable(pairs) {
  const rows = pairs.map(({ label, prediction, texts }) => {
    const names = el("span", {}, labelName(label), " → ", labelName(prediction));
    const properties = {
      class: "pair",
      "aria-label": `${label}, predicted ${prediction}: ${texts}`,
    };
    const link = textsButton({ label, prediction }, properties, names, formatInteger(texts));
    return el("tr", {}, el("td", {}, link));
  });
  const caption = el("caption", {}, el("b", {}, "Most confused"), ": label → prediction");
  return el("table", { class: "pairs" }, caption, ...rows);
}

function commonestLine({ label, accuracy }) {
  const link = textsButton({ label }, { class: "link" }, labelName(label));
  const score = `, scores ${accuracy}.`;
  return el("p", { class: "commonest" }, "Always giving the commonest label, ", link, score);
}

/** Only none is 0%, and only all is 100%. */
function percent(share) {
  if (share > 0.99 && share < 1) return "99%";
  return share > 0 && share < 0.01 ? "1%" : `${Math.round(100 * share)}%`;
}
