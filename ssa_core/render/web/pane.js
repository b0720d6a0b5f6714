// The view of one attention: the coloured text, the prediction, the hops' rows and AAᵀ.
import { clamp, classNames, deepEqual, el, range, smallPrint } from "./dom.js";
import { explained } from "./glossary.js";
import { GramMatrix } from "./gram-matrix.js";
import { hasColours, hopHues, rowsLegend } from "./hop-colours.js";
import { arrange, morph, morphChildren, morphIfChanged, setAttributes } from "./morph.js";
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
import { answersElement, StatView } from "./stats-view.js";
import { queryClasses, ShadedText, textSizeClass } from "./text.js";

const NARROW = 540; // pixels: below this, AAᵀ goes under the rows
const MAX_SUBSTITUTIONS = 3;
const SHARED_LEVEL = LEVELS / 8; // a word that two hops both shade this much is boxed

export class PaneView {
  node = el("section");
  lead = el("div", { class: "lead" });
  title = el("h2");
  prediction = new StatView("prediction");
  overlap = new StatView("overlap");
  penalty = new StatView("penalty");
  readout = el("p", { class: "reading" });
  textLegend = el("div");
  matrices = el("div");
  rowsLegend = el("div");
  captions = el("div", { class: "captions" });
  profile = el("p", { class: "hop-profile", hidden: "" });
  rowsFooter = el("div", { class: "rows-foot" }, this.captions, this.profile);
  gramFooter = el("div", { class: "side-foot" });
  secondary = el("div", { class: "secondary" });

  constructor(root) {
    this.text = new ShadedText(root);
    this.rows = new HopRows(root);
    this.gram = new GramMatrix(root);
    const under = el("div", { class: "under-text" }, this.readout, this.textLegend);
    this.card = el("div", { class: "card" }, this.text.node, under);
  }

  /** Take another attention or layout. Call `show` afterwards. */
  update(data, layout, handlers) {
    Object.assign(this, { data, layout, handlers, shadedBy: null });
    this.map = data.maps[layout.map] ?? data.maps.attention;
    this.r = this.map.hops.values.length;
    this.isLong = textSizeClass(data.tokens.length) === "small";
    this.isStacked = layout.width < NARROW;

    morphIfChanged(this.title, data.name, () => el("h2", {}, el("bdi", {}, data.name)));
    this.text.update(data, layout, handlers, this.textHeight());
    arrange(this.lead, this.title, this.shows("stats") && this.updatePrediction(), this.card);
    this.updateMatrices();
    const className = classNames("pane", !this.isStacked && "wide");
    setAttributes(this.node, { class: className, "aria-label": data.name });
    // The notes come last, so that nothing jumps when one appears during typing.
    const notes = data.notes.map((note) => el("p", { class: "note" }, note));
    arrange(this.node, this.lead, this.matrices, ...notes);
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

  /** If the model has several targets, their answers replace the single prediction. */
  updatePrediction() {
    const { stats, answers } = this.data;
    if (answers.length === 0) return stats.length > 2 && this.prediction.update(stats[0]);
    this.answers = morph(this.answers, answersElement(answers, this.handlers.answer));
    return this.answers;
  }

  /** Update the hops' rows with AAᵀ beside or under them, and the figures that come second. */
  updateMatrices() {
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
    this.rows.update({ ...spec, ...sizes }, this.handlers);
    this.updateCaptions();
    const className = classNames("matrices", (isStacked || !hasGram) && "stacked");
    setAttributes(this.matrices, { class: className, style: `--side:${sideWidth}px` });
    const gramParts = hasGram ? [this.gram.node, this.gramFooter, this.secondary] : [];
    arrange(this.matrices, this.rows.node, this.rowsFooter, ...gramParts);
    if (!hasGram) return;

    this.gram.update(data, { ...sizes, cell: gramCell }, this.handlers);
    const [overlap, penalty] = data.stats.slice(-2);
    const hasStats = this.shows("stats");
    arrange(this.gramFooter, hasStats && this.overlap.update(overlap), this.gram.caption);
    arrange(this.secondary, hasStats && this.penalty.update(penalty), this.gram.controls);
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

  updateCaptions() {
    const { data, map, layout } = this;
    const isEvidence = map !== data.maps.attention;
    const onPushes = !isEvidence && data.push_axis?.meaning;
    const words = [map.meaning, onPushes].filter(Boolean).join(" ");
    const buildMeaning = () => smallPrint(...explained(words));
    const hasMeaning = !layout.paired || isEvidence;
    this.meaning = hasMeaning && morphIfChanged(this.meaning, words, buildMeaning);
    const onUnknown =
      data.unknown.length > 0 &&
      smallPrint(el("span", { class: "unknown" }, "dotted"), ": unknown to this model");
    const { substitutions } = data;
    const listed = substitutions.slice(0, MAX_SUBSTITUTIONS).map((phrase) => el("bdi", {}, phrase));
    if (substitutions.length > MAX_SUBSTITUTIONS) listed.push("and more: point at a dashed word");
    const onSubstitutions = listed.map((phrase) => smallPrint(phrase));
    arrange(this.captions, this.rowsLegend, this.meaning, onUnknown, ...onSubstitutions);
  }

  show({ hops, pinned, tokens, square, isOnGram }) {
    const hues = hopHues(this.data, hops);
    if (!deepEqual(hops, this.shadedBy)) this.shadeText(hops, hues);
    this.text.mark(tokens);
    this.rows.show({ hops, pinned, tokens, hues });
    // Under the rows of a narrow pane, it would push AAᵀ from under the pointer.
    const described = isOnGram && this.isStacked ? pinned : hops;
    this.showProfile(described.length === 1 ? described[0] : null);
    const onPin = pinned.length > 0 && deepEqual(pinned, hops) && el("small", {}, " · pinned");
    morphChildren(this.readout, [...this.describe(hops, tokens, square), onPin]);
    // Last, since setting a canvas's font has the browser bring all styles up to date.
    if (this.shows("square")) this.gram.show(square, hops, hues);
  }

  showProfile(hop) {
    const sentences = this.data.roles[hop]?.profile ?? [];
    this.profile.toggleAttribute("hidden", sentences.length === 0);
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
    const { legend } = this.colours;
    const buildLegend = () => el("div", { class: "text-legend" }, legendElement(legend));
    morphIfChanged(this.textLegend, legend, buildLegend);
    const hasOneLegend = layout.map === "attention" && hasColours(data);
    const ofRows = layout.map === "evidence" ? this.map.hops.legend : rowsLegend(data, hues);
    morphChildren(this.rowsLegend, [!hasOneLegend && legendElement(ofRows)]);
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
