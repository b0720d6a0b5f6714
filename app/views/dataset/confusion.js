// The confusion matrix, whose cells filter the texts.
import { decodeArrays } from "../../../ssa_core/render/web/data.js";
import {
  button,
  componentRoot,
  deepEqual,
  el,
  range,
  redraw,
} from "../../../ssa_core/render/web/dom.js";
import { legendElement, painter } from "../../../ssa_core/render/web/shades.js";

const HELP = "Labels down, predictions across. Click a cell for its texts.";

export default function ({ parentElement, data, setTriggerValue }) {
  const root = componentRoot(parentElement);
  const { labels, names, shading, note, chosen } = decodeArrays(data);
  const paint = painter(root, shading.legend.hues);
  const indices = range(labels.length);

  function cell(row, column) {
    const pair = [labels[row], labels[column]];
    const texts = shading.values[row][column];
    const properties = {
      style: `background:${paint(shading.levels[row][column])}`,
      "aria-label": `${labels[row]}, predicted ${labels[column]}: ${texts}`,
      "aria-pressed": deepEqual(pair, chosen),
      onclick: () => setTriggerValue("clicked", pair),
    };
    return el("td", {}, button(properties, texts.toLocaleString("en")));
  }

  function heading(scope, index) {
    return el("th", { scope, title: labels[index] }, el("bdi", {}, names[index]));
  }

  const caption = el("caption", { class: "meaning" }, `${HELP} ${note}`);
  const header = el("tr", {}, el("td"), ...indices.map((column) => heading("col", column)));
  const rows = indices.map((row) => {
    const cells = indices.map((column) => cell(row, column));
    return el("tr", {}, heading("row", row), ...cells);
  });
  redraw(root, el("table", {}, caption, header, ...rows), legendElement(shading.legend));
}
