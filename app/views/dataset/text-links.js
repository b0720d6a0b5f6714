// Figures that lead to their texts, on the Errors tab.
import { button, deepEqual, el, redraw } from "../../../ssa_core/render/web/dom.js";

const LIST_ROOM = 220; // pixels below the list's heading, for its first texts

/** Create a button for the texts that `TextFilter` in errors_tab.py describes. */
export function textsButton(
  { label = null, prediction = null, errorsOnly },
  properties,
  ...children
) {
  const node = button({ title: properties["aria-label"], ...properties }, ...children);
  node.filter = [label, prediction, Boolean(errorsOnly)];
  return node;
}

/** Write a label whole. It may break after an underscore. */
export function labelName(label) {
  const parts = label.split(/(?<=_)/).flatMap((part) => [part, el("wbr")]);
  return el("bdi", {}, ...parts);
}

/**
 * Draw what `build` returns, and mark the chosen button. It is drawn again only for other figures,
 * another width or another theme, so that a list keeps its scroll position.
 */
export function drawLinks(root, { figures, chosen }, setStateValue, build) {
  const drawing = [figures, root.clientWidth, root.dataset.theme];
  if (!deepEqual(drawing, root.drawing)) redraw(root, ...build());
  root.drawing = drawing;
  for (const node of root.querySelectorAll("button")) {
    node.ariaPressed = deepEqual(node.filter, chosen);
  }
  for (const table of root.querySelectorAll("table")) {
    const candidates = [":focus", "[aria-pressed=true]", "button"];
    setTabStop(table, candidates.map((selector) => table.querySelector(selector)).find(Boolean));
    table.onkeydown = (event) => moveFocus(table, event);
  }
  root.onclick = ({ target }) => {
    const filter = target.closest("button")?.filter;
    if (!filter) return;
    setStateValue("clicked", { filter, at: Date.now() });
    revealTexts();
  };
}

/** A table is one stop of the Tab key, however many labels it has. */
function setTabStop(table, stop) {
  for (const node of table.querySelectorAll("button")) node.tabIndex = node === stop ? 0 : -1;
}

function moveFocus(table, event) {
  const next = buttonToward(table, event.target, event.key);
  if (!next || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  setTabStop(table, next);
  next.focus();
}

/** Left and right step through the buttons. Up and down take the nearest in the next row. */
function buttonToward(table, from, key) {
  const buttons = [...table.querySelectorAll("button")];
  const place = buttons.indexOf(from);
  const [before, after] = [buttons.slice(0, place).reverse(), buttons.slice(place + 1)];
  if (key === "ArrowLeft") return before[0];
  if (key === "ArrowRight") return after[0];
  const ahead = { ArrowUp: before, ArrowDown: after }[key] ?? [];
  const row = ahead.map((node) => node.closest("tr")).find((each) => !each.contains(from));
  const distance = (node) =>
    Math.abs(node.getBoundingClientRect().left - from.getBoundingClientRect().left);
  return ahead.filter((node) => row?.contains(node)).sort((a, b) => distance(a) - distance(b))[0];
}

function revealTexts() {
  const heading = document.querySelector(".st-key-error_texts");
  const top = heading?.getBoundingClientRect().top;
  if (top < 0 || top > innerHeight - LIST_ROOM) heading.scrollIntoView({ block: "center" });
}
