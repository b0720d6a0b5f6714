// A row for each hop, with its name before it and its figures after.
import { Columns, NARROWEST_COLUMN, Strip } from "./columns.js";
import { button, clamp, el, emOf, fitting, place, sharp, sum } from "./dom.js";
import { morph, relink } from "./morph.js";
import { Names, shareBars } from "./roles.js";
import { number } from "./rules.js";

const RULER = el("canvas").getContext("2d");

export class Rows {
  /** `names` label the rows. Without `top`, the rows are not hops and cannot be chosen. */
  constructor(
    root,
    { shading, labels, names, top, asides = [], roles = [], width, rowHeight, steady },
    on,
  ) {
    Object.assign(this, { root, shading, labels, top, asides, roles, rowHeight, on });
    this.em = emOf(root);
    this.family = getComputedStyle(root).fontFamily;
    const description = `${shading.legend.title} of each token, by row`;
    this.canvas = el("canvas", { role: "img", "aria-label": description });

    const columns = labels.length * NARROWEST_COLUMN * (this.em / 14);
    const spare = width - 3.5 * this.em - columns;
    this.namesFor = (roles) =>
      new Names({ names, roles, width, spare, rowHeight, steady }, this.em, (em) => this.ruler(em));
    const before = this.namesFor(roles);
    const room = width - before.width - 3.5 * this.em;
    this.nameWidth = before.width;
    this.isStrip = columns > room;
    const topWidth =
      this.isStrip && top
        ? clamp(room * 0.4, Math.min(6.8 * this.em, room * 0.6), 20 * this.em)
        : 0;
    this.layout = this.isStrip
      ? new Strip(labels.length, room - topWidth)
      : new Columns(labels, labels.map(this.ruler(this.em)), room, this.em);

    this.buttons = names.map((name) => (top ? button({}, name) : el("span", {}, name)));
    this.names = this.buttons.map((name, row) =>
      el("div", top ? this.pointing(row) : {}, name, before.words(row)),
    );
    this.veils = roles.map((_, row) => el("div", { class: "veil", style: `--at:${row}` }));
    const bars = asides.length === 0 && shareBars(roles);
    const valuesHeading = bars && el("div", { class: "heading after" }, "matters");
    if (bars) this.asides = roles.map(({ share }) => `${Math.round(100 * share)}%`);
    this.values = names.map(() => el("span"));
    this.rowOutlines = [0, 1].map(() => el("div", { class: "outline", hidden: "" }));
    this.columnOutline = el("div", { class: "outline column", hidden: "" });
    const outlines = [...this.rowOutlines, this.columnOutline];
    this.topWidth = topWidth;
    this.tops = topWidth > 0 && this.topWords(topWidth);
    this.node = el(
      "div",
      { class: "rows", style: `--row:${rowHeight}px;--names:${before.width}px` },
      before.header,
      this.layout.header,
      valuesHeading,
      el("div", { class: before.twoLines ? "names two-lines" : "names" }, ...this.names),
      el("div", { class: "cells" }, this.canvas, ...this.veils, ...outlines),
      rowHeight >= 1.3 * this.em && bars,
      el("div", { class: "values" }, ...this.values),
      this.tops,
    );
    this.listen();
  }

  /** Once `morph` has brought it into the page. */
  enter(kept) {
    for (const part of [this, this.layout]) relink(part, kept);
    this.draw();
  }

  /** Other weights for the same tokens and on the same scale, in a `steady` layout. */
  refill({ hops, top }, roles) {
    Object.assign(this, { shading: hops, top, roles });
    this.draw();
    const before = this.namesFor(roles);
    for (const [row, name] of this.names.entries()) {
      name.querySelector(".favourite-words")?.remove();
      name.append(...[before.words(row)].filter(Boolean));
    }
    if (this.tops) morph(this.tops, this.topWords(this.topWidth));
  }

  /** A function from a text to its width in type of that size. */
  ruler(size) {
    RULER.font = `${size}px ${this.family}`;
    return (text) => RULER.measureText(text).width;
  }

