// A row for each hop: its name, the text as it reads it, and how it pushes the answer.
// A text that is too long to repeat becomes a strip, with the hop's top words beside it.
import { button, classNames, el, fitItems, sum, textWidth } from "./dom.js";
import { explained } from "./glossary.js";
import { badge } from "./hop-colours.js";
import { arrange, morph, morphChildren, morphIfChanged, resize, setAttributes } from "./morph.js";
import { gapBefore, layOutRows } from "./rows-layout.js";
import { formatNumber } from "./rules.js";
import { painter, shadeStyle } from "./shades.js";
import { drawStrip, tokenInStrip } from "./strip.js";
import { TokenSpans } from "./token-spans.js";

export class HopRows {
  node = el("div");
  rows = [];

  constructor(root) {
    this.root = root;
  }

  /**
   * `spec` has the `shading`, the tokens' `labels` and `gaps`, and the room: `width`, `rowHeight`
   * and `maxHeight`. Rows that are hops also have `noun`, `top`, `roles`, `pushAxis` and
   * `annotations`, and can be chosen. Call `show` afterwards.
   */
  update(spec, handlers) {
    this.spec = { annotations: [], ...spec, ...layOutRows(spec) };
    const { isStacked, isStrip, lines, nameWidth, afterWidth, fontSize, stripWidth } = this.spec;
    const sizes = { row: spec.rowHeight, names: nameWidth, after: afterWidth };
    const style = Object.entries({ ...sizes, font: fontSize, strip: stripWidth })
      .map(([name, pixels]) => `--${name}:${pixels}px`)
      .join(";");
    setAttributes(this.node, { style });
    this.classes = ["rows", isStacked && "stacked", isStrip && "strips", lines > 1 && "wrapped"];
    resize(this.rows, spec.shading.values.length, (index) => new Row(this.root, index));
    for (const row of this.rows) row.update(this.spec, handlers);
    if (spec.top) this.updateHeading();
    arrange(this.node, this.heading, ...this.rows.map((row) => row.node));
  }

  updateHeading() {
    const { noun, roles, hasFavourites, pushAxis, annotations, queryLabel } = this.spec;
    const hasWords = roles.some((role) => role.words.length > 0);
    const title = hasWords ? `${noun} and favourite words` : noun;
    const ofEvidence = annotations.length > 0 ? "the evidence in " : "";
    const content = {
      overNames: hasFavourites ? title : "",
      overText: queryLabel
        ? `${ofEvidence}what “${queryLabel}” attends to`
        : "what it reads in this text",
      stripLength: this.spec.isStrip ? this.spec.labels.length : 0,
      pushEnds: annotations.length === 0 && pushAxis?.ends,
    };
    this.heading = morphIfChanged(this.heading, content, () => headingElement(content));
  }

  get buttons() {
    return [...this.node.querySelectorAll(".name button")];
  }

  /** Mark the chosen `hops` and `tokens`, and draw each row in its one of `hues`. */
  show({ hops, pinned = [], tokens, hues = [] }) {
    const className = classNames(...this.classes, tokens.length > 0 && "shows-weights");
    setAttributes(this.node, { class: className });
    for (const [index, row] of this.rows.entries()) {
      const [isChosen, isPinned] = [hops.includes(index), pinned.includes(index)];
      row.show({ isChosen, isPinned, tokens, hue: hues[index] });
    }
  }
}

function headingElement({ overNames, overText, stripLength, pushEnds }) {
  const middle = stripLength
    ? [...explained("token 1"), el("span", {}, stripLength.toLocaleString("en"))]
    : [overText];
  const [left, right] = pushEnds ? pushEnds.map((label) => el("bdi", {}, label)) : [];
  const overPushes = pushEnds ? ["← for ", left, " · for ", right, " →"] : [];
  return el(
    "div",
    { class: "heading" },
    el("span", {}, ...explained(overNames)),
    el("span", { class: "over-text" }, ...middle),
    el("span", { class: "push-ends" }, ...overPushes),
  );
}

class Row {
  node = el("div");
  name = el("div");
  spans = new TokenSpans(el("div", { class: "row-text", dir: "auto" }));
  canvas = el("canvas", { role: "img" });
  strip = el("div", { class: "strip" });
  bar = el("span");
  weight = el("span", { class: "weight" });
  after = el("div", { class: "after" });

  constructor(root, index) {
    Object.assign(this, { root, index });
    this.hopListeners = {
      onpointerenter: () => this.handlers.hover({ hops: [index] }),
      onpointerleave: () => this.handlers.hover({}),
      onclick: () => this.handlers.pin({ hops: [index] }),
    };
    this.push = el("span", { class: "push", role: "img", ...this.hopListeners }, this.bar);
    this.listenToTokens();
  }

  listenToTokens() {
    const { spans, canvas, index } = this;
    const selection = (token) => (this.spec.top ? { hops: [index], token } : { token });
    spans.node.onpointerover = (event) => this.handlers.hover(selection(spans.tokenAt(event)));
    spans.node.onpointerleave = () => this.handlers.hover({});
    spans.node.onclick = (event) =>
      this.handlers.pin(this.spec.top ? { hops: [index] } : { token: spans.tokenAt(event) });
    const selectionAt = ({ offsetX }) =>
      selection(tokenInStrip(offsetX, this.values, this.spec.stripWidth));
    canvas.onpointermove = (event) => this.handlers.hover(selectionAt(event));
    canvas.onpointerleave = () => this.handlers.hover({});
    canvas.onclick = (event) => this.handlers.reveal(selectionAt(event));
  }

