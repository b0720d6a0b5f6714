// The hops' real r × n weights, beside an empty n × n diagram of a transformer's, on one scale.
import { decoded } from "../../../ssa_core/render/web/data.js";
import {
  clamp,
  el,
  emOf,
  meaning,
  range,
  roomBelow,
  rootIn,
  sharp,
  whenResized,
} from "../../../ssa_core/render/web/dom.js";
import { drawCells, legendOf } from "../../../ssa_core/render/web/shades.js";

const SMALLEST = 10; // pixels: a smaller cell has no word beside it

export default function ({ parentElement, data }) {
  const root = rootIn(parentElement);
  root.classList.toggle("large", data.large);
  return whenResized(root, () => build(root, decoded(data)));
}

function build(root, { tokens, shading }) {
  const em = emOf(root);
  const n = tokens.length;
  const r = shading.values.length;
  const beside = root.clientWidth >= 700;
  const width = (beside ? root.clientWidth / 2 - em : root.clientWidth) - 7.5 * em;
  const height = beside ? Math.max(10 * em, roomBelow(root) - 10.5 * em) : width;
  const cell = Math.min(3 * em, width / n, height / Math.max(n, r));
  const rowHeight = Math.max(cell, 1.1 * em);
  const hasWords = cell >= SMALLEST;

  const names = range(r).map((hop) => `query ${hop + 1}`);
  const hops = grid(`Hops: ${r} learned queries × ${n} tokens`, names, tokens, cell, rowHeight);
  hops.node.append(
    el("div", { class: "foot" }, legendOf(shading.legend), meaning("Real weights.")),
  );
  const rows = hasWords ? tokens : [];
  const heads = grid(`One head: ${n} tokens × ${n} tokens`, rows, tokens, cell, cell);
  const warning = el("b", {}, "Only a diagram: ");
  const why =
    "no transformer has run, so it has no weights. Compare shows the top row of real heads.";
  heads.node.append(el("div", { class: "foot" }, meaning(warning, why)));
  root.replaceChildren(el("div", { class: "queries" }, hops.node, heads.node));

  const edges = range(n + 1).map((column) => column * cell);
  const context = sharp(hops.canvas, n * cell, r * rowHeight);
  context.font = `${0.8 * em}px ${getComputedStyle(root).fontFamily}`;
  drawCells(context, root, shading, edges, rowHeight);
  drawDiagram(sharp(heads.canvas, n * cell, n * cell), getComputedStyle(root).color, n, cell);
}

function grid(title, names, tokens, cell, rowHeight) {
  const sized = (size) => `--cell:${size}px;font-size:min(1em, ${clamp(size, SMALLEST, 99)}px)`;
  const words = cell >= SMALLEST ? tokens : [];
  const slanted = words.map((word) => el("span", {}, el("bdi", {}, word)));
  const across = el("div", { class: "across", style: sized(cell) }, ...slanted);
  const labels = names.map((name) => el("bdi", {}, name));
  const down = el("div", { class: "down", style: sized(rowHeight) }, ...labels);
  const canvas = el("canvas", { role: "img", "aria-label": title });
  const node = el("section", {}, el("h2", {}, title), across, down, canvas);
  return { node, canvas };
}

/** Empty cells, as many as can be told apart, with the top row outlined. */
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