  draw() {
    const { root, layout, shading, rowHeight } = this;
    const context = sharp(this.canvas, layout.edges.at(-1), shading.levels.length * rowHeight);
    context.font = `${0.85 * this.em}px ${this.family}`;
    layout.draw(context, root, shading, rowHeight);
  }

  /** Beside a strip: each row's first word, shortened if need be, and the others if they fit. */
  topWords(width) {
    const size = Math.min(this.em, 0.9 * this.rowHeight);
    const widthOf = this.ruler(size);
    const lists = this.top.map((tokens, row) => {
      const all = tokens.map((token) => [
        this.labels[token],
        number(this.shading.values[row][token]),
      ]);
      const { items } = fitting(all, width, ([word, weight]) => widthOf(word + weight) + size);
      const nodes = items.flatMap(([word, weight]) => [
        el("bdi", {}, word),
        el("small", {}, weight),
      ]);
      return el("span", this.pointing(row), ...nodes);
    });
    return el("div", { class: "top-words", style: `width:${width}px` }, ...lists);
  }

  /** The handlers of anything that stands for one hop. */
  pointing(row) {
    return {
      onpointerenter: () => this.on.point({ hops: [row] }),
      onpointerleave: () => this.on.point({}),
      onclick: () => this.on.pin({ hops: [row] }),
    };
  }

  listen() {
    const { canvas, layout, on } = this;
    const at = ({ offsetX, offsetY }) => {
      const { shading } = this;
      const row = clamp(Math.floor(offsetY / this.rowHeight), 0, shading.values.length - 1);
      const token = layout.tokenAt(offsetX, shading.values[row]);
      return this.top ? { hops: [row], token } : { token };
    };
    canvas.onpointermove = (event) => on.point(at(event));
    canvas.onpointerleave = () => on.point({});
    canvas.onclick = (event) => {
      const { hops, token } = at(event);
      if (this.isStrip) on.reveal({ hops, token });
      else on.pin(hops ? { hops } : { token });
    };
    for (const [token, word] of layout.words.entries()) {
      word.onpointerenter = () => on.point({ token });
      word.onpointerleave = () => on.point({});
      word.onclick = () => on.pin({ token });
    }
  }

  show(hops, tokens, pinned = []) {
    this.outline(hops, tokens);
    for (const [token, word] of this.layout.words.entries()) {
      word.classList.toggle("marked", tokens.includes(token));
    }
    this.node.classList.toggle("weighing", tokens.length > 0);
    const marks = hops.length === 2 ? ["upper", "lower"] : ["one"];
    for (const [row, name] of this.buttons.entries()) {
      name.dataset.chosen = marks[hops.indexOf(row)] ?? "";
      const recedes = Boolean(this.roles[row]?.idle) && !hops.includes(row);
      for (const part of [this.names, this.veils, this.values])
        part[row]?.classList.toggle("idle", recedes);
      if (this.top) name.setAttribute("aria-pressed", pinned.includes(row));
      const weight = sum(tokens.map((token) => this.shading.values[row][token]));
      const text = tokens.length > 0 ? exact(weight) : (this.asides[row] ?? "");
      if (this.values[row].textContent !== text) this.values[row].textContent = text;
    }
  }

  outline(hops, tokens) {
    const { edges } = this.layout;
    for (const [i, outline] of this.rowOutlines.entries()) {
      const y = hops[i] * this.rowHeight;
      const row = { x: 0, y, width: edges.at(-1), height: this.rowHeight };
      place(outline, i < hops.length ? row : null);
    }
    const x = edges[tokens[0]];
    const width = Math.max(3, edges[tokens.at(-1) + 1] - x);
    const column = { x, y: 0, width, height: this.values.length * this.rowHeight };
    place(this.columnOutline, tokens.length > 0 ? column : null);
  }
}

/** The weight of a word that is pointed at, with a digit more than elsewhere. */
function exact(value) {
  const size = Math.abs(value);
  if (size < 0.0005) return "≈ 0";
  return value.toFixed(size < 1 ? 3 : 2).replace("-", "−");
}
