// One slider of a replay, under a chart of the frames along it.
import { button, el, smallPrint, svg } from "./dom.js";
import { explained } from "./glossary.js";
import { morphChildren } from "./morph.js";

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

/** List the line styles of a frame's metrics. `label` is the class that `probability` refers to. */
export function metricStyles(metrics, label) {
  const meaning = "The probability of the label that the last model predicts";
  const probability = { ...MEASURES[0], key: "probability", name: label, meaning };
  return [probability, ...MEASURES].filter(({ key }) => key in metrics);
}

export class Slider {
  /** `move` is called with a position and whether it is a drag. `source` titles the metrics. */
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
    const title = el("p", { class: "title" }, el("bdi", {}, ...explained(axis.title)));
    const ticks = el("div", { class: "stops", "aria-hidden": "true" }, ...this.ticks);
    const attributes = { class: "slider", style: `--stops:${axis.values.length}` };
    this.node = el("div", attributes, title, this.play, this.chart, this.input, ticks);
  }

  /** `frames` has the metrics at each of its positions, with the other sliders held fixed. */
  show(position, frames, isPlaying) {
    const { axis, input } = this;
    input.value = position;
    input.setAttribute("aria-valuetext", axis.labels[position]);
    this.play?.classList.toggle("playing", isPlaying);
    this.play?.setAttribute("aria-label", `${isPlaying ? "Pause" : "Play"}: ${axis.title}`);
    for (const [at, tick] of this.ticks.entries()) tick.classList.toggle("now", at === position);
    this.draw(position, frames);
  }

  /** Draw the chart. Every metric runs from 0 to 1. */
  draw(position, frames) {
    const x = (at) => `${(100 * (at + 0.5)) / frames.length}%`;
    const y = (value) => `${92 - 84 * value}%`;
    const line = (attributes, x1, y1, x2, y2) => svg("line", { ...attributes, x1, y1, x2, y2 });
    const last = frames.length - 1;
    const gridLine = (value) => line({ class: "rule" }, x(0), y(value), x(last), y(value));
    const axisLabel = (value) => svg("text", { x: x(0), y: y(value), dx: "-0.8em" }, String(value));
    const cursor = line({ class: "now" }, x(position), "0", x(position), "100%");
    const marks = this.measures.flatMap((measure) => {
      const ys = frames.map((frame) => y(frame[measure.key]));
      const style = `--hue:var(--${measure.hue});stroke-dasharray:${measure.dash}`;
      const lines = ys.slice(1).map((next, at) => line({ style }, x(at), ys[at], x(at + 1), next));
      return [...lines, svg("circle", { style, cx: x(position), cy: ys[position], r: "0.3em" })];
    });
    const axes = [gridLine(0), gridLine(1), axisLabel(0), axisLabel(1)];
    morphChildren(this.chart, [...axes, cursor, ...marks]);
    const series = this.measures.map(
      ({ key, name, format }) => `${name} ${frames.map((frame) => format(frame[key])).join(", ")}`,
    );
    this.chart.ariaLabel = `${this.source}, along ${this.axis.title}: ${series.join("; ")}`;
  }
}

/** A chart's legend, with each metric's value in the current frame. */
export class ChartLegend {
  constructor(measures, title) {
    this.measures = measures;
    this.valueNodes = measures.map(() => el("b"));
    const rows = measures.map((measure, i) =>
      el(
        "p",
        { title: measure.meaning },
        swatch(measure),
        el("span", {}, ...explained(measure.name)),
        this.valueNodes[i],
      ),
    );
    this.node = el("div", { class: "key" }, title && smallPrint(...explained(title)), ...rows);
  }

  show(frame) {
    for (const [i, { key, format }] of this.measures.entries()) {
      this.valueNodes[i].textContent = format(frame[key]);
    }
  }
}

function swatch({ hue, dash }) {
  const style = `--hue:var(--${hue});stroke-dasharray:${dash}`;
  const line = svg("line", { style, x1: "5%", x2: "95%", y1: "50%", y2: "50%" });
  return svg("svg", { class: "swatch", "aria-hidden": "true" }, line);
}
