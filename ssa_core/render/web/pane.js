// The view of one attention: its statistics, the shaded text, the hops' rows and AAᵀ.
import { button, clamp, deepEqual, el, fontSize, range, smallPrint } from "./dom.js";
import { GramMatrix } from "./gram-matrix.js";
import { morph, relink } from "./morph.js";
import { HopRows } from "./rows.js";
import { formatNumber } from "./rules.js";
import { legendElement } from "./shades.js";
import { isShared, ShadedText, textSizeClass } from "./text.js";

const NARROW = 480; // pixels: below this, AAᵀ goes under the rows
const MAX_SUBSTITUTIONS = 3;
const IDLE_NOTE = " A faded one barely matters here.";

export class PaneView {
  constructor(root, data, layout, handlers) {
    Object.assign(this, { root, data, layout, handlers });
    this.map = data.maps[layout.map];
    this.r = this.map.hops.values.length;
    this.rowTitle = data.row[0].toUpperCase() + data.row.slice(1);
    this.em = fontSize(root);
    this.isLong = textSizeClass(data.tokens.length) !== "large";

    const textCard = this.buildTextCard();
    const matrices = this.buildMatrices();
    this.statsNode = this.shows("stats") && this.buildStats();
    const notes = data.notes.map((note) => el("p", { class: "note" }, note));
    const title = el("h2", {}, el("bdi", {}, data.name));
    const className = layout.width < NARROW ? "pane" : "pane wide";
    const attributes = { class: className, "aria-label": data.name };
    // The notes come last, so that nothing jumps when one appears during typing.
    this.node = el("section", attributes, title, this.statsNode, textCard, matrices, ...notes);
  }

  /** Finish drawing, once `morph` has put the nodes in the page. */
  mount(reused) {
    for (const part of [this, this.gram]) relink(part, reused);
    this.text.mount(reused);
    this.rows.mount(reused);
    this.gram.paint();
  }

  canShow({ tokens, unknown, read_as: readAs, notes, maps }) {
    const { data, r } = this;
    const sameLookups = deepEqual(
      [unknown, readAs, notes],
      [data.unknown, data.read_as, data.notes],
    );
    return tokens === data.tokens && sameLookups && maps.attention.hops.values.length === r;
  }

  /** Show other weights for the same tokens. `canShow` must be true of `data`. */
  updateWeights(data) {
    this.data = data;
    this.map = data.maps[this.layout.map];
    this.rows.updateWeights(this.map, data.roles);
    this.gram.updateWeights(data.gram);
    if (this.statsNode) morph(this.statsNode, this.buildStats());
    this.node.ariaLabel = data.name;
    this.node.querySelector("h2 bdi").textContent = data.name;
    this.shadedBy = null;
  }

  shows(part) {
    return this.layout.parts?.includes(part) ?? true;
  }

  /** If the model has several targets, their answers replace the single prediction. */
  buildStats() {
    const stats = this.data.stats.map(statElement);
    const answers = this.data.answers.map((answer) => answerElement(answer, this.handlers.answer));
    const group = { class: "answers", role: "group", "aria-label": "Answers" };
    if (answers.length > 0) stats[0] = el("div", group, ...answers);
    return el("div", { class: "stats" }, ...stats);
  }

  buildTextCard() {
    const { heightCut, paired, compact } = this.layout;
    this.text = new ShadedText(this.root, this.data, this.handlers);
    const { node } = this.text;
    if (this.isLong && heightCut > 0) {
      node.style.maxHeight = `max(3.4em, ${paired ? 14 : 17.5}rem - ${0.6 * heightCut}px)`;
    } else if (compact) {
      node.classList.replace("large", "medium");
    }
    this.readout = el("p", { class: "reading" });
    this.textLegend = el("div", { class: "text-legend" });
    const under = el("div", { class: "under-text" }, this.readout, this.textLegend);
    return el("div", { class: "card" }, node, under);
  }

