// The shaded text: the user's own spacing, with a colour behind each token.
import { el } from "./dom.js";
import { relink } from "./morph.js";
import { LEVELS, UNDERLINED } from "./rules.js";
import { painter } from "./shades.js";

const MANY_TOKENS = 400;
const NEGATIVE_STYLE = "box-shadow:inset 0 -2px currentColor";
const SHARED_STYLE = "box-shadow:0 0 0 1.5px currentColor";

/** Choose the CSS class that sets the font size of a text of n tokens. */
export function textSizeClass(n) {
  if (n <= 30) return "large";
  return n <= 90 ? "medium" : "small";
}

/** The text is empty until it is mounted, and then reuses the spans of the previous text. */
export class ShadedText {
  constructor(root, data, handlers) {
    Object.assign(this, { root, data });
    this.spans = [];
    this.marked = [];
    this.node = el("div", {
      class: `text ${textSizeClass(data.tokens.length)}`,
      dir: "auto",
      tabindex: 0,
      role: "group",
      "aria-label": "Shaded text",
    });
    this.node.managed = { spans: [], contentKeys: [], styles: [] }; // `morph` skips its children
    this.listen(handlers);
  }

  mount(reused) {
    relink(this, reused);
    const { tokens, labels, gaps, unknown, read_as: readAs } = this.data;
    const { spans, contentKeys, styles } = this.node.managed;
    for (const span of spans.splice(tokens.length)) {
      span.previousSibling.remove();
      span.remove();
    }
    contentKeys.length = styles.length = spans.length;

    const kinds = new Map(unknown.map((index) => [index, "unknown"]));
    for (const index of Object.keys(readAs)) kinds.set(Number(index), "read-as");
    for (const [index, token] of tokens.entries()) {
      const gap = index > 0 ? gaps[index] : "";
      const kind = kinds.get(index) ?? "";
      const contentKey = `${gap}\0${token}\0${kind}`;
      if (contentKey === contentKeys[index]) continue;
      contentKeys[index] = contentKey;
      if (!spans[index]) {
        spans[index] = el("span", { "data-token": index });
        this.node.append("", spans[index]);
      }
      spans[index].previousSibling.data = gap;
      const title = labels[index] === token ? "" : token;
      Object.assign(spans[index], { textContent: token, className: kind, title });
    }
    Object.assign(this, { spans, appliedStyles: styles });
    this.restyle(this.styleOf, 0, spans.length);
    this.mark(this.marked);
  }

  unmount() {
    this.cancelRestyle();
    this.mark([]);
  }

  listen(handlers) {
    const tokenAt = ({ target }) => (target.dataset.token ? Number(target.dataset.token) : null);
    this.node.onpointerover = (event) => handlers.hover({ token: tokenAt(event) });
    this.node.onpointerleave = () => handlers.hover({});
    this.node.onclick = (event) => {
      const token = tokenAt(event);
      const selecting = String(getSelection()) !== "";
      if (token !== null && !selecting) handlers.pin({ token });
    };
  }

  /** Shade by one row of levels. A negative level is underlined, so its sign needs no colour. */
  shade(levels, hues) {
    const paint = painter(this.root, hues);
    this.applyStyles((token) => {
      const level = levels[token];
      if (level === 0) return "";
      return `background:${paint(level)};${level <= UNDERLINED ? NEGATIVE_STYLE : ""}`;
    });
  }

  /** Shade by two hops: one in the upper half of each word, and one in the lower. */
  shadePair(upperLevels, lowerLevels) {
    const blue = painter(this.root, ["blue"]);
    const orange = painter(this.root, ["orange"]);
    this.applyStyles((token) => {
      const upper = upperLevels[token];
      const lower = lowerLevels[token];
      if (upper === 0 && lower === 0) return "";
      const halves = `linear-gradient(${blue(upper)} 50%, ${orange(lower)} 50%)`;
      return `background:${halves};${isShared(upper, lower) ? SHARED_STYLE : ""}`;
    });
  }

  /** In a long text, style the visible tokens now, and the rest after a pause or a scroll. */
  applyStyles(styleOf) {
    this.styleOf = styleOf;
    const restyleAll = () => {
      this.cancelRestyle();
      this.restyle(styleOf, 0, this.spans.length);
    };
    if (this.spans.length < MANY_TOKENS) return restyleAll();
    const { scrollTop, clientHeight } = this.node;
    const first = this.firstTokenBelow(scrollTop - 40);
    this.restyle(styleOf, first, this.firstTokenBelow(scrollTop + clientHeight));
    clearTimeout(this.restyleTimer);
    this.restyleTimer = setTimeout(restyleAll, 200);
    this.node.onscroll = restyleAll;
  }

  cancelRestyle() {
    clearTimeout(this.restyleTimer);
    this.node.onscroll = null;
  }

  restyle(styleOf, from, to) {
    for (let token = from; token < to; token++) {
      const style = styleOf(token);
      if (style === (this.appliedStyles[token] ?? "")) continue;
      this.spans[token].style.cssText = style;
      this.appliedStyles[token] = style;
    }
  }

  firstTokenBelow(y) {
    let low = 0;
    let high = this.spans.length;
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if (this.spans[middle].offsetTop < y) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  mark(tokens) {
    for (const token of this.marked) this.spans[token]?.classList.remove("marked");
    for (const token of tokens) this.spans[token]?.classList.add("marked");
    this.marked = tokens;
  }

  scrollTo(token) {
    this.node.scrollTop = this.spans[token].offsetTop - this.node.clientHeight / 2;
  }
}

/** Whether two hops' levels for a word are both high enough for it to be boxed. */
export function isShared(upper, lower) {
  return Math.min(upper, lower) >= LEVELS / 8;
}
