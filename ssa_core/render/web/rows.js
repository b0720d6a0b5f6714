// A row for each hop: its name, the text as it reads it, and how it pushes the answer.
// A text that is too long to repeat becomes a strip, with the hop's top words beside it.
import { button, clamp, el, fitItems, range, sum, textWidth } from "./dom.js";
import { explained } from "./glossary.js";
import { badge, setBadgeHue } from "./hop-colours.js";
import { relink } from "./morph.js";
import { formatNumber } from "./rules.js";
import { painter, shadeStyle } from "./shades.js";
import { drawStrip, tokenInStrip } from "./strip.js";
import { TokenSpans } from "./token-spans.js";

const FONT = { smallest: 0.86, wrapped: 1, stacked: 1.15, largest: 1.5 }; // em, of a row's text
const WORD_PADDING = 0.1; // em, as in the style sheet
const LINE_HEIGHT = 1.35;
const MAX_LINES = 4;

export class HopRows {
  /**
   * `spec` has the `shading`, the tokens' `labels` and `gaps`, and the room: `width`, `rowHeight`
   * and `maxHeight`. Rows that are hops also have `noun`, `top`, `roles`, `pushAxis` and
   * `annotations`, and can be chosen.
   */
  constructor(root, spec, handlers) {
    Object.assign(this, { root, handlers, roles: [], annotations: [] }, spec);
    this.hues = [];
    this.marked = [];
    this.hasFavourites = this.roles.some((role) => role.words.length > 0);
    this.layOut();
    if (this.isStrip && this.hasFavourites) this.tryWithoutWords();
    this.rowNodes = range(this.shading.values.length).map((row) => this.buildRow(row));
    const sizes = { row: this.rowHeight, names: this.nameWidth, after: this.afterWidth };
    const style = Object.entries({ ...sizes, font: this.fontSize, strip: this.stripWidth })
      .map(([name, pixels]) => `--${name}:${pixels}px`)
      .join(";");
    const classes = [
      "rows",
      this.isStacked && "stacked",
      this.isStrip && "strips",
      this.lines > 1 && "wrapped",
    ].filter(Boolean);
    const attributes = { class: classes.join(" "), style };
    this.node = el("div", attributes, this.top && this.buildHeading(), ...this.rowNodes);
  }

  /**
   * Choose how a row is laid out. In order of preference: its text in one line, beside the name or
   * `stacked` under it; its text in several lines; or a strip.
   */
  layOut() {
    const { em, width, labels, rowHeight } = this;
    const r = this.shading.values.length;
    const hasWords = this.roles.some((role) => role.words.length > 0 || role.note);
    const bareName = this.top ? (this.hasFavourites ? 2.2 : 4.6) * em : 0;
    this.nameWidth = hasWords ? clamp(0.23 * width, 9.6 * em, 16 * em) : bareName;
    this.afterWidth = this.pushAxis ? clamp(0.13 * width, 3.5 * em, 9 * em) : 3.5 * em;
    const isNarrow = hasWords && width < 27 * em;
    const roomIf = (isStacked) => width - (isStacked ? 0 : this.nameWidth + this.afterWidth);

    const mayFit = labels.length * em < MAX_LINES * width;
    const text = mayFit ? labels.map((label, i) => this.gapBefore(i) + label).join("") : "";
    const ems = textWidth(text, this.fontFamily) + 2 * WORD_PADDING * labels.length;
    const fit = (isStacked) => {
      const room = roomIf(isStacked) - 4;
      const largest = Math.min((isStacked ? FONT.stacked : FONT.largest) * em, rowHeight / 1.2);
      const isOneLine = room / ems >= Math.min(largest, FONT.smallest * em);
      // Few sizes, since a new one has every row laid out and drawn again.
      const fitting = room / ems >= 16 ? 2 * Math.floor(room / ems / 2) : Math.floor(room / ems);
      const fontSize = isOneLine ? Math.min(largest, fitting) : FONT.wrapped * em;
      const lines = isOneLine ? 1 : Math.ceil((ems * fontSize) / (room - 3 * em));
      const height = lines * LINE_HEIGHT * fontSize + (isStacked ? 1.7 : 0.5) * em;
      const isTooTall = (isStacked || lines > 1) && r * height > this.maxHeight;
      return { isStacked, fontSize, lines, isStrip: !mayFit || lines > MAX_LINES || isTooTall };
    };
    const options = [!isNarrow && fit(false), hasWords && fit(true)].filter(Boolean);
    const [best] = options.filter(({ isStrip }) => !isStrip).sort((a, b) => a.lines - b.lines);
    Object.assign(this, best ?? { isStrip: true, isStacked: isNarrow && r <= 8, fontSize: em });
    if (isNarrow && !this.isStacked) this.nameWidth = 5.5 * em;
    this.topWidth = this.top ? clamp(0.4 * roomIf(this.isStacked), 5 * em, 20 * em) : 0;
    this.stripWidth = Math.floor(roomIf(this.isStacked) - this.topWidth);
  }

