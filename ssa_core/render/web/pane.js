// One checkpoint's result: its figures, the running text, the hops and AAᵀ.
import { clamp, el, number } from "./dom.js";
import { Rows } from "./rows.js";
import { legendOf } from "./shades.js";
import { Square } from "./square.js";
import { RunningText } from "./text.js";

export class Pane {
  constructor(root, data, { map, width, paired }, on) {
    const em = parseFloat(getComputedStyle(root).fontSize);
    this.data = data;
    this.map = data.maps[map];
    this.r = this.map.hops.values.length;
    const stacked = width < 38 * em;
    const rowHeight = Math.round(clamp(((paired ? 13.8 : 17.2) * em) / this.r, 0.86 * em, 2.4 * em));
    const size = Math.min(this.r * rowHeight, stacked ? width : width * 0.34);
    const sideWidth = stacked ? width : Math.max(size, 13.7 * em);
    const names = this.map.hops.values.map((_, hop) => `hop ${hop + 1}`);
    const rows = { shading: this.map.hops, labels: data.labels, names, top: this.map.top, rowHeight };

    this.text = new RunningText(root, data, on);
    this.rows = new Rows(root, { ...rows, asides: this.map.asides, width: stacked ? width : width - sideWidth - em }, on);
    this.square = new Square(root, data.squares, size, on);
    this.reading = el("p", { class: "reading" });
    this.textLegend = el("div", { class: "text-legend" });
    const unknown = data.unknown.length > 0 && el("p", { class: "meaning" }, el("span", { class: "unknown" }, "dotted"), ": unknown to this checkpoint");
    this.node = el(
      "section",
      { class: "pane", "aria-label": data.name },
      paired && el("h2", {}, el("bdi", {}, data.name)),
      el("div", { class: "stats" }, ...data.stats.map(statOf)),
      el(
        "div",
        { class: "card" },
        this.text.node,
        el("div", { class: "under-text" }, this.reading, this.textLegend),
      ),
      ...data.notes.map((note) => el("p", { class: "note" }, note)),
      el(
        "div",
        { class: stacked ? "matrices stacked" : "matrices", style: `--side:${sideWidth}px` },
        this.rows.node,
        el("div", { class: "rows-foot" }, legendOf(this.map.hops.legend), this.map.meaning && el("p", { class: "meaning" }, this.map.meaning), unknown),
        this.square.node,
        el("div", { class: "side-foot" }, this.square.modes, this.square.foot),
      ),
    );
  }

  show({ hops, pinned, tokens, square }) {
    if (String(hops) !== this.shadedBy) this.shadeText(hops);
    this.text.mark(tokens);
    this.rows.show(hops, tokens, pinned);
    this.square.show(square, hops);
    this.reading.replaceChildren(...this.describe(hops, tokens, square));
    if (pinned.length && String(pinned) === String(hops)) this.reading.append(el("small", {}, " · pinned"));
  }

  shadeText(hops) {
    this.shadedBy = String(hops);
    if (hops.length === 2) {
      const { levels, legend } = this.data.maps.attention.hops;
      this.text.shadePair(levels[hops[0]], levels[hops[1]]);
      const legends = ["blue", "orange"].map((hue, i) => legendOf({ ...legend, title: `hop ${hops[i] + 1}`, hues: [hue] }));
      return this.textLegend.replaceChildren(...legends);
    }
    const { levels, legend } = hops.length ? this.map.hops : this.map.together;
    this.text.shade(levels[hops[0] ?? 0], legend.hues);
    this.textLegend.replaceChildren(legendOf(legend));
  }

  /** What the shading is, in words and numbers. */
  describe(hops, tokens, square) {
    const { labels, squares } = this.data;
    const word = (i) => el("bdi", { class: "word" }, labels[i]);
    if (hops.length === 2) {
      const { values, legend } = squares[square];
      return [el("b", {}, `Hops ${hops[0] + 1} and ${hops[1] + 1}`), `: ${legend.title} ${number(values[hops[0]][hops[1]])}. Words they share are boxed.`];
    }
    const row = hops.length ? this.map.hops.values[hops[0]] : this.map.together.values[0];
    const who = el("b", {}, hops.length ? `Hop ${hops[0] + 1}` : this.r > 1 ? `All ${this.r} hops` : "The one hop");
    const listed = tokens.length ? tokens : hops.length ? this.map.top[hops[0]] : this.map.leading;
    const unknown = (i) => (this.data.unknown.includes(i) ? " (unknown)" : "");
    return [who, ...listed.flatMap((i, k) => [k ? ", " : ": ", word(i), ` ${number(row[i])}${unknown(i)}`])];
  }
}

function statOf({ name, value, detail, meaning, parts }) {
  return el(
    "div",
    { class: "stat", title: `${detail} ${meaning}`.trim() },
    el("span", { class: "name" }, name),
    el("span", { class: "figure" }, el("bdi", { class: "value" }, value), " ", el("bdi", { class: "detail" }, detail)),
    el("span", { class: "meter" }, ...parts.map((part) => el("span", { style: `width:${100 * part}%` }))),
    el("span", { class: "meaning" }, meaning),
  );
}
