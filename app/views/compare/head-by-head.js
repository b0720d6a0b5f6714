// Two transformers of one shape: how far each head differs, and the two patterns of one.
import { decodeArrays } from "../../../ssa_core/render/web/data.js";
import { componentRoot, el, onResize, redraw } from "../../../ssa_core/render/web/dom.js";
import { headGrid, headName, shadedCell } from "../../../ssa_core/render/web/head-grid.js";
import { HeadPattern } from "../../../ssa_core/render/web/head-pattern.js";
import { phrases } from "../../../ssa_core/render/web/phrases.js";
import { legendElement } from "../../../ssa_core/render/web/shades.js";

const MAX_PATTERN = 480; // pixels
const SIDE_BY_SIDE = 700;

export default function ({ parentElement, data, setStateValue }) {
  const root = componentRoot(parentElement);
  const { change, chosen, names, labels, patterns, sentence } = decodeArrays(data);
  Object.assign(phrases, data.phrases);

  function grid() {
    const shape = { layers: change.values.length, heads: change.values[0].length };
    const cellAt = (layer, head) => ({
      ...shadedCell(root, change, layer, head),
      isPressed: layer === chosen[0] && head === chosen[1],
    });
    const choose = (layer, head) => setStateValue("chosen", [layer, head]);
    const parts = [headGrid(shape, cellAt, choose), legendElement(change.legend)];
    return el("div", { class: "all-heads" }, el("p", {}, sentence), ...parts);
  }

  function draw() {
    const room = root.clientWidth / (root.clientWidth >= SIDE_BY_SIDE ? 2 : 1) - 20;
    const width = Math.min(MAX_PATTERN, room);
    const point = (_, place) => {
      for (const view of views) view.mark(place);
    };
    const views = patterns.map(
      (weights) => new HeadPattern(root, { weights, labels, width }, { point }),
    );
    const sides = views.map((view, side) => {
      const title = el("h3", {}, `${headName(...chosen)} of `, el("bdi", {}, names[side]));
      return el("div", { style: `width:${width}px` }, title, view.node);
    });
    redraw(root, grid(), el("div", { class: "two-patterns" }, ...sides));
  }

  draw();
  return onResize(root, draw);
}
