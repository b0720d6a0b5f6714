import { el, rootIn } from "../../../ssa_core/render/web/dom.js";
import { decoded, legendOf, painter } from "../../../ssa_core/render/web/shades.js";

export default function ({ parentElement, data, setTriggerValue }) {
  const root = rootIn(parentElement);
  const { labels, names, shading, note, chosen } = decoded(data);
  const paint = painter(root, shading.legend.hues);
  const cell = (row, column) => {
    const [pair, texts] = [[labels[row], labels[column]], shading.values[row][column]];
    const properties = {
      type: "button",
      style: `background:${paint(shading.levels[row][column])}`,
      "aria-label": `${pair[0]}, predicted ${pair[1]}: ${texts}`,
      "aria-pressed": JSON.stringify(pair) === JSON.stringify(chosen),
      onclick: () => setTriggerValue("clicked", pair),
    };
    return el("td", {}, el("button", properties, texts.toLocaleString("en")));
  };
  const heading = (scope) => (name, i) => el("th", { scope, title: labels[i] }, el("bdi", {}, name));
  const focused = [...root.querySelectorAll("button")].indexOf(parentElement.activeElement);
  const table = el(
    "table",
    {},
    el("caption", { class: "meaning" }, `Labels down, predictions across. Click a cell for its texts. ${note}`),
    el("tr", {}, el("td"), ...names.map(heading("col"))),
    ...names.map((name, row) => el("tr", {}, heading("row")(name, row), ...names.map((_, column) => cell(row, column)))),
  );
  root.replaceChildren(table, legendOf(shading.legend));
  root.querySelectorAll("button")[focused]?.focus();
}
