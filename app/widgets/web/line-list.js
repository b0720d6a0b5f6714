// One text a line: each in a compact row, which opens it in the hop view.
import { button, componentRoot, el } from "../../../ssa_core/render/web/dom.js";
import { legendElement, painter } from "../../../ssa_core/render/web/shades.js";

export default function ({ parentElement, data, setStateValue }) {
  const root = componentRoot(parentElement);
  const paint = painter(root, data.legend.hues);

  function lineOf({ tokens, gaps, levels, prediction }, index) {
    const text = el("bdi", { class: "shaded" });
    for (const [i, token] of tokens.entries()) {
      text.append(gaps[i], el("span", { style: `background:${paint(levels[i])}` }, token));
    }
    text.append(gaps.at(-1));
    const properties = {
      class: "line",
      onclick: () => root.send("opened", { index, at: Date.now() }),
    };
    return button(properties, el("small", {}, index + 1), text, el("bdi", {}, prediction));
  }

  // Only the rows that have changed are drawn again.
  root.send = setStateValue;
  if (!root.firstChild) root.append(el("div", { class: "lines" }), "");
  const [list, legend] = root.childNodes;
  const focused = root.matches(":focus-within");
  for (const row of [...list.children].slice(data.lines.length)) row.remove();
  for (const [index, line] of data.lines.entries()) {
    const [row, content] = [list.children[index], root.dataset.theme + JSON.stringify(line)];
    if (row?.content !== content) {
      list.insertBefore(Object.assign(lineOf(line, index), { content }), row ?? null);
      row?.remove();
    }
    list.children[index].ariaPressed = index === data.chosen;
  }
  legend.replaceWith(legendElement(data.legend));
  if (focused) list.children[data.chosen].focus({ preventScroll: true });
}
