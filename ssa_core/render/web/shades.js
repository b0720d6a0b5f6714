// Drawing the shades and legends that shading.py has chosen.
import { el, sum } from "./dom.js";
import { cellNumber, LEVELS, MIN_ANNOTATED_LEVEL, opacity, UNDERLINED } from "./rules.js";

export const EMPTY_CELL = "rgb(128 134 150 / 0.07)"; // under every cell, so that a blank one shows

const channelCache = {}; // by theme and hue, since getComputedStyle is slow

export function rgbChannels(root, hue) {
  const key = `${root.dataset.theme} ${hue}`;
  channelCache[key] ||= getComputedStyle(root).getPropertyValue(`--${hue}`);
  return channelCache[key];
}

/** Make a function from a level to a CSS colour, in the theme of `root`. */
export function painter(root, hues) {
  const [negative, positive] = [rgbChannels(root, hues[0]), rgbChannels(root, hues.at(-1))];
  const colours = [];
  return (level) => {
    colours[level + LEVELS] ??= `rgb(${level < 0 ? negative : positive} / ${opacity(level)})`;
    return colours[level + LEVELS];
  };
}

const styleCache = {}; // by theme, hue and level

/** The CSS of a word at that level. A negative one is underlined, so its sign needs no colour. */
export function shadeStyle(root, hue, level) {
  if (level === 0) return "";
  const key = `${root.dataset.theme} ${hue} ${level}`;
  if (!styleCache[key]) {
    const channels = rgbChannels(root, hue);
    if (!channels) return ""; // the root is detached, and is drawn again once it is not
    const underline = level <= UNDERLINED ? "box-shadow:inset 0 -2px currentColor;" : "";
    const ink = inkOn(root, hue, level);
    styleCache[key] =
      `background:rgb(${channels} / ${opacity(level)});${ink && `color:${ink};`}${underline}`;
  }
  return styleCache[key];
}

/** In the dark theme, a bright shade takes black ink, and one that is nearly so pure white. */
function inkOn(root, hue, level) {
  if (root.dataset.theme !== "dark") return "";
  const [paper, colour] = ["paper", hue].map((name) => rgbChannels(root, name).split(" "));
  const luminances = [0.2126, 0.7152, 0.0722].map((weight, i) => {
    const blended = Number(paper[i]) + (colour[i] - paper[i]) * opacity(level);
    return weight * ((blended / 255 + 0.055) / 1.055) ** 2.4;
  });
  const luminance = sum(luminances);
  if (luminance > 0.179) return "#000";
  return luminance > 0.15 ? "#fff" : "";
}

export function legendElement({ title, hues, ticks, ends, stripes = [] }) {
  const negative = hues.length === 2 ? `rgb(var(--${hues[0]})), ` : "";
  const gradients = (stripes.length > 0 ? stripes : hues.slice(-1)).map((hue) => {
    const stops = `${negative}rgb(var(--${hue}) / 0), rgb(var(--${hue}))`;
    return el("span", { style: `background:linear-gradient(90deg, ${stops})` });
  });
  const ramp = el("span", { class: "ramp" }, ...gradients);
  const numbers = el("span", { class: "ticks" }, ...ticks.map((tick) => el("span", {}, tick)));
  const scale = el("span", { class: "scale" }, ramp, numbers);
  const [low, high] = ends.map((words) => words && el("bdi", { class: "end" }, words));
  return el("div", { class: "legend" }, el("span", {}, title), low, scale, high);
}

/**
 * Draw a shading as cells. `edges` are the x positions of the columns' boundaries. With `drawn`, a
 * list that is kept from call to call, only the cells that have changed are drawn again.
 */
export function drawCells(context, root, { levels, values, legend }, edges, height, drawn) {
  const paint = painter(root, legend.hues);
  const ink = `rgb(${rgbChannels(root, "ink")})`;
  for (const [row, levelsOfRow] of levels.entries()) {
    for (const [column, level] of levelsOfRow.entries()) {
      const value = values[row][column];
      const isAnnotated = Math.abs(level) >= MIN_ANNOTATED_LEVEL;
      const width = edges[column + 1] - edges[column];
      const box = { x: edges[column], y: row * height, width, height };
      if (drawn) {
        const index = row * levelsOfRow.length + column;
        const content = isAnnotated ? `${level} ${cellNumber(value)}` : level;
        if (drawn[index] === content) continue;
        drawn[index] = content;
        clearCell(context, box);
      }
      fillCell(context, box, level !== 0 && paint(level));
      if (!isAnnotated) continue;
      const hue = legend.hues.at(level < 0 ? 0 : -1);
      writeInCell(context, box, value, inkOn(root, hue, level) || ink);
    }
  }
}

/** Clear whole pixels of the device, since a part of one would keep a trace of its last colour. */
function clearCell(context, { x, y, width, height }) {
  const ratio = context.getTransform().a;
  const snap = (position) => Math.round(position * ratio) / ratio;
  const [left, top] = [snap(x), snap(y)];
  context.clearRect(left, top, snap(x + width) - left, snap(y + height) - top);
}

/** Draw levels with a pixel for each, row after row. The style sheet stretches the canvas. */
export function drawPixels(canvas, root, levels, hue, width) {
  const height = levels.length / width;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const image = new ImageData(width, height);
  const [red, green, blue] = rgbChannels(root, hue).split(" ").map(Number);
  for (let i = 0; i < levels.length; i++) {
    image.data.set([red, green, blue, 255 * opacity(levels[i])], 4 * i);
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}

function fillCell(context, { x, y, width, height }, colour) {
  const side = Math.min(width, height);
  const gap = side > 14 ? 1 : Math.min(0.5, side / 8);
  const inner = [x + gap, y + gap, width - 2 * gap, height - 2 * gap];
  for (const fill of colour ? [EMPTY_CELL, colour] : [EMPTY_CELL]) {
    context.fillStyle = fill;
    if (side <= 14) {
      context.fillRect(...inner); // much quicker, and its corners are too small to see
    } else {
      context.beginPath();
      context.roundRect(...inner, 3);
      context.fill();
    }
  }
}

/** Write the value if it fits. A negative one is also underlined, for where it does not. */
function writeInCell(context, { x, y, width, height }, value, ink) {
  const digits = cellNumber(value);
  context.fillStyle = ink;
  if (value < 0 && height >= 8) context.fillRect(x + 2, y + height - 3, width - 4, 1.5);
  // A little narrowing keeps the sign and the digits together.
  if (height < 18 || context.measureText(digits).width > 1.15 * (width - 4)) return;
  context.fillText(digits, x + width / 2, y + height / 2 + 0.5, width - 4);
}
