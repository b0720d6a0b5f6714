import { el, rootIn } from "../../../ssa_core/render/web/dom.js";
import { legendOf, painter } from "../../../ssa_core/render/web/shades.js";

export default function ({ parentElement, data, setStateValue }) {
  const root = rootIn(parentElement);
  const paint = painter(root, data.legend.hues);
  const lineOf = ({ tokens, gaps, levels, prediction }, index) => {
    const words = tokens.flatMap((token, i) => [gaps[i], el("span", { style: `background:${paint(levels[i])}` }, token)]);
    const open = () => setStateValue("opened", { index, at: Date.now() });
    return el(
      "button",
      { type: "button", class: "line", "aria-pressed": index === data.chosen, onclick: open },
      el("small", {}, index + 1),
      el("bdi", { class: "shaded" }, ...words, gaps.at(-1)),
      el("bdi", {}, prediction),
    );
  };
  const scrolled = root.firstChild?.scrollTop ?? 0;
  const focused = root.matches(":focus-within");
  const list = el("div", { class: "lines" }, ...data.lines.map(lineOf));
  root.replaceChildren(list, legendOf(data.legend));
  list.scrollTop = scrolled;
  if (focused) list.children[data.chosen].focus({ preventScroll: true });
}
