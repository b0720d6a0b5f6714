// The heatmap of hops by tokens, with each row's name before it and its value after.
import { ColumnLayout, MIN_COLUMN_WIDTH, StripLayout } from "./columns.js";
import { button, clamp, el, fitItems, fontSize, initCanvas, setOutline, sum } from "./dom.js";
import { morph, relink } from "./morph.js";
import { NameColumn, shareBars } from "./roles.js";
import { formatNumber } from "./rules.js";

const MEASURING_CONTEXT = el("canvas").getContext("2d");

export class HopRows {
  /** `names` label the rows. Without `top`, the rows are not hops and cannot be chosen. */
  constructor(root, spec, handlers) {
    const { shading, labels, names, top, width, rowHeight, annotations = [], roles = [] } = spec;
    Object.assign(this, { root, shading, labels, top, annotations, roles, rowHeight, handlers });
    this.em = fontSize(root);
    this.fontFamily = getComputedStyle(root).fontFamily;
    const description = `${shading.legend.title} of each token, by row`;
    this.canvas = el("canvas", { role: "img", "aria-label": description });

    const columnsWidth = labels.length * MIN_COLUMN_WIDTH * (this.em / 14);
    const spare = width - 3.5 * this.em - columnsWidth;
    this.layOutNames = (roles) =>
      new NameColumn({ ...spec, roles, spare }, this.em, (size) => this.measurer(size));
    const nameColumn = this.layOutNames(roles);
    const room = width - nameColumn.width - 3.5 * this.em;
    this.nameWidth = nameColumn.width;
    this.isStrip = columnsWidth > room;
    const minTopWidth = Math.min(6.8 * this.em, room * 0.6);
    const topWidth = this.isStrip && top ? clamp(room * 0.4, minTopWidth, 20 * this.em) : 0;
    this.layout = this.isStrip
      ? new StripLayout(labels.length, room - topWidth)
      : new ColumnLayout(labels, labels.map(this.measurer(this.em)), room, this.em);

    this.buttons = names.map((name) => (top ? button({}, name) : el("span", {}, name)));
    this.names = this.buttons.map((name, row) =>
      el("div", top ? this.hopHandlers(row) : {}, name, nameColumn.favouriteWords(row)),
    );
    this.fadeOverlays = roles.map((_, row) => el("div", { class: "veil", style: `--at:${row}` }));
    const bars = annotations.length === 0 && shareBars(roles);
    const valuesHeading = bars && el("div", { class: "heading after" }, "matters");
    if (bars) this.annotations = roles.map(({ share }) => `${Math.round(100 * share)}%`);
    this.values = names.map(() => el("span"));
    this.rowOutlines = [0, 1].map(() => el("div", { class: "outline", hidden: "" }));
    this.columnOutline = el("div", { class: "outline column", hidden: "" });
    const outlines = [...this.rowOutlines, this.columnOutline];
    this.topWidth = topWidth;
    this.topWordsNode = topWidth > 0 && this.buildTopWords(topWidth);
    const namesClass = nameColumn.twoLines ? "names two-lines" : "names";
    const rowNames = el("div", { class: namesClass }, ...this.names);
    const cells = el("div", { class: "cells" }, this.canvas, ...this.fadeOverlays, ...outlines);
    const values = el("div", { class: "values" }, ...this.values);
    const header = [nameColumn.header, this.layout.header, valuesHeading];
    const body = [rowNames, cells, rowHeight >= 1.3 * this.em && bars, values, this.topWordsNode];
    const style = `--row:${rowHeight}px;--names:${nameColumn.width}px`;
    this.node = el("div", { class: "rows", style }, ...header, ...body);
    this.listen();
  }

  /** Finish drawing, once `morph` has put the nodes in the page. */
  mount(reused) {
    for (const part of [this, this.layout]) relink(part, reused);
    this.draw();
  }

  /** Show other weights for the same tokens and scale. It needs a `fixedColumns` layout. */
  updateWeights({ hops, top }, roles) {
    Object.assign(this, { shading: hops, top, roles });
    this.draw();
    const nameColumn = this.layOutNames(roles);
    for (const [row, name] of this.names.entries()) {
      name.querySelector(".favourite-words")?.remove();
      const words = nameColumn.favouriteWords(row);
      if (words) name.append(words);
    }
    if (this.topWordsNode) morph(this.topWordsNode, this.buildTopWords(this.topWidth));
  }

