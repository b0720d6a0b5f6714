// The map of all heads: a small picture of each, the ranking by one link, and the head that is open.
import { button, clamp, el, range, smallPrint } from "./dom.js";
import { headGrid, headName, shadedCell } from "./head-grid.js";
import { HeadPattern, pixelSquare } from "./head-pattern.js";
import { rowIndex, without } from "./heads-pane.js";
import { formatNumber } from "./rules.js";
import { legendElement } from "./shades.js";
import { DIVERGING_HUES, shade } from "./token-maps.js";

const RANKED = 5;
const SIDE_BY_SIDE = 860; // pixels
const PATTERN_WIDTHS = [400, 620];
const AROUND_PATTERN = 40; // for its title and its legend
const HOW_TO_READ = [
  "Each small picture is one head. A row is one token, and its colour falls on the tokens that it attends to.",
  "A diagonal line is a head that reads a token's neighbour, or the token itself. An upright stripe is one that rests on a single token.",
];
const ESTIMATE =
  "How far each head pushes the answer, estimated from the gradient. On about one text in four " +
  "that is far from what switching the head off does.";

export class HeadsMap {
  /** `chosen` has the layer and query, and any open `head` and pinned `word`. */
  constructor(root, spec, handlers) {
    Object.assign(this, { root, handlers }, spec);
    this.ranking = this.rankByLink();
    const isBeside = root.clientWidth >= SIDE_BY_SIDE;
    const fitting = clamp(this.room - AROUND_PATTERN, ...PATTERN_WIDTHS);
    const width = Math.min(fitting, isBeside ? 0.42 * root.clientWidth : root.clientWidth);
    const all = el("div", { class: "all-heads" }, this.buildLinkFinder(), ...this.buildGrid());
    const style = isBeside ? `grid-template-columns:minmax(0, 1fr) ${width}px` : "";
    this.node = el("div", { class: "heads-map", style }, all, this.buildOpenHead(width));
  }

  /** Follow the word that is pointed at in the running text. */
  point([word]) {
    this.pattern?.mark({ word });
  }

  /** The heads in which the query gives the pinned word most weight, special tokens and all. */
  rankByLink() {
    const { data } = this;
    const { query, word } = this.chosen;
    if (word === null) return [];
    const links = range(data.layers * data.heads).map((index) => {
      const [layer, head] = [Math.floor(index / data.heads), index % data.heads];
      return { layer, head, weight: data.rows[rowIndex(data, layer, head, query)][word] };
    });
    const strongest = links.sort((first, second) => second.weight - first.weight);
    return strongest.slice(0, RANKED).filter(({ weight }) => weight > 0);
  }

  buildLinkFinder() {
    const { labels } = this.base;
    const { query, word } = this.chosen;
    const list = (name, field, chosen, ...first) => {
      const options = labels.map((label, token) => el("option", { value: token }, label));
      const onchange = ({ target: { value } }) =>
        this.handlers.link({ [field]: value ? Number(value) : null });
      const select = el("select", { "aria-label": name, onchange }, ...first, ...options);
      return Object.assign(select, { value: chosen ?? "" });
    };
    const from = list("From", "query", query);
    from.disabled = !this.handlers.canAsk;
    const to = list("To", "word", word, el("option", { value: "" }, "choose a word"));
    const question = el("p", {}, el("b", {}, "Which heads link"), from, "→", to);
    const ranked = this.ranking.map(({ layer, head, weight }, place) => {
      const properties = { "aria-pressed": this.isOpen(layer, head) };
      properties.onclick = () => this.handlers.open(layer, head);
      const figure = el("b", {}, formatNumber(weight));
      return button(properties, rankBadge(place), `${headName(layer, head)} `, figure);
    });
    if (!this.chosen.special && ranked.length > 0) ranked.push(smallPrint("before rescaling"));
    if (word !== null && ranked.length === 0) {
      const isLater = this.data.is_causal && word > query;
      ranked.push(smallPrint(isLater ? "None: a decoder sees only earlier tokens." : "None."));
    }
    const ranking = el(
      "div",
      { class: "ranking", role: "group", "aria-label": "Ranking" },
      ...ranked,
    );
    return el("div", { class: "link-finder" }, question, ranking);
  }

  isOpen(layer, head) {
    return layer === this.chosen.layer && head === this.chosen.head;
  }

  buildGrid() {
    const { root, data, thumbnails } = this;
    const importance = this.showsEvidence && this.importance();
    const cellAt = (layer, head) => {
      const picture = () => pixelSquare(root, thumbnails[layer * data.heads + head], "blue");
      const cell = importance
        ? shadedCell(root, importance, layer, head)
        : { content: [picture()] };
      const place = this.ranking.findIndex((link) => link.layer === layer && link.head === head);
      if (place >= 0) cell.content.push(rankBadge(place));
      return { ...cell, isPressed: this.isOpen(layer, head) };
    };
    const [{ legend }] = shade([[[1]]], "weight", ["blue"], { sqrtScale: true });
    const grid = headGrid(data, cellAt, this.handlers.open);
    if (!importance) return [grid, legendElement(legend)];
    return [smallPrint(ESTIMATE), grid, legendElement(importance.legend)];
  }

  importance() {
    const { head_evidence: effects, answer_side: side, evidence_labels: ends } = this.data;
    const signed = effects.map((row) => row.map((effect) => (side ? effect : -effect)));
    const [shading] = shade([signed], "estimated push", DIVERGING_HUES);
    return { ...shading, legend: { ...shading.legend, ends } };
  }

  buildOpenHead(width) {
    const { root, data, chosen, handlers } = this;
    const { layer, head } = chosen;
    if (head === null) {
      const lines = [
        ...(this.showsEvidence ? [] : HOW_TO_READ),
        "Choose a head to open its pattern.",
      ];
      return el("div", { class: "open-head empty" }, ...lines.map((line) => el("p", {}, line)));
    }
    const title = el("h3", {}, headName(layer, head));
    if (!this.hasPattern) {
      const small = pixelSquare(root, this.thumbnails[layer * data.heads + head], "blue");
      const note = !handlers.isComing && smallPrint("This page has only a small picture of it.");
      return el("div", { class: "open-head" }, title, small, note);
    }
    const first = rowIndex(data, layer, head, 0);
    const whole = data.pattern ?? data.rows.slice(first, first + data.queries.length);
    const weights = chosen.special ? whole : whole.map((row) => without(row, data.special));
    const spec = { weights, labels: this.base.labels, width, ...chosen };
    this.pattern = new HeadPattern(root, spec, handlers);
    return el("div", { class: "open-head" }, title, this.pattern.node);
  }
}

function rankBadge(place) {
  return el("span", { class: "rank", "data-rank": place + 1 });
}