  /** Build the hops' rows, with AAᵀ beside or under them. */
  buildMatrices() {
    const { width } = this.layout;
    const stacked = width < NARROW || !this.shows("square");
    const rowHeight = this.rowHeight();
    const gramSize = Math.min(this.r * rowHeight, stacked ? width : width * 0.34);
    const sideWidth = stacked ? width : Math.max(gramSize, 192, 11.2 * this.em);
    const rows = {
      shading: this.map.hops,
      labels: this.data.labels,
      names: range(this.r).map((hop) => `${this.data.row} ${hop + 1}`),
      top: this.map.top,
      annotations: this.map.hop_totals,
      roles: this.data.roles,
      width: stacked ? width : width - sideWidth - this.em,
      rowHeight,
      fixedColumns: this.layout.fixedColumns,
    };
    this.rows = new HopRows(this.root, rows, this.handlers);
    this.gram = new GramMatrix(this.root, this.data, gramSize, this.handlers);

    const attributes = {
      class: stacked ? "matrices stacked" : "matrices",
      style: `--side:${sideWidth}px;--names:${this.rows.nameWidth}px`,
    };
    const node = el("div", attributes, this.rows.node, this.buildRowsFooter());
    if (this.shows("square")) {
      const footer = el("div", { class: "side-foot" }, this.gram.modes, this.gram.footer);
      node.append(this.gram.node, footer);
    }
    return node;
  }

  rowHeight() {
    const { r, em } = this;
    const { paired, heightCut } = this.layout;
    const lostHeight = this.isLong ? 0.4 * heightCut : heightCut; // a long text takes the rest
    const minHeight = clamp(136 / r, 10, 17);
    const maxEms = paired ? 2.5 : 3.1;
    const maxHeight = (r > 1 ? maxEms : 4) * em;
    const totalHeight = Math.min(Math.max((paired ? 13.8 : 17.2) * em, 12 * r), r * maxHeight);
    return Math.floor(clamp((totalHeight - lostHeight) / r, minHeight, maxHeight));
  }

  buildRowsFooter() {
    const footer = el("div", { class: "rows-foot" }, legendElement(this.map.hops.legend));
    if (!this.layout.paired || this.layout.map !== "attention") {
      const hasIdleHop = this.data.roles.some((role) => role.idle);
      footer.append(smallPrint(this.map.meaning, hasIdleHop && IDLE_NOTE));
    }
    if (this.data.unknown.length > 0) {
      const sample = el("span", { class: "unknown" }, "dotted");
      footer.append(smallPrint(sample, ": unknown to this checkpoint"));
    }
    const { substitutions } = this.data;
    const listed = substitutions.slice(0, MAX_SUBSTITUTIONS).map((phrase) => el("bdi", {}, phrase));
    if (substitutions.length > MAX_SUBSTITUTIONS) listed.push("and more: point at a dashed word");
    footer.append(...listed.map((words) => smallPrint(words)));
    this.profile = el("p", { class: "hop-profile", hidden: "" });
    footer.append(this.profile);
    return footer;
  }

  show({ hops, pinned, tokens, square }) {
    if (!deepEqual(hops, this.shadedBy)) this.shadeText(hops);
    this.text.mark(tokens);
    this.rows.show(hops, tokens, pinned);
    this.gram.show(square, hops);
    this.showProfile(hops.length === 1 ? hops[0] : null);
    const words = hops.length === 2 ? this.describePair(hops, square) : this.describe(hops, tokens);
    this.readout.replaceChildren(...words);
    if (pinned.length > 0 && deepEqual(pinned, hops))
      this.readout.append(el("small", {}, " · pinned"));
  }

  showProfile(hop) {
    const sentences = this.data.roles[hop]?.profile ?? [];
    this.profile.hidden = sentences.length === 0;
    if (this.profile.hidden) return;
    this.profile.replaceChildren(el("b", {}, `${this.rowTitle} ${hop + 1}. `), sentences.join(" "));
  }