  /** Make a function from a text to its width at that font size. */
  measurer(size) {
    MEASURING_CONTEXT.font = `${size}px ${this.fontFamily}`;
    return (text) => MEASURING_CONTEXT.measureText(text).width;
  }

  draw() {
    const { root, layout, shading, rowHeight } = this;
    const height = shading.levels.length * rowHeight;
    const context = initCanvas(this.canvas, layout.edges.at(-1), height);
    context.font = `${0.85 * this.em}px ${this.fontFamily}`;
    layout.draw(context, root, shading, rowHeight);
  }

  /** List each row's top word beside a strip, truncated if need be, and the next if they fit. */
  buildTopWords(width) {
    const size = Math.min(this.em, 0.9 * this.rowHeight);
    const widthOf = this.measurer(size);
    const lists = this.top.map((tokens, row) => {
      const weights = this.shading.values[row];
      const pairs = tokens.map((token) => [this.labels[token], formatNumber(weights[token])]);
      const pairWidth = ([word, weight]) => widthOf(word + weight) + size;
      const nodesOf = ([word, weight]) => [el("bdi", {}, word), el("small", {}, weight)];
      const nodes = fitItems(pairs, width, pairWidth).items.flatMap(nodesOf);
      return el("span", this.hopHandlers(row), ...nodes);
    });
    return el("div", { class: "top-words", style: `width:${width}px` }, ...lists);
  }

  hopHandlers(row) {
    return {
      onpointerenter: () => this.handlers.hover({ hops: [row] }),
      onpointerleave: () => this.handlers.hover({}),
      onclick: () => this.handlers.pin({ hops: [row] }),
    };
  }

  listen() {
    const { canvas, layout, handlers } = this;
    const targetAt = ({ offsetX, offsetY }) => {
      const { shading } = this;
      const row = clamp(Math.floor(offsetY / this.rowHeight), 0, shading.values.length - 1);
      const token = layout.tokenAt(offsetX, shading.values[row]);
      return this.top ? { hops: [row], token } : { token };
    };
    canvas.onpointermove = (event) => handlers.hover(targetAt(event));
    canvas.onpointerleave = () => handlers.hover({});
    canvas.onclick = (event) => {
      const { hops, token } = targetAt(event);
      if (this.isStrip) handlers.reveal({ hops, token });
      else handlers.pin(hops ? { hops } : { token });
    };
    for (const [token, word] of layout.words.entries()) {
      word.onpointerenter = () => handlers.hover({ token });
      word.onpointerleave = () => handlers.hover({});
      word.onclick = () => handlers.pin({ token });
    }
  }

  show(hops, tokens, pinned = []) {
    this.drawOutlines(hops, tokens);
    for (const [token, word] of this.layout.words.entries()) {
      word.classList.toggle("marked", tokens.includes(token));
    }
    this.node.classList.toggle("shows-weights", tokens.length > 0);
    const marks = hops.length === 2 ? ["upper", "lower"] : ["one"];
    for (const [row, name] of this.buttons.entries()) {
      name.dataset.chosen = marks[hops.indexOf(row)] ?? "";
      const isFaded = Boolean(this.roles[row]?.idle) && !hops.includes(row);
      for (const part of [this.names, this.fadeOverlays, this.values])
        part[row]?.classList.toggle("idle", isFaded);
      if (this.top) name.setAttribute("aria-pressed", pinned.includes(row));
      const weight = sum(tokens.map((token) => this.shading.values[row][token]));
      const text = tokens.length > 0 ? formatPrecise(weight) : (this.annotations[row] ?? "");
      if (this.values[row].textContent !== text) this.values[row].textContent = text;
    }
  }

  drawOutlines(hops, tokens) {
    const { edges } = this.layout;
    for (const [i, node] of this.rowOutlines.entries()) {
      const y = hops[i] * this.rowHeight;
      const row = { x: 0, y, width: edges.at(-1), height: this.rowHeight };
      setOutline(node, i < hops.length ? row : null);
    }
    const x = edges[tokens[0]];
    const width = Math.max(3, edges[tokens.at(-1) + 1] - x);
    const column = { x, y: 0, width, height: this.values.length * this.rowHeight };
    setOutline(this.columnOutline, tokens.length > 0 ? column : null);
  }
}

/** Format the weight of a highlighted word, with one digit more than elsewhere. */
function formatPrecise(value) {
  const size = Math.abs(value);
  if (size < 0.0005) return "≈ 0";
  return value.toFixed(size < 1 ? 3 : 2).replace("-", "−");
}
