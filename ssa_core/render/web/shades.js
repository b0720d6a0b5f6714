// Drawing the shades and legends that shading.py has chosen.
import { el } from "./dom.js";

/** JSON.parse's reviver in all but name: base64 arrays become rows of typed arrays. */
export function decoded(value) {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return typeof value[0] === "object" ? value.map(decoded) : value;
  if (!value.dtype) return Object.fromEntries(Object.entries(value).map(([k, v]) => [k, decoded(v)]));
  const text = atob(value.data);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const flat = new (value.dtype === "int8" ? Int8Array : Float32Array)(bytes.buffer);
  const [rows, columns] = value.shape;
  return Array.from({ length: rows }, (_, row) => flat.subarray(row * columns, (row + 1) * columns));
}

/** A function from a level to a CSS colour, in the theme of `root`. */
export function painter(root, hues) {
  const style = getComputedStyle(root);
  const [low, high] = [hues[0], hues.at(-1)].map((hue) => style.getPropertyValue(`--${hue}`));
  const colours = Array.from({ length: 2 * LEVELS + 1 }, (_, index) => {
    const level = index - LEVELS;
    return `rgb(${level < 0 ? low : high} / ${Math.abs(level) / LEVELS})`;
  });
  return (level) => colours[level + LEVELS];
}

export function legendOf({ title, hues, ticks, ends }) {
  const [low, high] = [hues[0], hues.at(-1)].map((hue) => `rgb(var(--${hue})`);
  const stops = hues.length === 2 ? `${low}), ${low} / 0), ${high})` : `${high} / 0), ${high})`;
  const bar = el("span", { class: "ramp", style: `background:linear-gradient(90deg, ${stops})` });
  const numbers = el("span", { class: "ticks" }, ...ticks.map((tick) => el("span", {}, tick)));
  const end = (words) => words && el("bdi", { class: "end" }, words);
  const scale = el("span", { class: "scale" }, bar, numbers);
  return el("div", { class: "legend" }, el("span", {}, title), end(ends[0]), scale, end(ends[1]));
}

/** One cell of a matrix. Its number is written where there is room, and failing that a minus. */
export function drawCell(context, [x, y, width, height], colour, level, value, ink) {
  const gap = Math.min(width, height) > 14 ? 1 : 0.5;
  context.beginPath();
  context.roundRect(x + gap, y + gap, width - 2 * gap, height - 2 * gap, 3 * gap);
  for (context.fillStyle of ["rgb(128 134 150 / 0.07)", colour]) context.fill();
  if (Math.abs(level) < LEVELS / 6 || height < 12) return;
  const digits = value.toFixed(Math.abs(value) < 10 ? 2 : 0).replace("0.", ".").replace("1.00", "1").replace("-", "−");
  const fits = height >= 18 && Math.abs(value) >= 0.005 && context.measureText(digits).width + 5 <= width;
  context.fillStyle = ink;
  context.fillText(fits ? digits : level < 0 ? "−" : "", x + width / 2, y + height / 2 + 0.5);
}
