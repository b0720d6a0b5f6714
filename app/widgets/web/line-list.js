// One text a line: each in a compact row, which opens it in the hop view.
import { button, el, rootIn } from "../../../ssa_core/render/web/dom.js";
import { legendOf, painter } from "../../../ssa_core/render/web/shades.js";

export default function ({ parentElement, data, setStateValue }) {
  const root = rootIn(parentElement);
  const paint = painter(root, data.legend.hues);

  function lineOf({ tokens, gaps, levels, prediction }, index) {
    const text = el("bdi", { class: "shaded" });
    for (const [i, token] of tokens.entries()) {
      text.append(gaps[i], el("span", { style: `background:${paint(levels[i])}` }, token));
    }
    text.append(gaps.at(-1));
    const properties = {
      class: "line",
      "aria-pressed": index === data.chosen,
      onclick: () => setStateValue("opened", { index, at: Date.now() }),
    };
    return button(properties, el("small", {}, index + 1), text, el("bdi", {}, prediction));
  }

  const scrolled = root.firstChild?.scrollTop ?? 0;
  const focused = root.matches(":focus-within");
  const list = el("div", { class: "lines" }, ...data.lines.map(lineOf));
  root.replaceChildren(list, legendOf(data.legend));
  list.scrollTop = scrolled;
  if (focused) list.children[data.chosen].focus({ preventScroll: true });
}