  get values() {
    return this.spec.shading.values[this.index];
  }

  update(spec, handlers) {
    Object.assign(this, { spec, handlers, isPainted: false });
    if (spec.isStrip) this.updateStrip();
    else this.updateText();
    const hasPush = spec.annotations.length === 0 && spec.pushAxis;
    if (hasPush) this.updatePush();
    arrange(this.after, hasPush && this.push, this.weight);
    arrange(this.node, this.name, spec.isStrip ? this.strip : this.spans.node, this.after);
  }

  updateText() {
    const { labels, gaps, classes } = this.spec;
    this.spans.setTokens(labels.length, (token) => ({
      gap: gapBefore(gaps, token),
      text: labels[token],
      className: classes?.get(token),
    }));
  }

  updateStrip() {
    const { shading, top } = this.spec;
    setAttributes(this.canvas, { "aria-label": `${shading.legend.title} of each token` });
    this.topWords = morph(this.topWords, top && this.buildTopWords());
    arrange(this.strip, this.canvas, this.topWords);
  }

  /** List the top word, truncated if need be, and the next ones if they fit. */
  buildTopWords() {
    const { em, rowHeight, top, labels, fontFamily, topWidth } = this.spec;
    const size = Math.min(em, 0.9 * rowHeight);
    const pairs = top[this.index].map((token) => [labels[token], formatNumber(this.values[token])]);
    const widthOf = ([word, weight]) => size * (textWidth(word + weight, fontFamily) + 1);
    const { items } = fitItems(pairs, topWidth - size, widthOf);
    const nodes = items.flatMap(([word, weight]) => [el("bdi", {}, word), el("small", {}, weight)]);
    return el("span", { class: "top-words", ...this.hopListeners }, ...nodes);
  }

  /** A bar runs from the middle towards the end whose label the hop supports. */
  updatePush() {
    const { roles, pushAxis } = this.spec;
    const length = roles[this.index].push * (pushAxis.answer_side ? 1 : -1);
    const style = `left:${50 + 50 * Math.min(0, length)}%;width:${50 * Math.abs(length)}%`;
    setAttributes(this.bar, { style });
    setAttributes(this.push, { "aria-label": `pushes to ${pushAxis.ends[length < 0 ? 0 : 1]}` });
  }

  show({ isChosen, isPinned, tokens, hue }) {
    const { spec } = this;
    setAttributes(this.node, { class: classNames("hop-row", isChosen && "chosen") });
    if (spec.top) this.showName(hue, isPinned);
    if (!this.isPainted || hue !== this.hue) this.paint(hue);
    if (spec.isStrip) {
      const n = spec.labels.length;
      const mark = `--from:${tokens[0] / n};--share:${tokens.length / n}`;
      setAttributes(this.strip, { style: tokens.length > 0 ? mark : "" });
    } else {
      this.spans.mark(tokens);
    }
    const weight = sum(tokens.map((token) => this.values[token]));
    const text = tokens.length > 0 ? formatPrecise(weight) : spec.annotations[this.index];
    morphChildren(this.weight, [text]);
  }

  showName(hue, isPinned) {
    const { noun, roles, hasFavourites, isStacked, rowHeight, em } = this.spec;
    const { name = "", words = [], note = "" } = roles[this.index] ?? {};
    const isLow = !isStacked && rowHeight < 1.9 * em;
    const content = { noun, name, words, note, hue, isPinned, hasFavourites, isLow };
    morphIfChanged(this.name, content, () => this.buildName(content));
  }

  buildName({ noun, name, words, note, hue, isPinned, hasFavourites, isLow }) {
    const attributes = { "aria-label": `${noun} ${this.index + 1}`, "aria-pressed": isPinned };
    const favourites = words.map((word) => el("bdi", {}, word));
    const line = el(
      "div",
      { class: classNames("name-line", name && "named") },
      button(attributes, !hasFavourites && noun, badge(this.index, hue)),
      name && el("b", {}, el("bdi", {}, name)),
      words.length > 0 && el("span", { class: "favourite-words" }, ...favourites),
    );
    const idleNote = note && el("span", { class: "idle-note", title: note }, note);
    const className = classNames("name", isLow && "low");
    return el("div", { class: className, ...this.hopListeners }, line, idleNote);
  }

  /** A signed value takes the hue of its sign, and a weight that of its hop. */
  paint(hue) {
    Object.assign(this, { hue, isPainted: true });
    const { shading, isStrip, isStacked, rowHeight, em, stripWidth } = this.spec;
    const levels = shading.levels[this.index];
    const hues = shading.legend.hues.length === 2 ? shading.legend.hues : [hue];
    if (isStrip) {
      const height = Math.min(rowHeight, (isStacked ? 1.4 : 2) * em) - 2;
      drawStrip(this.canvas, levels, painter(this.root, hues), stripWidth, height);
    } else {
      const hueOf = (level) => hues.at(level < 0 ? 0 : -1);
      this.spans.restyle((token) => shadeStyle(this.root, hueOf(levels[token]), levels[token]));
    }
  }
}

/** Format the weight of a highlighted word, with one digit more than elsewhere. */
function formatPrecise(value) {
  const size = Math.abs(value);
  if (size < 0.0005) return "≈ 0";
  return value.toFixed(size < 1 ? 3 : 2).replace("-", "−");
}
