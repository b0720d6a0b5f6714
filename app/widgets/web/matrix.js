import { clamp, el, number, rootIn, roomBelow, sharp } from "../../../ssa_core/render/web/dom.js";
import { decoded, legendOf, painter } from "../../../ssa_core/render/web/shades.js";

export default function ({ parentElement, data }) {
  const root = rootIn(parentElement);
  root.classList.toggle("large", data.large);
  root.resizing?.disconnect();
  root.resizing = new ResizeObserver(() => requestAnimationFrame(() => root.isConnected && draw(root, decoded(data))));
  root.resizing.observe(document.body);
  return () => root.resizing.disconnect();
}

function draw(root, { names, spans, shading }) {
  const em = parseFloat(getComputedStyle(root).fontSize);
  const [rows, columns] = [names.length, shading.levels[0].length];
  const height = clamp(roomBelow(root) - 4.6 * em, Math.min(rows * em, 14 * em), rows * 2.6 * em);
  const row = height / rows;
  const every = Math.ceil((0.95 * em) / row); // only as many names as fit
  const named = names.flatMap((name, i) => (i % every ? [] : [el("bdi", { style: `height:${Math.min(every, rows - i) * row}px` }, name)]));
  const canvas = el("canvas", { role: "img", "aria-label": `${shading.legend.title}, ${rows} by ${columns}` });
  const pointed = el("p", { class: "meaning" }, "Point at a cell for its number.");
  const across = el("div", { class: "spans meaning" }, ...spans.map((span) => el("span", {}, span)));
  root.replaceChildren(el("div", { class: "matrix" }, el("span"), across, el("div", { class: "row-names" }, ...named), canvas, el("span"), el("div", { class: "foot" }, legendOf(shading.legend), pointed)));

  const width = across.clientWidth;
  const context = sharp(canvas, width, height);
  const paint = painter(root, shading.legend.hues);
  const edges = Array.from({ length: columns + 1 }, (_, i) => Math.round((i * width) / columns));
  const stride = Math.ceil(1 / row); // rows thinner than a pixel are sampled
  for (let i = 0; i < rows; i += stride) {
    shading.levels[i].forEach((level, j) => {
      context.fillStyle = paint(level);
      context.fillRect(edges[j], i * row, edges[j + 1] - edges[j], stride * row - (row > 8 ? 2 : 0));
    });
  }
  canvas.onpointermove = ({ offsetX, offsetY }) => {
    const [i, j] = [clamp(Math.floor(offsetY / row), 0, rows - 1), clamp(Math.floor((offsetX / width) * columns), 0, columns - 1)];
    pointed.replaceChildren(el("bdi", {}, names[i]), `, column ${j + 1}: ${number(shading.values[i][j])}`);
  };
}
