// One text a line: each in a compact row, which opens it in the hop view.
import { button, componentRoot, deepEqual, el } from "../../../ssa_core/render/web/dom.js";
import { legendElement, painter } from "../../../ssa_core/render/web/shades.js";
import { splitLines } from "./changed-lines.js";
import { tab } from "./tab.js";
import { withPreviews } from "./with-previews.js";

export default withPreviews(render, { isMain: false });

function render({ parentElement, data, setStateValue, isPreview }) {
  const root = componentRoot(parentElement);
  const { theme } = root.dataset;
  const paint = painter(root, data.legend.hues);

  function rowElement(row, index) {
    const { tokens, gaps, levels, prediction } = row;
    const text = el("bdi", { class: "shaded" });
    for (const [i, token] of tokens.entries()) {
      text.append(gaps[i], el("span", { style: `background:${paint(levels[i])}` }, token));
    }
    text.append(gaps.at(-1));
    const properties = {
      class: "line",
      onclick: () => root.send("opened", { index, at: Date.now() }),
    };
    const node = button(properties, el("small", {}, index + 1), text, el("bdi", {}, prediction));
    return Object.assign(node, { theme });
  }

  // Only the rows that have changed are drawn again.
  root.send = setStateValue;
  if (!root.firstChild) root.append(el("div", { class: "lines" }), "");
  const [list, legend] = root.childNodes;
  const focused = root.matches(":focus-within");
  const nodes = [...list.children];
  for (const node of nodes.slice(data.rows.length)) node.remove();
  for (const [index, row] of data.rows.entries()) {
    let node = nodes[index];
    if (node?.theme !== theme || !(node.row === row || deepEqual(node.row, row))) {
      node = list.insertBefore(rowElement(row, index), node ?? null);
      nodes[index]?.remove();
    }
    node.row = row;
    const pressed = String(index === data.chosen);
    if (node.ariaPressed !== pressed) node.ariaPressed = pressed;
  }
  if (!isPreview) legend.replaceWith(legendElement(data.legend));
  if (focused) list.children[data.chosen].focus({ preventScroll: true });
  tab.previews.lineList = {
    root,
    request: data.source?.request,
    knownRows: () => rowsByText(data),
  };
}

/** A run does not repeat the lines, since it has sent the whole text to the box. */
function rowsByText({ rows, texts, source }) {
  const { revision, edit, text } = tab.server;
  const isServerText = revision === source.revision && edit === source.edit;
  const known = texts ?? (isServerText ? splitLines(text) : []);
  return new Map(known.length === rows.length ? known.map((line, i) => [line, rows[i]]) : []);
}
