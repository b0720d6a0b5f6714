// A page of texts with some words shaded. A click on one chooses it.
import {
  button,
  componentRoot,
  el,
  keepingFocus,
  smallPrint,
} from "../../../ssa_core/render/web/dom.js";
import { labelName } from "./text-links.js";

export default function ({ parentElement, data, setStateValue }) {
  const root = componentRoot(parentElement);
  const { rows, chosen, headings, unit, legend, extent, page } = data;
  const columns = Object.keys(headings);
  root.send = setStateValue;

  function rowOf(row) {
    const onclick = () => root.send("clicked", { row: row.row, at: Date.now() });
    const text = el("span", { class: "words", dir: "auto" }, ...row.segments.map(segmentOf));
    const cells = columns.map((name) =>
      name === "figure" ? el("span", { class: "number" }, row.figure) : answerOf(row[name]),
    );
    return button({ class: "listed", onclick }, el("small", {}, row.number), text, ...cells);
  }

  /** Room for the page's longest label and its confidence, within a share of the list. */
  function widthOf(column) {
    if (column === "figure") return "4em";
    const longest = Math.max(...rows.map((row) => row[column]?.name.length ?? 0));
    return `clamp(10.5em, ${0.5 * longest + 3.5}em, ${columns.length > 1 ? 32 : 38}%)`;
  }

  function turn(label, step) {
    const first = page.first + step * page.size;
    const onclick = () => root.send("turned", { of: page.of, first, at: Date.now() });
    const disabled = first < 0 || first >= page.total ? "" : undefined;
    return button({ class: "chip", disabled, onclick }, label);
  }

  // A click alone draws nothing again, so that the list keeps its place.
  const content = JSON.stringify({ ...data, chosen: null });
  const isNew = content !== root.content;
  if (isNew) {
    root.content = content;
    root.style.setProperty("--columns", columns.map(widthOf).join(" ") || " ");
    const titles = columns.map((name) => el("span", { class: name }, headings[name]));
    const head = el("div", { class: "head" }, el("small", {}, unit), "Text", ...titles);
    const list = el("div", { class: "list" }, head, ...rows.map(rowOf));
    const turns = page.total > page.size ? [turn("Previous", -1), turn("Next", 1)] : [];
    const foot = el("div", { class: "foot" }, el("span", { class: "extent" }, extent), ...turns);
    const note = smallPrint(`${legend} Click a text to see its attention.`);
    keepingFocus(root, () => root.replaceChildren(note, list, foot));
  }
  const buttons = [...root.querySelectorAll(".listed")];
  for (const [i, node] of buttons.entries()) node.ariaPressed = rows[i].row === chosen;
  if (isNew) {
    const { offsetTop, offsetParent: list } = buttons[rows.findIndex(({ row }) => row === chosen)];
    if (list) list.scrollTop = offsetTop - list.clientHeight / 2;
  }
}

export function segmentOf([text, strength]) {
  return strength === null ? text : el("mark", { style: `--strength:${strength}` }, text);
}

function answerOf(answer) {
  if (!answer) return el("span");
  const { name, confidence, missed } = answer;
  return el(
    "span",
    { class: "verdict" },
    labelName(name),
    el("small", {}, confidence),
    missed !== null && el("span", { class: "missed" }, "✕ labelled ", labelName(missed)),
  );
}
