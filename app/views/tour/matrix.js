// A plain matrix, such as H or M, with a name for each row.
import {
  clamp,
  el,
  fontSize,
  heightBelow,
  range,
  smallPrint,
} from "../../../ssa_core/render/web/dom.js";
import { formatNumber } from "../../../ssa_core/render/web/rules.js";
import { legendElement, painter } from "../../../ssa_core/render/web/shades.js";
import { fittedDiagram } from "./fitted-diagram.js";

const MIN_FONT_SIZE = 11; // pixels

export default fittedDiagram(build);

function build(root, { names, spans, shading, marked }) {
  const em = fontSize(root);
  const rows = names.length;
  const columns = shading.levels[0].length;
  const height = clamp(heightBelow(root) - 4.6 * em, Math.min(rows, 14) * em, rows * 2.6 * em);
  const rowHeight = height / rows;

  const description = `${shading.legend.title}, ${rows} by ${columns}`;
  const canvas = el("canvas", { role: "img", "aria-label": description });
  const headings = spans.map((span) => el("span", {}, span));
  const header = el("div", { class: "spans meaning" }, ...headings);
  const readout = smallPrint("Point at a cell for its number.");
  const foot = el("div", { class: "foot" }, legendElement(shading.legend), readout);
  const labels = rowNames(names, marked, rowHeight, em);
  const grid = [el("span"), header, labels, canvas, el("span"), foot];
  root.replaceChildren(el("div", { class: "matrix" }, ...grid));

  const paint = painter(root, shading.legend.hues);
  canvas.style.height = `${height}px`;
  draw(canvas, shading.levels, paint, height);
  canvas.onpointermove = ({ offsetX, offsetY }) => {
    const row = clamp(Math.floor(offsetY / rowHeight), 0, rows - 1);
    const column = clamp(Math.floor((offsetX / canvas.clientWidth) * columns), 0, columns - 1);
    const value = formatNumber(shading.values[row][column]);
    readout.replaceChildren(el("bdi", {}, names[row]), `, column ${column + 1}: ${value}`);
  };
}

/** Label as many rows as fit, each at its middle. The marked rows have priority. */
function rowNames(names, marked, rowHeight, em) {
  const size = clamp(rowHeight, MIN_FONT_SIZE, 1.14 * em);
  const labelledRows = [];
  for (const row of new Set([...marked, ...range(names.length)])) {
    if (labelledRows.every((other) => Math.abs(other - row) * rowHeight >= size - 0.01))
      labelledRows.push(row);
  }
  const nodes = labelledRows
    .sort((first, second) => first - second)
    .map((row) => {
      const style = `translate:0 calc(${(row + 0.5) * rowHeight}px - 50%)`;
      const attributes = { style, "data-row": row, class: marked.includes(row) ? "unknown" : "" };
      return el("bdi", attributes, names[row]);
    });
  return el("div", { class: "row-names", style: `font-size:${size}px` }, ...nodes);
}

/** Draw each column one pixel wide. The style sheet stretches them, which is quicker. */
function draw(canvas, levels, paint, height) {
  Object.assign(canvas, { width: levels[0].length, height: Math.round(height * devicePixelRatio) });
  const context = canvas.getContext("2d");
  context.scale(1, canvas.height / height);
  const rowHeight = height / levels.length;
  const stride = Math.ceil(1 / rowHeight); // rows thinner than a pixel are sampled
  const cellHeight = stride * rowHeight - (rowHeight > 8 ? 2 : 0);
  for (let row = 0; row < levels.length; row += stride) {
    for (const [column, level] of levels[row].entries()) {
      context.fillStyle = paint(level);
      context.fillRect(column, row * rowHeight, 1, cellHeight);
    }
  }
}
