// The hops' real r × n weights, beside an empty n × n diagram of a transformer's, on one scale.
import {
  clamp,
  el,
  fontSize,
  heightBelow,
  initCanvas,
  range,
  smallPrint,
} from "../../../ssa_core/render/web/dom.js";
import { drawCells, legendElement } from "../../../ssa_core/render/web/shades.js";
import { fittedDiagram } from "./fitted-diagram.js";

const MIN_LABELLED_CELL = 10; // pixels

export default fittedDiagram(build);

function build(root, { tokens, shading, hues }) {
  const em = fontSize(root);
  const n = tokens.length;
  const r = shading.values.length;
  const sideBySide = root.clientWidth >= 700;
  const width = (sideBySide ? root.clientWidth / 2 - em : root.clientWidth) - 7.5 * em;
  const height = sideBySide ? Math.max(10 * em, heightBelow(root) - 10.5 * em) : width;
  const cell = Math.min(3 * em, width / n, height / Math.max(n, r));
  const rowHeight = Math.max(cell, 1.1 * em);
  const hasWords = cell >= MIN_LABELLED_CELL;

  const names = range(r).map((hop) => `query ${hop + 1}`);
  const title = `Hops: ${r} learned queries × ${n} tokens`;
  const hops = buildGrid(title, names, tokens, cell, rowHeight);
  const legend = legendElement({ ...shading.legend, stripes: [...new Set(hues)] });
  hops.node.append(el("div", { class: "foot" }, legend, smallPrint("Real weights.")));
  const rows = hasWords ? tokens : [];
  const heads = buildGrid(`One head: ${n} tokens × ${n} tokens`, rows, tokens, cell, cell);
  const warning = el("b", {}, "Only a diagram: ");
  const why =
    "no transformer has run, so it has no weights. Compare shows the top row of real heads.";
  heads.node.append(el("div", { class: "foot" }, smallPrint(warning, why)));
  root.replaceChildren(el("div", { class: "queries" }, hops.node, heads.node));

  const edges = range(n + 1).map((column) => column * cell);
  const context = initCanvas(hops.canvas, n * cell, r * rowHeight);
  context.font = `${0.8 * em}px ${getComputedStyle(root).fontFamily}`;
  for (const [hop, hue] of hues.entries()) {
    const row = {
      levels: [shading.levels[hop]],
      values: [shading.values[hop]],
      legend: { hues: [hue] },
    };
    drawCells(context, root, row, edges, rowHeight);
    context.translate(0, rowHeight);
  }
  drawDiagram(initCanvas(heads.canvas, n * cell, n * cell), getComputedStyle(root).color, n, cell);
}

function buildGrid(title, names, tokens, cell, rowHeight) {
  const sized = (size) =>
    `--cell:${size}px;font-size:min(1em, ${clamp(size, MIN_LABELLED_CELL, 99)}px)`;
  const words = cell >= MIN_LABELLED_CELL ? tokens : [];
  const slanted = words.map((word) => el("span", {}, el("bdi", {}, word)));
  const columnLabels = el("div", { class: "across", style: sized(cell) }, ...slanted);
  const labels = names.map((name) => el("bdi", {}, name));
  const rowLabels = el("div", { class: "down", style: sized(rowHeight) }, ...labels);
  const canvas = el("canvas", { role: "img", "aria-label": title });
  const node = el("section", {}, el("h2", {}, title), columnLabels, rowLabels, canvas);
  return { node, canvas };
}

/** Draw an empty n × n grid, with as many lines as can be told apart and its top row outlined. */
function drawDiagram(context, ink, n, cell) {
  const side = n * cell - 1;
  const lines = Math.min(n, Math.floor(side / 4));
  context.strokeStyle = ink;
  context.globalAlpha = 0.22;
  for (const line of range(lines + 1)) {
    const at = Math.round((line * side) / lines) + 0.5;
    context.moveTo(at, 0);
    context.lineTo(at, side);
    context.moveTo(0, at);
    context.lineTo(side, at);
  }
  context.stroke();
  context.globalAlpha = 1;
  context.lineWidth = 1.5;
  context.strokeRect(1, 1, side - 1, Math.max(1, cell - 1));
}
