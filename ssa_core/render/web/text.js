// The running text: the user's own spacing, with a shade behind each token.
import { el } from "./dom.js";
import { painter } from "./shades.js";

export class RunningText {
  constructor(root, pane, on) {
    const n = pane.tokens.length;
    const size = n <= 30 ? "large" : n <= 90 ? "medium" : "small";
    this.root = root;
    this.node = el("div", { class: `text ${size}`, dir: "auto", tabindex: 0, role: "group", "aria-label": "Shaded text" });
    this.spans = pane.tokens.map((token, index) => {
      const span = document.createElement("span");
      span.dataset.token = index;
      span.textContent = token;
      if (index && pane.gaps[index]) this.node.append(pane.gaps[index]);
      return this.node.appendChild(span);
    });
    for (const index of pane.unknown) this.spans[index].classList.add("unknown");
    pane.labels.forEach((label, index) => {
      if (label !== pane.tokens[index]) this.spans[index].title = pane.tokens[index];
    });
    this.shown = [];
    this.marked = [];
    const tokenAt = (event) => (event.target.dataset.token ? +event.target.dataset.token : null);
    this.node.onpointerover = (event) => on.point({ token: tokenAt(event) });
    this.node.onpointerleave = () => on.point({});
    this.node.onclick = (event) => {
      if (!String(getSelection()) && tokenAt(event) !== null) on.pin({ token: tokenAt(event) });
    };
  }

  /** Shade by one row of levels. A negative level also gets a bar, so as not to rest on colour. */
  shade(levels, hues) {
    const paint = painter(this.root, hues);
    this.apply((i) => (levels[i] ? `background:${paint(levels[i])};${levels[i] < -3 ? NEGATIVE : ""}` : ""));
  }

  /** Shade by two hops: one in the upper half of each word, and one in the lower. */
  shadePair(upper, lower) {
    const [first, second] = [["blue"], ["orange"]].map((hues) => painter(this.root, hues));
    this.apply((i) => {
      const [a, b] = [Math.abs(upper[i]), Math.abs(lower[i])];
      const both = Math.min(a, b) >= LEVELS / 8 ? SHARED : "";
      return a || b ? `background:linear-gradient(${first(a)} 50%, ${second(b)} 50%);${both}` : "";
    });
  }

  /** In a long text, what is in sight comes first, and the rest once the pointer rests. */
  apply(styleOf) {
    const restyle = (from, to) => {
      for (let i = from; i < to; i++) {
        const style = styleOf(i);
        if (style !== (this.shown[i] ?? "")) this.spans[i].style.cssText = this.shown[i] = style;
      }
    };
    const all = () => {
      clearTimeout(this.later);
      this.node.onscroll = null;
      restyle(0, this.spans.length);
    };
    if (this.spans.length < MANY_TOKENS || !this.shown.length) return all();
    const { scrollTop, clientHeight } = this.node;
    restyle(this.firstBelow(scrollTop - 40), this.firstBelow(scrollTop + clientHeight));
    clearTimeout(this.later);
    this.later = setTimeout(all, 200);
    this.node.onscroll = all;
  }

  firstBelow(y) {
    let [low, high] = [0, this.spans.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.spans[middle].offsetTop < y) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  mark(tokens) {
    for (const i of this.marked) this.spans[i].classList.remove("marked");
    for (const i of (this.marked = tokens)) this.spans[i].classList.add("marked");
  }

  scrollTo(token) {
    this.node.scrollTop = this.spans[token].offsetTop - this.node.clientHeight / 2;
  }
}

const MANY_TOKENS = 400;
const NEGATIVE = "box-shadow:inset 0 -2px currentColor";
const SHARED = "box-shadow:0 0 0 1.5px currentColor";
