// A grid with a button for each head of a transformer: layers down, and heads across.
import { button, clamp, el, range } from "./dom.js";
import { GRID_STEPS } from "./keys.js";
import { cellNumber, MIN_ANNOTATED_LEVEL } from "./rules.js";
import { shadeStyle } from "./shades.js";

export function headName(layer, head) {
  return `layer ${layer + 1}, head ${head + 1}`;
}

/**
 * `cellAt(layer, head)` gives a button's `content`, `style`, `detail` in words and whether it
 * `isPressed`. The grid is one stop for Tab, and the arrow keys move within it.
 */
export function headGrid({ layers, heads }, cellAt, choose) {
  const cells = range(layers * heads).map((index) => {
    const [layer, head] = [Math.floor(index / heads), index % heads];
    const { content = [], style = "", detail, isPressed } = cellAt(layer, head);
    const label = [headName(layer, head), detail].filter(Boolean).join(": ");
    const properties = { "aria-label": label, title: label, "aria-pressed": Boolean(isPressed) };
    const onclick = (event) => choose(layer, head, event.currentTarget);
    return button({ ...properties, style, tabindex: -1, onclick }, ...content);
  });
  (cells.find((cell) => cell.ariaPressed === "true") ?? cells[0]).tabIndex = 0;

  function onkeydown(event) {
    if (!GRID_STEPS[event.key]) return;
    event.preventDefault();
    const [down, across] = GRID_STEPS[event.key];
    const index = cells.indexOf(event.target);
    const layer = clamp(Math.floor(index / heads) + down, 0, layers - 1);
    const next = cells[layer * heads + clamp((index % heads) + across, 0, heads - 1)];
    event.target.tabIndex = -1;
    next.tabIndex = 0;
    next.focus();
  }

  const number = (index) => el("span", {}, index + 1);
  const rows = range(layers).flatMap((layer) => [
    number(layer),
    ...cells.slice(layer * heads, (layer + 1) * heads),
  ]);
  const titles = ["head", "layer"].map((title) => el("span", { class: `${title}-title` }, title));
  const style = `--heads:${heads};--cell:${clamp(40 / layers, 3, 3.5)}em`;
  const properties = { class: "head-grid", role: "group", "aria-label": "Heads", style, onkeydown };
  return el("div", properties, ...titles, ...range(heads).map(number), ...rows);
}

/** The cell of a head whose value in a shading of (layers, heads) is shown as a colour. */
export function shadedCell(root, { values, levels, legend }, layer, head) {
  const [value, level] = [values[layer][head], levels[layer][head]];
  const digits = cellNumber(value);
  return {
    content: Math.abs(level) >= MIN_ANNOTATED_LEVEL ? [digits] : [],
    style: shadeStyle(root, legend.hues.at(level < 0 ? 0 : -1), level) || "background:none",
    detail: digits || "0",
  };
}