  shadeText(hops) {
    this.shadedBy = hops;
    if (hops.length === 2) {
      const { levels, legend } = this.data.maps.attention.hops;
      const legendFor = (hop, hue) =>
        legendElement({ ...legend, title: `${this.data.row} ${hop + 1}`, hues: [hue] });
      this.text.shadePair(levels[hops[0]], levels[hops[1]]);
      this.textLegend.replaceChildren(legendFor(hops[0], "blue"), legendFor(hops[1], "orange"));
      return;
    }
    const { levels, legend } = hops.length === 1 ? this.map.hops : this.map.overall;
    this.text.shade(levels[hops[0] ?? 0], legend.hues);
    this.textLegend.replaceChildren(legendElement(legend));
  }

  describePair([first, second], square) {
    const { values, legend } = this.data.gram[square];
    const title = el("b", {}, `${this.rowTitle}s ${first + 1} and ${second + 1}`);
    const { levels } = this.data.maps.attention.hops;
    const overlaps = levels[first].some((level, token) => isShared(level, levels[second][token]));
    const boxes = overlaps ? "Words they share are boxed." : "No word has much weight in both.";
    return [title, `: ${legend.title} ${formatNumber(values[first][second])}. ${boxes}`];
  }

  /** Describe one hop or all, by the weights of the highlighted tokens or else the top ones. */
  describe([hop], tokens) {
    const { map, r } = this;
    const all = hop === undefined;
    const weights = all ? map.overall.values[0] : map.hops.values[hop];
    const top = all ? map.overall_top : map.top[hop];
    const allRowsTitle = r > 1 ? `All ${r} ${this.data.row}s` : `The one ${this.data.row}`;
    const parts = [el("b", {}, all ? allRowsTitle : `${this.rowTitle} ${hop + 1}`)];
    for (const token of tokens.length > 0 ? tokens : top) {
      const separator = parts.length === 1 ? ": " : "\u2002";
      const word = el("bdi", { class: "word" }, this.data.labels[token]);
      parts.push(separator, word, ` ${formatNumber(weights[token])}${this.lookupNote(token)}`);
    }
    return parts;
  }

  lookupNote(token) {
    const { unknown, read_as: readAs } = this.data;
    if (unknown.includes(token)) return " (unknown)";
    return readAs[token] ? ` (read as ${readAs[token]})` : "";
  }
}

function statElement(stat) {
  const name = el("span", { class: "name" }, stat.name);
  const value = el("bdi", { class: "value" }, stat.value);
  const detail = el("bdi", { class: "detail" }, stat.detail);
  const figure = el("span", { class: "figure" }, value, " ", detail);
  const bars = stat.segments.map((width) => el("span", { style: `width:${100 * width}%` }));
  const meter = el("span", { class: "meter" }, ...bars);
  const explanation = el("span", { class: "meaning" }, stat.meaning);
  const title = `${stat.detail} ${stat.meaning}`.trim();
  return el("div", { class: "stat", title }, name, figure, meter, explanation);
}

/** Draw one target's answer: as a button if `choose` is given, to show that answer's evidence. */
function answerElement({ target, name, label, percent, probability, chosen }, choose) {
  const value = el("bdi", { class: "value" }, label);
  const likelihood = el("small", {}, `(${percent})`);
  const figure = el("span", { class: "figure" }, value, " ", likelihood);
  const bar = el("span", { style: `width:${100 * probability}%` });
  const meter = el("span", { class: "meter" }, bar);
  const parts = [el("bdi", { class: "name" }, name), figure, meter];
  if (!choose) return el("div", { class: "answer", "aria-current": chosen }, ...parts);
  const title = "Show the evidence for this answer";
  const onclick = () => choose(target);
  return button({ class: "answer", "aria-pressed": chosen, title, onclick }, ...parts);
}
