// One attention: its figures, the running text, the hops and AAᵀ.
import { button, clamp, el, emOf, meaning, range, same } from "./dom.js";
import { morph, relink } from "./morph.js";
import { Rows } from "./rows.js";
import { number } from "./rules.js";
import { legendOf } from "./shades.js";
import { Square } from "./square.js";
import { isShared, RunningText, sizeFor } from "./text.js";

const NARROW = 480; // pixels: below this, AAᵀ goes under the rows
const MOST_READINGS = 3;
const IDLE = " A faded one barely matters here.";

export class Pane {
  constructor(root, data, layout, on) {
    Object.assign(this, { root, data, layout, on });
    this.map = data.maps[layout.map];
    this.r = this.map.hops.values.length;
    this.Row = data.row[0].toUpperCase() + data.row.slice(1);
    this.em = emOf(root);
    this.isLong = sizeFor(data.tokens.length) !== "large";

    const card = this.card(root, on);
    const matrices = this.matrices(root, on);
    this.figures = this.shows("stats") && this.stats(on);
    const notes = data.notes.map((note) => el("p", { class: "note" }, note));
    const title = el("h2", {}, el("bdi", {}, data.name));
    const look = { class: layout.width < NARROW ? "pane" : "pane wide", "aria-label": data.name };
    // The notes come last, so that nothing jumps when one comes or goes in the course of typing.
    this.node = el("section", look, title, this.figures, card, matrices, ...notes);
  }

  /** Once `morph` has brought it into the page. */
  enter(kept) {
    for (const part of [this, this.square]) relink(part, kept);
    this.text.enter(kept);
    this.rows.enter(kept);
    this.square.paint();
  }

  canShow({ tokens, unknown, read_as: readAs, notes, maps }) {
    const own = this.data;
    const sameText = tokens === own.tokens && same([unknown, readAs], [own.unknown, own.read_as]);
    return sameText && same(notes, own.notes) && maps.attention.hops.values.length === this.r;
  }

  /** Other weights for the same tokens, of which `canShow` approves. */
  refill(data) {
    this.data = data;
    this.map = data.maps[this.layout.map];
    this.rows.refill(this.map, data.roles);
    this.square.refill(data.squares);
    if (this.figures) morph(this.figures, this.stats(this.on));
    this.node.ariaLabel = data.name;
    this.node.querySelector("h2 bdi").textContent = data.name;
    this.shadedBy = null;
  }

  shows(part) {
    return this.layout.parts?.includes(part) ?? true;
  }

  /** Where there are several answers, they take the prediction's place. */
  stats(on) {
    const stats = this.data.stats.map(statOf);
    const answers = this.data.answers.map((answer) => answerOf(answer, on.answer));
    const group = { class: "answers", role: "group", "aria-label": "Answers" };
    if (answers.length > 0) stats[0] = el("div", group, ...answers);
    return el("div", { class: "stats" }, ...stats);
  }

  /** The running text, and under it what its shades mean. */
  card(root, on) {
    const { squeeze, paired, compact } = this.layout;
    this.text = new RunningText(root, this.data, on);
    const { node } = this.text;
    if (this.isLong && squeeze > 0) {
      node.style.maxHeight = `max(3.4em, ${paired ? 14 : 17.5}rem - ${0.6 * squeeze}px)`;
    } else if (compact) {
      node.classList.replace("large", "medium");
    }
    this.reading = el("p", { class: "reading" });
    this.textLegend = el("div", { class: "text-legend" });
    const under = el("div", { class: "under-text" }, this.reading, this.textLegend);
    return el("div", { class: "card" }, node, under);
  }

  /** The hops' rows, and AAᵀ beside or under them. */
  matrices(root, on) {
    const { width } = this.layout;
    const stacked = width < NARROW || !this.shows("square");
    const rowHeight = this.rowHeight();
    const squareSize = Math.min(this.r * rowHeight, stacked ? width : width * 0.34);
    const sideWidth = stacked ? width : Math.max(squareSize, 192, 11.2 * this.em);
    const rows = {
      shading: this.map.hops,
      labels: this.data.labels,
      names: range(this.r).map((hop) => `${this.data.row} ${hop + 1}`),
      top: this.map.top,
      asides: this.map.asides,
      roles: this.data.roles,
      width: stacked ? width : width - sideWidth - this.em,
      rowHeight,
      steady: this.layout.steady,
    };
    this.rows = new Rows(root, rows, on);
    this.square = new Square(root, this.data, squareSize, on);

    const look = {
      class: stacked ? "matrices stacked" : "matrices",
      style: `--side:${sideWidth}px;--names:${this.rows.nameWidth}px`,
    };
    const node = el("div", look, this.rows.node, this.rowsFoot());
    if (this.shows("square")) {
      const foot = el("div", { class: "side-foot" }, this.square.modes, this.square.foot);
      node.append(this.square.node, foot);
    }
    return node;
  }

  rowHeight() {
    const { r, em } = this;
    const { paired, squeeze } = this.layout;
    const givenUp = this.isLong ? 0.4 * squeeze : squeeze; // a long text gives up the rest
    const lowest = clamp(136 / r, 10, 17);
    const roomy = paired ? 2.5 : 3.1;
    const highest = (r > 1 ? roomy : 4) * em;
    const allRows = Math.min(Math.max((paired ? 13.8 : 17.2) * em, 12 * r), r * highest);
    return Math.floor(clamp((allRows - givenUp) / r, lowest, highest));
  }

