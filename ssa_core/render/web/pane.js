// The view of one attention: the coloured text, the prediction, the hops' rows and AAᵀ.
import { clamp, deepEqual, el, range, smallPrint } from "./dom.js";
import { explained } from "./glossary.js";
import { GramMatrix } from "./gram-matrix.js";
import { hasColours, hopHues, rowsLegend } from "./hop-colours.js";
import { relink } from "./morph.js";
import {
  describeColours,
  describePair,
  describeWeights,
  describeWord,
  rowTitle,
} from "./readout.js";
import { HopRows } from "./rows.js";
import { LEVELS } from "./rules.js";
import { legendElement } from "./shades.js";
import { predictionElement, statElement } from "./stats-view.js";
import { queryClasses, ShadedText, textSizeClass } from "./text.js";

const NARROW = 540; // pixels: below this, AAᵀ goes under the rows
const MAX_SUBSTITUTIONS = 3;
const SHARED_LEVEL = LEVELS / 8; // a word that two hops both shade this much is boxed

export class PaneView {
  constructor(root, data, layout, handlers) {
    Object.assign(this, { root, data, layout, handlers });
    this.map = data.maps[layout.map] ?? data.maps.attention;
    this.r = this.map.hops.values.length;
    this.isLong = textSizeClass(data.tokens.length) === "small";
    this.isStacked = layout.width < NARROW;

    const title = el("h2", {}, el("bdi", {}, data.name));
    const prediction = this.shows("stats") && predictionElement(data, handlers.answer);
    const lead = el("div", { class: "lead" }, title, prediction, this.buildTextCard());
    const notes = data.notes.map((note) => el("p", { class: "note" }, note));
    const attributes = { class: this.isStacked ? "pane" : "pane wide", "aria-label": data.name };
    // The notes come last, so that nothing jumps when one appears during typing.
    this.node = el("section", attributes, lead, this.buildMatrices(), ...notes);
  }

  /** Finish drawing, once `morph` has put the nodes in the page. */
  mount(reused) {
    relink(this, reused);
    for (const part of [this.text, this.rows, this.gram]) part?.mount(reused);
  }

  unmount() {
    this.text.unmount();
  }

  reveal(token) {
    this.text.scrollTo(token);
  }

  get buttons() {
    return this.rows.buttons;
  }

  shows(part) {
    return this.layout.parts?.includes(part) ?? true;
  }

  buildTextCard() {
    const { compact } = this.layout;
    this.text = new ShadedText(this.root, this.data, this.layout, this.handlers);
    const { node } = this.text;
    if (this.isLong) node.style.maxHeight = `${this.textHeight()}px`;
    node.classList.toggle("compact", Boolean(compact));
    this.readout = el("p", { class: "reading" });
    this.textLegend = el("div", { class: "text-legend" });
    const under = el("div", { class: "under-text" }, this.readout, this.textLegend);
    return el("div", { class: "card" }, node, under);
  }

  /** Build the hops' rows with AAᵀ beside or under them, and then the figures that come second. */
  buildMatrices() {
    const { data, isStacked, r } = this;
    const { width, em, fontFamily, paired } = this.layout;
    const hasGram = this.shows("square");
    const { rowHeight, maxHeight } = this.rowHeights();
    const gramRoom = isStacked ? width : width * (paired && r > 5 ? 0.3 : 0.25);
    const gramCell = Math.min(Math.max(rowHeight, 24 / r), (gramRoom - 1.5 * em) / r);
    const sideWidth = Math.max(r * gramCell + 1.5 * em, (paired ? 8.5 : 14) * em);
    const spec = {
      shading: this.map.hops,
      labels: data.labels,
      gaps: data.gaps,
      noun: data.row,
      queryLabel: data.query_label,
      classes: queryClasses(data),
      top: this.map.top,
      annotations: this.map.hop_totals,
      roles: data.roles,
      pushAxis: data.push_axis,
      width: isStacked || !hasGram ? width : width - sideWidth - (paired ? 1 : 2) * em,
    };
    const sizes = { em, fontFamily, rowHeight, maxHeight };
    this.rows = new HopRows(this.root, { ...spec, ...sizes }, this.handlers);
    const className = isStacked || !hasGram ? "matrices stacked" : "matrices";
    const attributes = { class: className, style: `--side:${sideWidth}px` };
    const node = el("div", attributes, this.rows.node, this.buildRowsFooter());
    if (!hasGram) return node;

    this.gram = new GramMatrix(this.root, data, { ...sizes, cell: gramCell }, this.handlers);
    const [overlap, penalty] = data.stats.slice(-2);
    const hasStats = this.shows("stats");
    const underGram = [hasStats && statElement(overlap, "overlap"), this.gram.caption];
    const secondary = [hasStats && statElement(penalty, "penalty"), this.gram.controls];
    node.append(this.gram.node, el("div", { class: "side-foot" }, ...underGram));
    node.append(el("div", { class: "secondary" }, ...secondary));
    return node;
  }

