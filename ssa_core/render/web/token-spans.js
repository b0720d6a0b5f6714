// A span for each token of a text, kept from one keystroke to the next. Only what has changed is
// written, so the browser lays out as little as it can.
import { el } from "./dom.js";

const EMPTY = { gap: "", text: "" };

export class TokenSpans {
  all = [];
  contents = [];
  styles = [];
  marked = [];

  /** Fill an empty node. With `isIndexed`, each span has its token's index as `data-token`. */
  constructor(node, { isIndexed = false } = {}) {
    Object.assign(this, { node, isIndexed });
  }

  /** `contentOf` gives a token's `gap` before it and its `text`, and any `className` and `title`. */
  setTokens(count, contentOf) {
    const { all: spans, contents, styles } = this;
    this.mark([]);
    for (const span of spans.splice(count)) {
      span.previousSibling.remove();
      span.remove();
    }
    contents.length = styles.length = spans.length;
    for (let token = 0; token < count; token++) {
      if (!spans[token]) {
        spans[token] = el("span", this.isIndexed ? { "data-token": token } : {}, new Text());
        this.node.append("", spans[token]);
      }
      const [span, last, next] = [spans[token], contents[token] ?? EMPTY, contentOf(token)];
      if (next.gap !== last.gap) span.previousSibling.data = next.gap;
      if (next.text !== last.text) span.firstChild.data = next.text;
      if (next.className !== last.className) span.className = next.className ?? "";
      if (next.title !== last.title) span.title = next.title ?? "";
      contents[token] = next;
    }
  }

  restyle(styleOf, from = 0, to = this.all.length) {
    for (let token = from; token < Math.min(to, this.all.length); token++) {
      const style = styleOf(token);
      if (style === (this.styles[token] ?? "")) continue;
      this.all[token].style.cssText = style;
      this.styles[token] = style;
    }
  }

  mark(tokens) {
    for (const token of this.marked) this.all[token]?.classList.remove("marked");
    for (const token of tokens) this.all[token]?.classList.add("marked");
    this.marked = tokens;
  }

  /** The token whose span an event came from, if any. */
  tokenAt({ target }) {
    const token = this.all.indexOf(target);
    return token < 0 ? undefined : token;
  }
}