  rowsFoot() {
    const foot = el("div", { class: "rows-foot" }, legendOf(this.map.hops.legend));
    if (!this.layout.paired || this.layout.map !== "attention") {
      foot.append(meaning(this.map.meaning, this.data.roles.some((role) => role.idle) && IDLE));
    }
    if (this.data.unknown.length > 0) {
      const sample = el("span", { class: "unknown" }, "dotted");
      foot.append(meaning(sample, ": unknown to this checkpoint"));
    }
    const { readings } = this.data;
    const listed = readings.slice(0, MOST_READINGS).map((reading) => el("bdi", {}, reading));
    if (readings.length > MOST_READINGS) listed.push("and more: point at a dashed word");
    foot.append(...listed.map((words) => meaning(words)));
    this.profile = el("p", { class: "hop-profile", hidden: "" });
    foot.append(this.profile);
    return foot;
  }

  show({ hops, pinned, tokens, square }) {
    if (!same(hops, this.shadedBy)) this.shadeText(hops);
    this.text.mark(tokens);
    this.rows.show(hops, tokens, pinned);
    this.square.show(square, hops);
    this.showProfile(hops.length === 1 ? hops[0] : null);
    const words = hops.length === 2 ? this.describePair(hops, square) : this.describe(hops, tokens);
    this.reading.replaceChildren(...words);
    if (pinned.length > 0 && same(pinned, hops)) this.reading.append(el("small", {}, " · pinned"));
  }

  showProfile(hop) {
    const sentences = this.data.roles[hop]?.profile ?? [];
    this.profile.hidden = sentences.length === 0;
    if (this.profile.hidden) return;
    this.profile.replaceChildren(el("b", {}, `${this.Row} ${hop + 1}. `), sentences.join(" "));
  }

  shadeText(hops) {
    this.shadedBy = hops;
    if (hops.length === 2) {
      const { levels, legend } = this.data.maps.attention.hops;
      const legendFor = (hop, hue) =>
        legendOf({ ...legend, title: `${this.data.row} ${hop + 1}`, hues: [hue] });
      this.text.shadePair(levels[hops[0]], levels[hops[1]]);
      this.textLegend.replaceChildren(legendFor(hops[0], "blue"), legendFor(hops[1], "orange"));
      return;
    }
    const { levels, legend } = hops.length === 1 ? this.map.hops : this.map.together;
    this.text.shade(levels[hops[0] ?? 0], legend.hues);
    this.textLegend.replaceChildren(legendOf(legend));
  }

  describePair([first, second], square) {
    const { values, legend } = this.data.squares[square];
    const who = el("b", {}, `${this.Row}s ${first + 1} and ${second + 1}`);
    const { levels } = this.data.maps.attention.hops;
    const share = levels[first].some((level, token) => isShared(level, levels[second][token]));
    const boxes = share ? "Words they share are boxed." : "No word has much weight in both.";
    return [who, `: ${legend.title} ${number(values[first][second])}. ${boxes}`];
  }

  /** One hop or all of them, with the weights of the tokens pointed at, or else of the top ones. */
  describe([hop], tokens) {
    const { map, r } = this;
    const all = hop === undefined;
    const weights = all ? map.together.values[0] : map.hops.values[hop];
    const top = all ? map.leading : map.top[hop];
    const together = r > 1 ? `All ${r} ${this.data.row}s` : `The one ${this.data.row}`;
    const parts = [el("b", {}, all ? together : `${this.Row} ${hop + 1}`)];
    for (const token of tokens.length > 0 ? tokens : top) {
      const separator = parts.length === 1 ? ": " : "\u2002";
      const word = el("bdi", { class: "word" }, this.data.labels[token]);
      parts.push(separator, word, ` ${number(weights[token])}${this.howRead(token)}`);
    }
    return parts;
  }

  howRead(token) {
    const { unknown, read_as: readAs } = this.data;
    if (unknown.includes(token)) return " (unknown)";
    return readAs[token] ? ` (read as ${readAs[token]})` : "";
  }
}

function statOf(stat) {
  const name = el("span", { class: "name" }, stat.name);
  const value = el("bdi", { class: "value" }, stat.value);
  const detail = el("bdi", { class: "detail" }, stat.detail);
  const figure = el("span", { class: "figure" }, value, " ", detail);
  const bars = stat.parts.map((part) => el("span", { style: `width:${100 * part}%` }));
  const meter = el("span", { class: "meter" }, ...bars);
  const explanation = el("span", { class: "meaning" }, stat.meaning);
  const title = `${stat.detail} ${stat.meaning}`.trim();
  return el("div", { class: "stat", title }, name, figure, meter, explanation);
}

/** A button, where there is a server to show that answer's evidence. */
function answerOf({ target, name, label, likelihood, probability, chosen }, choose) {
  const value = el("bdi", { class: "value" }, label);
  const figure = el("span", { class: "figure" }, value, " ", el("small", {}, `(${likelihood})`));
  const meter = el(
    "span",
    { class: "meter" },
    el("span", { style: `width:${100 * probability}%` }),
  );
  const parts = [el("bdi", { class: "name" }, name), figure, meter];
  if (!choose) return el("div", { class: "answer", "aria-current": chosen }, ...parts);
  const title = "Show the evidence for this answer";
  const onclick = () => choose(target);
  return button({ class: "answer", "aria-pressed": chosen, title, onclick }, ...parts);
}
