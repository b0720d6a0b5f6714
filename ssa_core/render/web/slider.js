// One slider of a replay, under a chart of the frames along it.
import { button, el, meaning } from "./dom.js";
import { morph } from "./morph.js";

const percent = (share) => `${Math.round(100 * share)}%`;
export const MEASURES = [
  {
    key: "accuracy",
    name: "accuracy",
    hue: "teal",
    dash: "none",
    format: percent,
    meaning: "The share of answers that are right",
  },
  {
    key: "overlap",
    name: "overlap",
    hue: "violet",
    dash: "0.45em 0.35em",
    format: (value) => value.toFixed(2),
    meaning: "0 if the hops read different words, 1 if they are copies",
  },
  {
    key: "edge",
    name: "edges",
    hue: "orange",
    dash: "0.01em 0.32em",
    format: percent,
    meaning: "How often the worst hop peaks on the first or last token",
  },
];

/** How to draw the metrics that a frame has. `label` is the one that `probability` is of. */
export function measuresOf(metrics, label) {
  const meaning = "The probability of the label that the last model predicts";
  const probability = { ...MEASURES[0], key: "probability", name: label, meaning };
  return [probability, ...MEASURES].filter(({ key }) => key in metrics);
}

export class Slider {
  /** `move` is told a position, and whether it is being dragged. `source` is that of the figures. */
  constructor(axis, { measures, source, move, play }) {
    Object.assign(this, { axis, measures, source });
    this.input = el("input", {
      type: "range",
      min: 0,
      max: axis.values.length - 1,
      "aria-label": axis.title,
      oninput: () => move(Number(this.input.value), true),
    });
    this.play = play && button({ class: "play", onclick: play });
    this.chart = svg("svg", { class: "chart", role: "img" });
    this.ticks = axis.labels.map((label, position) =>
      el("bdi", { title: label, onclick: () => move(position) }, label),
    );
    const title = el("p", { class: "title" }, el("bdi", {}, axis.title));
    const ticks = el("div", { class: "stops", "aria-hidden": "true" }, ...this.ticks);
    const look = { class: "slider", style: `--stops:${axis.values.length}` };
    this.node = el("div", look, title, this.play, this.chart, this.input, ticks);
  }

  /** `frames` are those along it, with the other sliders where they stand. */
  show(position, frames, isPlaying) {
    const { axis, input } = this;
    input.value = position;
    input.setAttribute("aria-valuetext", axis.labels[position]);
    this.play?.classList.toggle("playing", isPlaying);
    this.play?.setAttribute("aria-label", `${isPlaying ? "Pause" : "Play"}: ${axis.title}`);
    for (const [at, tick] of this.ticks.entries()) tick.classList.toggle("now", at === position);
    this.draw(position, frames);
  }

  /** All measures run from 0 to 1. */
  draw(position, frames) {
    const x = (at) => `${(100 * (at + 0.5)) / frames.length}%`;
    const y = (value) => `${92 - 84 * value}%`;
    const rule = (value) =>
      svg("line", {
        class: "rule",
        x1: x(0),
        x2: x(frames.length - 1),
        y1: y(value),
        y2: y(value),
      });
    const bound = (value) => svg("text", { x: x(0), y: y(value), dx: "-0.8em" }, String(value));
    const now = svg("line", {
      class: "now",
      x1: x(position),
      x2: x(position),
      y1: "0",
      y2: "100%",
    });
    const marks = this.measures.flatMap((measure) => {
      const ys = frames.map((frame) => y(frame[measure.key]));
      const style = `--hue:var(--${measure.hue});stroke-dasharray:${measure.dash}`;
      const lines = ys
        .slice(1)
        .map((y2, at) => svg("line", { style, x1: x(at), y1: ys[at], x2: x(at + 1), y2 }));
      return [...lines, svg("circle", { style, cx: x(position), cy: ys[position], r: "0.3em" })];
    });
    morph(this.chart, svg("svg", {}, rule(0), rule(1), bound(0), bound(1), now, ...marks));
    const series = this.measures.map(
      ({ key, name, format }) => `${name} ${frames.map((frame) => format(frame[key])).join(", ")}`,
    );
    this.chart.ariaLabel = `${this.source}, along ${this.axis.title}: ${series.join("; ")}`;
  }
}

/** What each line of a chart is, with its figure at the place that is shown. */
export class Key {
  constructor(measures, title) {
    this.measures = measures;
    this.figures = measures.map(() => el("b"));
    const rows = measures.map((measure, i) =>
      el("p", { title: measure.meaning }, swatch(measure), measure.name, this.figures[i]),
    );
    this.node = el("div", { class: "key" }, title && meaning(title), ...rows);
  }

  show(frame) {
    for (const [i, { key, format }] of this.measures.entries()) {
      this.figures[i].textContent = format(frame[key]);
    }
  }
}

/** A piece of a measure's line. */
function swatch({ hue, dash }) {
  const style = `--hue:var(--${hue});stroke-dasharray:${dash}`;
  const line = svg("line", { style, x1: "5%", x2: "95%", y1: "50%", y2: "50%" });
  return svg("svg", { class: "swatch", "aria-hidden": "true" }, line);
}

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
