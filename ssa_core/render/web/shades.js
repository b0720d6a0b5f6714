// Drawing the shades and legends that shading.py has chosen.
import { el, range } from "./dom.js";
import { cellNumber, LEVELS, MIN_ANNOTATED_LEVEL, opacity } from "./rules.js";

export const EMPTY_CELL = "rgb(128 134 150 / 0.07)"; // under every cell, so that a blank one shows

const channelCache = {}; // by theme and hue, since getComputedStyle is slow

function rgbChannels(root, hue) {
  const key = `${root.dataset.theme} ${hue}`;
  channelCache[key] ||= getComputedStyle(root).getPropertyValue(`--${hue}`);
  return channelCache[key];
}

/** Make a function from a level to a CSS colour, in the theme of `root`. */
export function painter(root, hues) {
  const [negative, positive] = [rgbChannels(root, hues[0]), rgbChannels(root, hues.at(-1))];
  const colours = range(2 * LEVELS + 1).map((index) => {
    const level = index - LEVELS;
    return `rgb(${level < 0 ? negative : positive} / ${opacity(level)})`;
  });
  return (level) => colours[level + LEVELS];
}

export function legendElement({ title, hues, ticks, ends }) {
  const stops = [`rgb(var(--${hues[0]}) / 0)`, `rgb(var(--${hues.at(-1)}))`];
  if (hues.length === 2) stops.unshift(`rgb(var(--${hues[0]}))`);
  const ramp = el("span", { class: "ramp", style: `background:linear-gradient(90deg, ${stops})` });
  const numbers = el("span", { class: "ticks" }, ...ticks.map((tick) => el("span", {}, tick)));
  const scale = el("span", { class: "scale" }, ramp, numbers);
  const [low, high] = ends.map((words) => words && el("bdi", { class: "end" }, words));
  return el("div", { class: "legend" }, el("span", {}, title), low, scale, high);
}

/** Draw a shading as cells. `edges` are the x positions of the columns' boundaries. */
export function drawCells(context, root, { levels, values, legend }, edges, height) {
  const paint = painter(root, legend.hues);
  const ink = getComputedStyle(root).color;
  for (const [row, levelsOfRow] of levels.entries()) {
    for (const [column, level] of levelsOfRow.entries()) {
      const width = edges[column + 1] - edges[column];
      const box = { x: edges[column], y: row * height, width, height };
      fillCell(context, box, level !== 0 && paint(level));
      if (Math.abs(level) >= MIN_ANNOTATED_LEVEL)
        writeInCell(context, box, values[row][column], ink);
    }
  }
}

function fillCell(context, { x, y, width, height }, colour) {
  const side = Math.min(width, height);
  const gap = side > 14 ? 1 : Math.min(0.5, side / 8);
  context.beginPath();
  context.roundRect(x + gap, y + gap, width - 2 * gap, height - 2 * gap, 3 * gap);
  context.fillStyle = EMPTY_CELL;
  context.fill();
  if (!colour) return;
  context.fillStyle = colour;
  context.fill();
}

/** Write the value if it fits, or else only the minus sign of a negative one. */
function writeInCell(context, { x, y, width, height }, value, ink) {
  if (height < 12) return;
  const digits = cellNumber(value);
  const fits = digits && height >= 18 && context.measureText(digits).width + 5 <= width;
  const sign = value < 0 ? "−" : "";
  context.fillStyle = ink;
  context.fillText(fits ? digits : sign, x + width / 2, y + height / 2 + 0.5);
}