  /** A long text shares the budget with the rows, and scrolls. */
  textHeight() {
    const { paired, budget, em } = this.layout;
    return this.isLong ? clamp(0.55 * budget, 4.8 * em, (paired ? 16 : 20) * em) : 0;
  }

  /** The height of a row of one line, and the most that all rows may take if their text wraps. */
  rowHeights() {
    const { r } = this;
    const { paired, budget, em, classes } = this.layout;
    const isPresented = classes?.includes("large");
    const room = budget - this.textHeight() - 1.5 * em; // less the heading
    const tallest = (paired && !isPresented ? 2.7 : 3.6) * em;
    const usual = isPresented ? room : Math.min(room, (paired ? 15 : 18) * em);
    const shortest = clamp(150 / r, isPresented ? 10 : 14, 20);
    const rowHeight = Math.floor(clamp(usual / r, shortest, tallest));
    return { rowHeight, maxHeight: Math.min(room, (this.isStacked ? 36 : 25) * em) };
  }

  buildRowsFooter() {
    const { data, map, layout } = this;
    const isEvidence = map !== data.maps.attention;
    this.rowsLegend = el("div");
    const captions = el("div", { class: "captions" }, this.rowsLegend);
    if (!layout.paired || isEvidence) {
      const meanings = [map.meaning, !isEvidence && data.push_axis?.meaning].filter(Boolean);
      captions.append(smallPrint(...explained(meanings.join(" "))));
    }
    if (data.unknown.length > 0) {
      const sample = el("span", { class: "unknown" }, "dotted");
      captions.append(smallPrint(sample, ": unknown to this model"));
    }
    const { substitutions } = data;
    const listed = substitutions.slice(0, MAX_SUBSTITUTIONS).map((phrase) => el("bdi", {}, phrase));
    if (substitutions.length > MAX_SUBSTITUTIONS) listed.push("and more: point at a dashed word");
    captions.append(...listed.map((words) => smallPrint(words)));
    this.profile = el("p", { class: "hop-profile", hidden: "" });
    return el("div", { class: "rows-foot" }, captions, this.profile);
  }

  show({ hops, pinned, tokens, square, isOnGram }) {
    const hues = hopHues(this.data, hops);
    if (!deepEqual(hops, this.shadedBy)) this.shadeText(hops, hues);
    this.text.mark(tokens);
    this.rows.show({ hops, pinned, tokens, hues });
    this.gram?.show(square, hops, hues);
    // Under the rows of a narrow pane, it would push AAᵀ from under the pointer.
    const described = isOnGram && this.isStacked ? pinned : hops;
    this.showProfile(described.length === 1 ? described[0] : null);
    this.readout.replaceChildren(...this.describe(hops, tokens, square));
    if (pinned.length > 0 && deepEqual(pinned, hops)) {
      this.readout.append(el("small", {}, " · pinned"));
    }
  }

  showProfile(hop) {
    const sentences = this.data.roles[hop]?.profile ?? [];
    this.profile.hidden = sentences.length === 0;
    if (this.profile.hidden) return;
    const title = el("b", {}, `${rowTitle(this.data)} ${hop + 1}. `);
    this.profile.replaceChildren(title, sentences.join(" "));
  }

  shadeText(hops, hues) {
    const { data, layout } = this;
    this.shadedBy = hops;
    const { levels } = data.maps.attention.hops;
    const isShared = (token) => hops.every((hop) => levels[hop][token] >= SHARED_LEVEL);
    this.boxed = hops.length === 2 ? range(data.tokens.length).filter(isShared) : [];
    this.colours = this.text.shade(hops, new Set(this.boxed));
    this.textLegend.replaceChildren(legendElement(this.colours.legend));
    if (layout.map === "attention" && hasColours(data)) return; // one legend serves both
    const legend = layout.map === "evidence" ? this.map.hops.legend : rowsLegend(data, hues);
    this.rowsLegend.replaceChildren(legendElement(legend));
  }

  describe(hops, tokens, gramMode) {
    const { data, map, layout } = this;
    if (hops.length === 2) return describePair(data, hops, gramMode, this.boxed.length > 0);
    if (hops.length === 1 || layout.map !== "attention" || !hasColours(data)) {
      return describeWeights(data, map, hops[0], tokens);
    }
    return tokens.length > 0
      ? describeWord(data, tokens[0])
      : describeColours(data, this.colours.numbers, layout.paired);
  }
}
