// One checkpoint's result: its figures, the running text, the hops and AAᵀ.
import { clamp, el, number } from "./dom.js";
import { Rows } from "./rows.js";
import { legendOf } from "./shades.js";
import { Square } from "./square.js";
import { RunningText } from "./text.js";

export class Pane {
  constructor(root, data, { map, width, paired, parts, squeeze }, on) {
    const em = parseFloat(getComputedStyle(root).fontSize);
    this.data = data;
    this.map = data.maps[map];
    this.r = this.map.hops.values.length;
    const shows = (part) => !parts || parts.includes(part);
    const stacked = width < 480 || !shows("square");
    const long = data.tokens.length > 30; // then the text gives up most of the squeeze
    const tallest = Math.max((paired ? 13.8 : 17.2) * em, 12 * this.r);
    const rowHeight = Math.floor(clamp((tallest - squeeze * (long ? 0.4 : 1)) / this.r, Math.max(10, Math.min(17, 136 / this.r)), (this.r > 1 ? 2.4 : 4) * em));
    const size = Math.min(this.r * rowHeight, stacked ? width : width * 0.34);
    const sideWidth = stacked ? width : Math.max(size, 192);
    const names = this.map.hops.values.map((_, hop) => `hop ${hop + 1}`);
    const rows = { shading: this.map.hops, labels: data.labels, names, top: this.map.top, rowHeight };

    this.text = new RunningText(root, data, on);
    this.rows = new Rows(root, { ...rows, asides: this.map.asides, width: stacked ? width : width - sideWidth - em }, on);
    this.square = new Square(root, data.squares, size, on);
    if (!long && squeeze > 7 * em) this.text.node.classList.replace("large", "medium");
    if (long && squeeze) this.text.node.style.maxHeight = `max(3.4em, ${paired ? 14 : 17.5}rem - ${0.6 * squeeze}px)`;
    this.reading = el("p", { class: "reading" });
    this.textLegend = el("div", { class: "text-legend" });
    const unknown = data.unknown.length > 0 && el("p", { class: "meaning" }, el("span", { class: "unknown" }, "dotted"), ": unknown to this checkpoint");
    this.node = el(
      "section",
      { class: width < 480 ? "pane" : "pane wide", "aria-label": data.name },
      el("h2", {}, el("bdi", {}, data.name)),
      shows("stats") && el("div", { class: "stats" }, ...data.stats.map(statOf)),
      el(
        "div",
        { class: "card" },
        this.text.node,
        el("div", { class: "under-text" }, this.reading, this.textLegend),
      ),
      el(
        "div",
        { class: stacked ? "matrices stacked" : "matrices", style: `--side:${sideWidth}px` },
        this.rows.node,
        el("div", { class: "rows-foot" }, legendOf(this.map.hops.legend), (!paired || map !== "attention") && el("p", { class: "meaning" }, this.map.meaning), unknown),
        shows("square") && this.square.node,
        shows("square") && el("div", { class: "side-foot" }, this.square.modes, this.square.foot),
      ),
      // Last, so that nothing jumps when one comes or goes in the course of typing.
      ...data.notes.map((note) => el("p", { class: "note" }, note)),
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
    return [who, ...listed.flatMap((i, k) => [k ? "\u2002" : ": ", word(i), ` ${number(row[i])}${unknown(i)}`])];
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