  /** A row's text is worth more than the hop's favourite words, which pointing still shows. */
  tryWithoutWords() {
    const { roles } = this;
    this.roles = roles.map((role) => ({ ...role, name: "", words: [] }));
    this.layOut();
    if (!this.isStrip) return;
    this.roles = roles;
    this.layOut();
  }

  gapBefore(token) {
    return token > 0 && this.gaps[token] ? " " : "";
  }

  buildHeading() {
    const { noun, pushAxis, labels, queryLabel } = this;
    const hasWords = this.roles.some((role) => role.words.length > 0);
    const before = this.hasFavourites
      ? explained(hasWords ? `${noun} and favourite words` : noun)
      : [];
    const ends = [...explained("token 1"), el("span", {}, labels.length.toLocaleString("en"))];
    const ofEvidence = this.annotations.length > 0 ? "the evidence in " : "";
    const reading = queryLabel
      ? `${ofEvidence}what “${queryLabel}” attends to`
      : "what it reads in this text";
    const middle = this.isStrip ? ends : [reading];
    const [left, right] = pushAxis?.ends.map((label) => el("bdi", {}, label)) ?? [];
    const after =
      pushAxis && this.annotations.length === 0
        ? [el("span", {}, "pushes to "), "← ", left, " · ", right, " →"]
        : [];
    return el(
      "div",
      { class: "heading" },
      el("span", {}, ...before),
      el("span", { class: "over-text" }, ...middle),
      el("span", { class: "push-ends" }, ...after),
    );
  }

  buildRow(row) {
    const reading = this.isStrip ? this.buildStrip(row) : this.buildText(row);
    const push = this.annotations.length === 0 && this.pushAxis && this.buildPush(row);
    const after = el("div", { class: "after" }, push, el("span", { class: "weight" }));
    return el(
      "div",
      { class: "hop-row" },
      this.top ? this.buildName(row) : el("div"),
      reading,
      after,
    );
  }

  buildName(row) {
    const { name = "", words = [], note = "" } = this.roles[row] ?? {};
    const label = `${this.noun} ${row + 1}`;
    const parts = this.hasFavourites ? [badge(row)] : [this.noun, badge(row)];
    const favourites = words.map((word) => el("bdi", {}, word));
    const line = el(
      "div",
      { class: name ? "name-line named" : "name-line" },
      button({ "aria-label": label }, ...parts),
      name && el("b", {}, el("bdi", {}, name)),
      words.length > 0 && el("span", { class: "favourite-words" }, ...favourites),
    );
    const hasRoom = this.isStacked || this.rowHeight >= 1.9 * this.em;
    const attributes = { class: hasRoom ? "name" : "name low", ...this.hopHandlers(row) };
    return el(
      "div",
      attributes,
      line,
      note && el("span", { class: "idle-note", title: note }, note),
    );
  }

  buildText(row) {
    const node = el("div", { class: "row-text", dir: "auto" });
    new TokenSpans(node, "row");
    const tokenAt = (event) => event.currentTarget.managed.tokenAt(event);
    node.onpointerover = (event) => this.handlers.hover(this.selection(row, tokenAt(event)));
    node.onpointerleave = () => this.handlers.hover({});
    node.onclick = (event) =>
      this.handlers.pin(this.top ? { hops: [row] } : { token: tokenAt(event) });
    return node;
  }

  buildStrip(row) {
    const label = `${this.shading.legend.title} of each token`;
    const canvas = el("canvas", { role: "img", "aria-label": label });
    const selectionAt = ({ offsetX }) =>
      this.selection(row, tokenInStrip(offsetX, this.shading.values[row], this.stripWidth));
    canvas.onpointermove = (event) => this.handlers.hover(selectionAt(event));
    canvas.onpointerleave = () => this.handlers.hover({});
    canvas.onclick = (event) => this.handlers.reveal(selectionAt(event));
    return el("div", { class: "strip" }, canvas, this.top && this.buildTopWords(row));
  }

