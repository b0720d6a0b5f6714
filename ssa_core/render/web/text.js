// The running text: the user's own spacing, with a shade behind each token.
import { el } from "./dom.js";
import { relink } from "./morph.js";
import { LEVELS, UNDERLINED } from "./rules.js";
import { painter } from "./shades.js";

const MANY_TOKENS = 400;
const NEGATIVE = "box-shadow:inset 0 -2px currentColor";
const SHARED = "box-shadow:0 0 0 1.5px currentColor";

/** The class that sets the type of a text of n tokens. */
export function sizeFor(n) {
  if (n <= 30) return "large";
  return n <= 90 ? "medium" : "small";
}

/** It is empty until it enters the page, and there takes over the tokens of the text before. */
export class RunningText {
  constructor(root, data, on) {
    Object.assign(this, { root, data });
    this.spans = [];
    this.marked = [];
    this.node = el("div", {
      class: `text ${sizeFor(data.tokens.length)}`,
      dir: "auto",
      tabindex: 0,
      role: "group",
      "aria-label": "Shaded text",
    });
    this.node.own = { spans: [], looks: [], styles: [] }; // which `morph` leaves alone
    this.listen(on);
  }

  enter(kept) {
    relink(this, kept);
    const { tokens, labels, gaps, unknown, read_as: readAs } = this.data;
    const { spans, looks, styles } = this.node.own;
    for (const span of spans.splice(tokens.length)) {
      span.previousSibling.remove();
      span.remove();
    }
    looks.length = styles.length = spans.length;

    const kinds = new Map(unknown.map((index) => [index, "unknown"]));
    for (const index of Object.keys(readAs)) kinds.set(Number(index), "read-as");
    for (const [index, token] of tokens.entries()) {
      const [gap, kind] = [index > 0 ? gaps[index] : "", kinds.get(index) ?? ""];
      const look = `${gap}\0${token}\0${kind}`;
      if (look === looks[index]) continue;
      looks[index] = look;
      if (!spans[index]) {
        spans[index] = el("span", { "data-token": index });
        this.node.append("", spans[index]);
      }
      spans[index].previousSibling.data = gap;
      const title = labels[index] === token ? "" : token;
      Object.assign(spans[index], { textContent: token, className: kind, title });
    }
    Object.assign(this, { spans, shown: styles });
    this.restyle(this.styleOf, 0, spans.length);
    this.mark(this.marked);
  }

  /** Before another takes its place. */
  leave() {
    this.stop();
    this.mark([]);
  }

  listen(on) {
    const tokenAt = ({ target }) => (target.dataset.token ? Number(target.dataset.token) : null);
    this.node.onpointerover = (event) => on.point({ token: tokenAt(event) });
    this.node.onpointerleave = () => on.point({});
    this.node.onclick = (event) => {
      const token = tokenAt(event);
      const selecting = String(getSelection()) !== "";
      if (token !== null && !selecting) on.pin({ token });
    };
  }

  /** Shade by one row of levels. A negative level also gets a bar, so as not to rest on colour. */
  shade(levels, hues) {
    const paint = painter(this.root, hues);
    this.apply((token) => {
      const level = levels[token];
      if (level === 0) return "";
      return `background:${paint(level)};${level <= UNDERLINED ? NEGATIVE : ""}`;
    });
  }

  /** Shade by two hops: one in the upper half of each word, and one in the lower. */
  shadePair(upperLevels, lowerLevels) {
    const blue = painter(this.root, ["blue"]);
    const orange = painter(this.root, ["orange"]);
    this.apply((token) => {
      const upper = upperLevels[token];
      const lower = lowerLevels[token];
      if (upper === 0 && lower === 0) return "";
      const halves = `linear-gradient(${blue(upper)} 50%, ${orange(lower)} 50%)`;
      return `background:${halves};${isShared(upper, lower) ? SHARED : ""}`;
    });
  }

  /** In a long text, what is in sight comes first, and the rest once the pointer rests. */
  apply(styleOf) {
    this.styleOf = styleOf;
    const restyleAll = () => {
      this.stop();
      this.restyle(styleOf, 0, this.spans.length);
    };
    if (this.spans.length < MANY_TOKENS) {
      restyleAll();
      return;
    }
    const { scrollTop, clientHeight } = this.node;
    this.restyle(
      styleOf,
      this.firstBelow(scrollTop - 40),
      this.firstBelow(scrollTop + clientHeight),
    );
    clearTimeout(this.later);
    this.later = setTimeout(restyleAll, 200);
    this.node.onscroll = restyleAll;
  }

  /** Drop the shading that was left for later. */
  stop() {
    clearTimeout(this.later);
    this.node.onscroll = null;
  }

  restyle(styleOf, from, to) {
    for (let token = from; token < to; token++) {
      const style = styleOf(token);
      if (style === (this.shown[token] ?? "")) continue;
      this.spans[token].style.cssText = style;
      this.shown[token] = style;
    }
  }

  firstBelow(y) {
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

/** Whether two hops both give a word enough weight, by their levels, for it to be boxed. */
export function isShared(upper, lower) {
  return Math.min(upper, lower) >= LEVELS / 8;
}
