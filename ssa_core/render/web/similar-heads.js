// AAᵀ across a whole transformer: how alike each two heads are, and the pairs that are most so.
import { button, clamp, el, range, setOutline, smallPrint } from "./dom.js";
import { headName } from "./head-grid.js";
import { flatten, pixelSquare } from "./head-pattern.js";
import { LEVELS, twoDecimals } from "./rules.js";
import { legendElement } from "./shades.js";
import { shade } from "./token-maps.js";

const MEANING =
  "The cosine of two heads' whole patterns: 1 if they are copies. Weight on special tokens, or " +
  "on a decoder's first token, never counts as shared.";
const MAX_TICKS = 12;

/** `similar` is a `SimilarHeads` of heads_data.py. With `thumbnails`, a click can `open` a head. */
export function similarHeads(root, similar, { thumbnails, open } = {}) {
  const { layers, heads, percent, pairs } = similar;
  const total = layers * heads;
  const nameOf = (index) => headName(Math.floor(index / heads), index % heads);
  const outline = el("div", { class: "outline", hidden: "" });
  const readout = el("p", { class: "reading" });
  const levels = flatten(percent).map((value) => Math.round((LEVELS * value) / 100));
  const canvas = pixelSquare(root, levels, "violet");
  Object.assign(canvas, { role: "img", ariaLabel: "How alike each two heads are" });

  function point(first, second) {
    const cell = canvas.clientWidth / total;
    const box = { x: second * cell - 1, y: first * cell - 1, width: cell + 2, height: cell + 2 };
    setOutline(outline, first !== undefined && box);
    if (first === undefined) return readout.replaceChildren("A cell is one pair of heads.");
    const figure = el("b", {}, twoDecimals(percent[first][second] / 100));
    readout.replaceChildren(`${nameOf(first)} and ${nameOf(second)}: `, figure);
  }

  canvas.onpointermove = ({ offsetX, offsetY }) => {
    const indexAt = (offset) =>
      clamp(Math.floor((total * offset) / canvas.clientWidth), 0, total - 1);
    point(indexAt(offsetY), indexAt(offsetX));
  };
  canvas.onpointerleave = () => point();
  point();

  function headElement([layer, head]) {
    const name = el("span", {}, headName(layer, head));
    if (!thumbnails) return name;
    const picture = pixelSquare(root, thumbnails[layer * heads + head], "blue");
    return button({ onclick: () => open(layer, head) }, picture, name);
  }

  const items = pairs.map(([first, second, similarity]) => {
    const indices = [first, second].map(([layer, head]) => layer * heads + head);
    const events = { onpointerenter: () => point(...indices), onpointerleave: () => point() };
    const figure = el("b", {}, twoDecimals(similarity));
    return el("li", events, figure, headElement(first), headElement(second));
  });
  const none = smallPrint("No two heads share any weight here. Try a longer text.");
  const title = el("h3", {}, "The most alike pairs");
  const list = el("div", {}, title, items.length > 0 ? el("ol", {}, ...items) : none);

  const step = Math.ceil(layers / MAX_TICKS);
  const ticks = () => range(layers).map((layer) => el("span", {}, layer % step === 0 && layer + 1));
  const axes = ["across", "down"].map((way) => el("div", { class: way }, ...ticks()));
  const cells = el("div", { class: "cells" }, canvas, outline);
  const properties = { class: "all-pairs", style: `--layers:${layers}` };
  const matrix = el("div", properties, el("span", {}, "layer"), ...axes, cells);
  const [{ legend }] = shade([[[1]]], "cosine", ["violet"]);
  const under = el("div", { class: "under-pattern" }, readout, legendElement(legend));
  const square = el("div", {}, matrix, under, smallPrint(MEANING));
  return el("div", { class: "similar-heads" }, list, square);
}
