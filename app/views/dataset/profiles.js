// What each hop does over a table: its words, its place and its focus.
import { decodeArrays } from "../../../ssa_core/render/web/data.js";
import { componentRoot, el, redraw, smallPrint } from "../../../ssa_core/render/web/dom.js";
import { badge } from "../../../ssa_core/render/web/hop-colours.js";
import { legendElement, painter } from "../../../ssa_core/render/web/shades.js";

const TITLES = [
  "",
  "Words that it favours beyond their frequency",
  "Where it looks, start to end",
  "Mean top weight",
];

export default function ({ parentElement, data }) {
  const root = componentRoot(parentElement);
  const { hops, where, row } = decodeArrays(data);
  const paint = painter(root, where.legend.hues);

  function places(hop) {
    const parts = Array.from(where.levels[hop], (level, part) => {
      const title = `${where.values[hop][part].toFixed(1)} times an even share`;
      return el("span", { style: `background:${paint(level)}`, title });
    });
    return el("span", { class: "parts" }, ...parts);
  }

  function profile({ words, focus, flag, examples }, hop) {
    const name = el(
      "b",
      { "aria-label": `${row} ${hop + 1}` },
      `${row} `,
      badge(hop, hops.length > 8 ? "blue" : `hop${hop + 1}`),
    );
    const favourites = el(
      "span",
      { class: "favourites" },
      ...words.map((word) => el("bdi", {}, word)),
    );
    if (flag) favourites.append(el("span", { class: "note" }, flag));
    const weight = el("span", {}, focus);
    const summary = el("summary", { class: "profile" }, name, favourites, places(hop), weight);
    const texts = examples.map((text) => el("li", { dir: "auto" }, text));
    return el("details", {}, summary, el("ul", {}, ...texts));
  }

  const titles = TITLES.map((title) => el("span", {}, title));
  const header = el("div", { class: "profile meaning" }, ...titles);
  const help = smallPrint(`Click a ${row} for the texts that it reads most sharply.`);
  const foot = el("div", { class: "foot" }, help, legendElement(where.legend));
  redraw(root, header, ...hops.map(profile), foot);
}
