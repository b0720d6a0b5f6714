// The running text: the user's own spacing, with a colour behind each token.
import { el, textWidth } from "./dom.js";
import { numbersStyle, textColours } from "./hop-colours.js";
import { morph, relink } from "./morph.js";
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

/** The text is empty until it is mounted, and then reuses the spans of the previous text. */
export class ShadedText {
  constructor(root, data, layout, handlers) {
    Object.assign(this, { root, data, layout, marked: [] });
    this.ofAllHops = textColours(data, layout.map);
    const classes = [
      "text",
      textSizeClass(data.tokens.length),
      layout.map === "attention" && "numbered",
    ];
    this.node = el("div", {
      class: classes.filter(Boolean).join(" "),
      dir: "auto",
      tabindex: 0,
      role: "group",
      "aria-label": "Shaded text",
    });
    this.hasOverlay = classes.includes("small") || RIGHT_TO_LEFT.test(data.tokens.join(""));
    new TokenSpans(this.node, this.hasOverlay ? "overlaid" : "running");
    this.listen(handlers);
  }

  get spans() {
    return this.node.managed;
  }

  mount(reused) {
    relink(this, reused);
    const { tokens, labels, gaps, unknown, read_as: readAs } = this.data;
    const classes = new Map(unknown.map((token) => [token, "unknown"]));
    for (const token of Object.keys(readAs)) classes.set(Number(token), "read-as");
    for (const [token, name] of queryClasses(this.data)) classes.set(token, name);
    // Asking which tokens are visible would force a layout here, so the last answer has to do.
    const isSimilar = Math.abs(tokens.length - this.spans.all.length) < 20;
    this.spans.setTokens(tokens.length, (token) => ({
      gap: token > 0 ? gaps[token] : "",
      text: tokens[token],
      className: classes.get(token),
      title: labels[token] === tokens[token] ? "" : tokens[token],
    }));
    this.isMounted = true;
    this.restyle(isSimilar ? this.spans.visible : undefined);
    this.spans.mark(this.marked);
  }

  unmount() {
    clearTimeout(this.restyleTimer);
    this.node.onscroll = null;
  }

  listen(handlers) {
    this.node.onpointerover = (event) => handlers.hover({ token: this.spans.tokenAt(event) });
    this.node.onpointerleave = () => handlers.hover({});
    this.node.onclick = (event) => {
      const token = this.spans.tokenAt(event);
      const isSelecting = String(getSelection()) !== "";
      if (token === undefined) return;
      if (handlers.query && !event.shiftKey) handlers.query(token);
      else if (handlers.query || !isSelecting) handlers.pin({ token });
    };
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
    if (this.isMounted) {
      this.restyle(this.visibleTokens());
      this.overlayNumbers();
    }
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
    const styles = Object.entries(numbers).map(([token, hops]) => {
      const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = this.spans.all[token];
      const place = `left:${offsetLeft + offsetWidth / 2}px;top:${offsetTop + offsetHeight}px;`;
      return numbersStyle(hops, hues) + place;
    });
    if (!this.node.querySelector(":scope > .overlay"))
      this.node.prepend(el("div", { class: "overlay" }));
    morph(this.node.firstChild, el("div", {}, ...styles.map((style) => el("span", { style }))));
  }

  /** Widen a word that is narrower than its numbers. It stays so whichever hop is pointed at. */
  marginStyle(token) {
    const count = this.ofAllHops.numbers[token]?.length;
    if (!(count > 1)) return "";
    const width = textWidth(this.data.labels[token], this.layout.fontFamily).toFixed(2);
    return `margin-inline:max(0em, (${count} * var(--badge) - ${width}em) / 2 - 0.1em);`;
  }

  /** In a long text, style the `visible` tokens now, and the rest after a pause or a scroll. */
  restyle(visible) {
    this.unmount();
    if (this.data.tokens.length < MANY_TOKENS) return this.spans.restyle(this.styleOf);
    this.spans.restyle(this.styleOf, ...(visible ?? []));
    this.node.onscroll = () => {
      this.visibleTokens();
      this.spans.restyle(this.styleOf);
    };
    this.restyleTimer = setTimeout(this.node.onscroll, RESTYLE_PAUSE);
  }

  /** Measure the range of tokens that can be seen, and remember it for the next keystroke. */
  visibleTokens() {
    if (this.data.tokens.length < MANY_TOKENS) return undefined;
    const { scrollTop, clientHeight } = this.node;
    const edges = [scrollTop - 40, scrollTop + clientHeight + 40];
    this.spans.visible = edges.map((y) => this.firstTokenBelow(y));
    return this.spans.visible;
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
    this.marked = tokens;
    this.spans.mark(tokens);
  }

  scrollTo(token) {
    this.node.scrollTop = this.spans.all[token].offsetTop - this.node.clientHeight / 2;
  }
}