  /** List a row's top word, truncated if need be, and the next ones if they fit. */
  buildTopWords(row) {
    const size = Math.min(this.em, 0.9 * this.rowHeight);
    const weights = this.shading.values[row];
    const pairs = this.top[row].map((token) => [this.labels[token], formatNumber(weights[token])]);
    const widthOf = ([word, weight]) => size * (textWidth(word + weight, this.fontFamily) + 1);
    const { items } = fitItems(pairs, this.topWidth - size, widthOf);
    const nodes = items.flatMap(([word, weight]) => [el("bdi", {}, word), el("small", {}, weight)]);
    return el("span", { class: "top-words", ...this.hopHandlers(row) }, ...nodes);
  }

  /** A bar from the middle, towards the end whose label the hop supports. */
  buildPush(row) {
    const length = this.roles[row].push * (this.pushAxis.answer_side ? 1 : -1);
    const style = `left:${50 + 50 * Math.min(0, length)}%;width:${50 * Math.abs(length)}%`;
    const label = `pushes to ${this.pushAxis.ends[length < 0 ? 0 : 1]}`;
    const attributes = {
      class: "push",
      role: "img",
      "aria-label": label,
      ...this.hopHandlers(row),
    };
    return el("span", attributes, el("span", { style }));
  }

  selection(row, token) {
    return this.top ? { hops: [row], token } : { token };
  }

  hopHandlers(row) {
    return {
      onpointerenter: () => this.handlers.hover({ hops: [row] }),
      onpointerleave: () => this.handlers.hover({}),
      onclick: () => this.handlers.pin({ hops: [row] }),
    };
  }

  get buttons() {
    return [...this.node.querySelectorAll(".name button")];
  }

  /** Finish drawing, once `morph` has put the nodes in the page. */
  mount(reused) {
    relink(this, reused);
    this.isMounted = true;
    const contentOf = (token) => ({
      gap: this.gapBefore(token),
      text: this.labels[token],
      className: this.classes?.get(token),
    });
    for (const [row, node] of this.rowNodes.entries()) {
      const spans = node.children[1].managed;
      spans?.setTokens(this.labels.length, contentOf);
      spans?.mark(this.marked);
      this.paint(row);
    }
  }

  show({ hops, pinned = [], tokens, hues = [] }) {
    const n = this.labels.length;
    this.node.classList.toggle("shows-weights", tokens.length > 0);
    for (const [row, node] of this.rowNodes.entries()) {
      const [name, reading, after] = node.children;
      if (hues[row] !== this.hues[row]) {
        this.hues[row] = hues[row];
        setBadgeHue(name.querySelector(".badge"), hues[row]);
        if (this.isMounted) this.paint(row);
      }
      node.classList.toggle("chosen", hops.includes(row));
      name.querySelector("button")?.setAttribute("aria-pressed", pinned.includes(row));
      if (this.isStrip) {
        const mark = `--from:${tokens[0] / n};--share:${tokens.length / n}`;
        reading.style.cssText = tokens.length > 0 ? mark : "";
      } else {
        reading.managed.mark(tokens);
      }
      const weight = sum(tokens.map((token) => this.shading.values[row][token]));
      const text = tokens.length > 0 ? formatPrecise(weight) : (this.annotations[row] ?? "");
      if (after.lastChild.textContent !== text) after.lastChild.textContent = text;
    }
    this.marked = tokens;
  }

  paint(row) {
    if (this.isStrip) return this.paintStrip(row);
    const [levels, hues] = [this.shading.levels[row], this.huesOf(row)];
    const styleOf = (token) =>
      shadeStyle(this.root, hues.at(levels[token] < 0 ? 0 : -1), levels[token]);
    this.rowNodes[row].children[1].managed.restyle(styleOf);
  }

  paintStrip(row) {
    const canvas = this.rowNodes[row].querySelector("canvas");
    const height = Math.min(this.rowHeight, (this.isStacked ? 1.4 : 2) * this.em) - 2;
    const paint = painter(this.root, this.huesOf(row));
    drawStrip(canvas, this.shading.levels[row], paint, this.stripWidth, height);
  }

  /** A signed value takes the hue of its sign, and a weight that of its hop. */
  huesOf(row) {
    const { hues } = this.shading.legend;
    return hues.length === 2 ? hues : [this.hues[row]];
  }
}

/** Format the weight of a highlighted word, with one digit more than elsewhere. */
function formatPrecise(value) {
  const size = Math.abs(value);
  if (size < 0.0005) return "≈ 0";
  return value.toFixed(size < 1 ? 3 : 2).replace("-", "−");
}
