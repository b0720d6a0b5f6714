// The confusion matrix, whose cells lead to their texts. It never scrolls sideways: where its
// columns do not all fit, each row lists the cells that hold any texts.
import { componentRoot, el, onResize, smallPrint } from "../../../ssa_core/render/web/dom.js";
import { formatInteger } from "../../../ssa_core/render/web/rules.js";
import { legendElement, painter } from "../../../ssa_core/render/web/shades.js";
import { drawLinks, labelName, textsButton } from "./text-links.js";

// The classes of confusion.css that arrange a grid's headings, from the roomiest to the tightest.
const LAYOUTS = ["level", "upright wrapped", "upright", "upright narrow"];
const MIN_CELL = 20; // pixels
const LISTED = 8; // errors in a row of the list
const GRID_HELP = "Labels down, predictions across. Click a number for its texts.";
const LIST_HELP = "Each label, and what its texts were predicted as. Click a number for its texts.";

export default function ({ parentElement, data, setStateValue }) {
  const root = componentRoot(parentElement);

  function build() {
    const paint = painter(root, data.figures.legend.hues);
    const fitted = gridThatFits(root, data.figures, paint);
    const help = smallPrint(fitted ? GRID_HELP : LIST_HELP);
    return [help, fitted ?? list(data.figures, paint), legendElement(data.figures.legend)];
  }

  const draw = () => drawLinks(root, data, setStateValue, build);
  draw();
  return onResize(root, draw);
}

/** The grid in the first layout that is no wider than `root`, or null if there is none. */
function gridThatFits(root, figures, paint) {
  const room = root.clientWidth;
  if (figures.labels.length * MIN_CELL > room) return null;
  const table = root.appendChild(grid(figures, paint));
  const fits = LAYOUTS.some((layout) => {
    table.className = `matrix ${layout}`;
    return table.offsetWidth <= room;
  });
  table.remove();
  return fits ? table : null;
}

function cellButton(labels, row, { column, texts, level }, paint, ...more) {
  const [label, prediction] = [labels[row], labels[column]];
  const properties = {
    style: `background:${paint(level)}`,
    "aria-label": `${label}, predicted ${prediction}: ${texts}`,
  };
  const number = el("b", {}, formatInteger(texts));
  return textsButton({ label, prediction }, properties, number, ...more);
}

function grid({ labels, rows }, paint) {
  const headings = labels.map((label) => el("th", { scope: "col" }, labelName(label)));
  const body = rows.map((cells, row) => {
    const squares = labels.map((_, column) =>
      el("td", { class: column === row ? "diagonal" : "" }),
    );
    for (const cell of cells) squares[cell.column].append(cellButton(labels, row, cell, paint));
    return el("tr", {}, el("th", { scope: "row" }, labelName(labels[row])), ...squares);
  });
  const head = el("thead", {}, el("tr", {}, el("td"), ...headings));
  return el("table", { style: `--columns:${labels.length}` }, head, el("tbody", {}, ...body));
}

function list({ labels, rows }, paint) {
  const body = rows.map((cells, row) => {
    const right = cells.find((cell) => cell.column === row);
    const errors = cells.filter((cell) => cell !== right).sort((a, b) => b.texts - a.texts);
    const links = [
      right ? cellButton(labels, row, right, paint, " right") : noneRight(errors),
      ...errors
        .slice(0, LISTED)
        .map((cell) =>
          cellButton(labels, row, cell, paint, " as ", labelName(labels[cell.column])),
        ),
    ];
    if (errors.length > LISTED) {
      const missed = { label: labels[row], errorsOnly: true };
      links.push(textsButton(missed, {}, `and ${errors.length - LISTED} more: see all missed`));
    }
    const name = el("th", { scope: "row" }, labelName(labels[row]));
    return el("tr", {}, name, el("td", {}, ...links));
  });
  return el("div", { class: "scroller" }, el("table", { class: "cell-list" }, ...body));
}

function noneRight(errors) {
  return el("span", { class: "meaning" }, errors.length > 0 ? "none right" : "never true");
}
