// The running text: the user's own spacing, with a colour behind each token.
import { classNames, el, textWidth } from "./dom.js";
import { numbersStyle, textColours } from "./hop-colours.js";
import { morphChildren, setAttributes } from "./morph.js";
import { shadeStyle } from "./shades.js";
import { TokenSpans } from "./token-spans.js";

const MANY_TOKENS = 400;
const RESTYLE_PAUSE = 200; // ms
const RIGHT_TO_LEFT = /[\p{Script=Hebrew}\p{Script=Arabic}]/u;
const BOXED_STYLE = "box-shadow:0 0 0 1.5px currentColor";

/** Choose the CSS class that sets the font size of a text of n tokens. */
export function textSizeClass(n) {
  if (n <= 30) return "large";
  return n <= 90 ? "medium" : "small";
}

/** By token, the class of a transformer's query, and of the tokens that it cannot attend to. */
export function queryClasses({ query, masked = [] }) {
  return new Map([...masked.map((token) => [token, "masked"]), [query, "query"]]);
}

export class ShadedText {
  node = el("div", { dir: "auto", tabindex: 0, role: "group", "aria-label": "Shaded text" });
  spans = new TokenSpans(this.node, { isIndexed: true });
  overlay = el("div", { class: "overlay" });

  constructor(root) {
    this.root = root;
    const { node, spans } = this;
    node.onpointerover = (event) => this.handlers.hover({ token: spans.tokenAt(event) });
    node.onpointerleave = () => this.handlers.hover({});
    node.onclick = (event) => {
      const { query, pin } = this.handlers;
      const token = spans.tokenAt(event);
      const isSelecting = String(getSelection()) !== "";
      if (token === undefined) return;
      if (query && !event.shiftKey) query(token);
      else if (query || !isSelecting) pin({ token });
    };
  }

  /** `maxHeight` is that of a long text. Call `shade` afterwards, and last `overlayNumbers`. */
  update(data, layout, handlers, maxHeight) {
    Object.assign(this, { data, layout, handlers, isNew: true });
    const { tokens, labels, gaps, unknown, read_as: readAs } = data;
    const size = textSizeClass(tokens.length);
    const isNumbered = layout.map === "attention";
    setAttributes(this.node, {
      class: classNames("text", size, isNumbered && "numbered", layout.compact && "compact"),
      style: size === "small" ? `max-height:${maxHeight}px` : "",
    });
    this.ofAllHops = textColours(data, layout.map);
    this.hasOverlay = size === "small" || RIGHT_TO_LEFT.test(tokens.join(""));
    if (!this.hasOverlay) this.overlay.remove();

    const classes = new Map(unknown.map((token) => [token, "unknown"]));
    for (const token of Object.keys(readAs)) classes.set(Number(token), "read-as");
    for (const [token, name] of queryClasses(data)) classes.set(token, name);
    if (Math.abs(tokens.length - this.spans.all.length) >= 20) this.visible = undefined;
    this.spans.setTokens(tokens.length, (token) => ({
      gap: token > 0 ? gaps[token] : "",
      text: tokens[token],
      className: classes.get(token),
      title: labels[token] === tokens[token] ? undefined : tokens[token],
    }));
  }

  /** Shade by the pinned `hops`, or by all, and box a set of tokens. Returns the colours. */
  shade(hops, boxed) {
    const colours = hops.length ? textColours(this.data, this.layout.map, hops) : this.ofAllHops;
    this.styleOf = (token) => {
      const shade = shadeStyle(this.root, colours.hues[token], colours.levels[token]);
      const numbers = this.hasOverlay ? "" : numbersStyle(colours.numbers[token], colours.hop_hues);
      return shade + numbers + this.marginStyle(token) + (boxed.has(token) ? BOXED_STYLE : "");
    };
    this.colours = colours;
    // Measuring a new text would force a layout, so what was visible of the last one has to do.
    if (!this.isNew) this.measureVisible();
    this.restyle();
    if (!this.isNew) this.overlayNumbers();
    this.isNew = false;
    return colours;
  }

  /**
   * Put the numbers in a layer over the words, where they cannot hang from them: one positioned
   * word slows every paint of a long text, and where directions mix it is split from its number.
   * This measures the words, so call it after all drawing.
   */
  overlayNumbers() {
    if (!this.hasOverlay) return;
    const { numbers, hop_hues: hues } = this.colours;
    const marks = Object.entries(numbers).map(([token, hops]) => {
      const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = this.spans.all[token];
      const place = `left:${offsetLeft + offsetWidth / 2}px;top:${offsetTop + offsetHeight}px;`;
      return el("span", { style: numbersStyle(hops, hues) + place });
    });
    if (!this.overlay.parentNode) this.node.prepend(this.overlay);
    morphChildren(this.overlay, marks);
  }

  /** Widen a word that is narrower than its numbers. It stays so whichever hop is pointed at. */
  marginStyle(token) {
    const count = this.ofAllHops.numbers[token]?.length;
    if (!(count > 1)) return "";
    const width = textWidth(this.data.labels[token], this.layout.fontFamily).toFixed(2);
    return `margin-inline:max(0em, (${count} * var(--badge) - ${width}em) / 2 - 0.1em);`;
  }

  /** In a long text, style the visible tokens now, and the rest after a pause or a scroll. */
  restyle() {
    clearTimeout(this.restyleTimer);
    this.node.onscroll = null;
    if (this.data.tokens.length < MANY_TOKENS) return this.spans.restyle(this.styleOf);
    this.spans.restyle(this.styleOf, ...(this.visible ?? []));
    this.node.onscroll = () => {
      this.measureVisible();
      this.spans.restyle(this.styleOf);
    };
    this.restyleTimer = setTimeout(this.node.onscroll, RESTYLE_PAUSE);
  }

  /** Find the range of a long text's tokens that can be seen. */
  measureVisible() {
    if (this.data.tokens.length < MANY_TOKENS) return;
    const { scrollTop, clientHeight } = this.node;
    const edges = [scrollTop - 40, scrollTop + clientHeight + 40];
    this.visible = edges.map((y) => this.firstTokenBelow(y));
  }

  firstTokenBelow(y) {
    const spans = this.spans.all;
    let low = 0;
    let high = spans.length;
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if (spans[middle].offsetTop < y) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  mark(tokens) {
    this.spans.mark(tokens);
  }

  scrollTo(token) {
    this.node.scrollTop = this.spans.all[token].offsetTop - this.node.clientHeight / 2;
  }
}
