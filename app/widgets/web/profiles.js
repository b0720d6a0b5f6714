import { el, rootIn } from "../../../ssa_core/render/web/dom.js";
import { decoded, legendOf, painter } from "../../../ssa_core/render/web/shades.js";

export default function ({ parentElement, data }) {
  const root = rootIn(parentElement);
  const { hops, where } = decoded(data);
  const paint = painter(root, where.legend.hues);
  const part = (hop) => (level, i) => el("span", { style: `background:${paint(level)}`, title: `${where.values[hop][i].toFixed(1)} times an even share` });
  const profile = ({ words, focus, flag, examples }, hop) =>
    el(
      "details",
      {},
      el(
        "summary",
        { class: "profile" },
        el("b", {}, `hop ${hop + 1}`),
        el("span", { class: "favourites" }, ...words.map((word) => el("bdi", {}, word)), flag && el("span", { class: "note" }, flag)),
        el("span", { class: "parts" }, ...Array.from(where.levels[hop], part(hop))),
        el("span", {}, focus),
      ),
      el("ul", {}, ...examples.map((text) => el("li", { dir: "auto" }, text))),
    );
  const titles = ["", "Words that it favours beyond their frequency", "Where it looks, start to end", "Mean top weight"];
  root.replaceChildren(
    el("div", { class: "profile meaning" }, ...titles.map((title) => el("span", {}, title))),
    ...hops.map(profile),
    el("div", { class: "foot" }, el("p", { class: "meaning" }, "Click a hop for the texts that it reads most sharply."), legendOf(where.legend)),
  );
}
