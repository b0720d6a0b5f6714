// The whole network in one picture: words, H, ribbons of A, the rows of M, and the answer.
import { button, classNames, el, range, smallPrint, sum, svg } from "./dom.js";
import { FlowGeometry } from "./flow-geometry.js";
import { explained } from "./glossary.js";
import { badge, hopHues } from "./hop-colours.js";
import { arrange, morph, morphChildren, morphIfChanged, resize, setAttributes } from "./morph.js";
import { describeWeights, describeWord } from "./readout.js";
import { legendElement } from "./shades.js";
import { answersElement } from "./stats-view.js";
import { Stripes } from "./stripes.js";

// Each stage's title and the line under it: where there is room, and where there is little.
const STAGES = {
  words: { wide: ["Words", "split into tokens"], narrow: ["words", ""] },
  H: { wide: ["Read in context", "H: a state for each"], narrow: ["H", "context"] },
  A: { wide: ["Each hop chooses", "A: the attention"], narrow: ["A", "attention"] },
  M: { wide: ["and keeps a summary", "M: the embedding"], narrow: ["M", "summaries"] },
  answer: { wide: ["Answer", ""], narrow: ["answer", ""] },
};
const HELP = "A wider ribbon is more attention on a word, or a stronger push on the answer.";
const MIN_RIBBON_WEIGHT = 0.01; // of the largest
const MIN_FOLLOWED_WEIGHT = 0.1; // of a hop's largest, for a word to light up with that hop
const RIGHT_TO_LEFT = /^\P{L}*[\p{Script=Hebrew}\p{Script=Arabic}]/u;

export class FlowView {
  node = el("section", { class: "pane" });
  picture = el("div");
  ribbonLayer = svg("svg", { "aria-hidden": "true" });
  footer = el("div", { class: "flow-foot" });
  readout = el("p", { class: "reading" });
  titles = {}; // by stage
  words = [];
  hops = [];
  answerNodes = [];
  ribbonNodes = [];

  constructor(root) {
    this.root = root;
  }

  /**
   * Take another attention or layout, in which `miniature` names the stage to mark on a small map
   * with no words. Call `show` afterwards.
   */
  update(data, layout, handlers, flow) {
    Object.assign(this, { data, flow, layout, handlers, r: flow.hop_count });
    const A = data.maps.attention.hops.values.slice(0, this.r);
    this.A = A.map((row) => flow.tokens.map((token) => row[token]));
    const labels = flow.tokens.map((token, word) => {
      const followsGap = token > (flow.tokens[word - 1] ?? -1) + 1;
      return followsGap ? `… ${data.labels[token]}` : data.labels[token];
    });
    const stages = [
      "words",
      flow.H && "H",
      "A",
      "M",
      ...(flow.answers.length ? ["push", "answer"] : []),
    ];
    const geometry = new FlowGeometry(labels, this.r, stages.filter(Boolean), layout);
    if (geometry.isDown && RIGHT_TO_LEFT.test(labels.join(""))) {
      geometry.words = geometry.words.map((middle) => geometry.breadth - middle);
    }
    this.geometry = geometry;
    this.hopMiddles = geometry.spread(this.r);

    const titled = Object.keys(STAGES).filter((stage) => geometry.stages[stage]);
    for (const stage of titled) this.updateTitle(stage);
    this.updateWords(labels);
    this.updateHops();
    this.updateAnswers();
    this.updateRibbons();
    const titles = titled.map((stage) => this.titles[stage]);
    const boxes = [...this.words, ...this.hops].map((part) => part.node);
    arrange(this.picture, this.ribbonLayer, ...titles, ...boxes, ...this.answerNodes);
    const style = `height:${geometry.height}px;--font:${geometry.fontSize}px`;
    setAttributes(this.picture, { style });

    const hasAnswers = data.answers.length > 0 && !layout.parts;
    this.answers = morph(this.answers, hasAnswers && answersElement(data.answers, handlers.answer));
    setAttributes(this.node, { "aria-label": data.name });
    const under = layout.miniature ? [] : this.updateFooter();
    arrange(this.node, this.answers, this.picture, ...under);
  }

  get buttons() {
    return this.hops.map((hop) => hop.node);
  }

  updateTitle(stage) {
    const { geometry, layout, data } = this;
    const isNarrow = !geometry.isDown && layout.width < 75 * layout.em;
    const usual = STAGES[stage][isNarrow ? "narrow" : "wide"];
    const [title, detail] = stage === "M" && !this.flow.M ? [`${data.row}s`, ""] : usual;
    const content = {
      title: title.replace("hop", data.row),
      detail,
      style: geometry.titleStyle(stage),
      isLink: Boolean(this.handlers.stage),
      isCurrent: stage === layout.miniature,
    };
    const build = () => this.buildTitle(stage, content);
    this.titles[stage] = morphIfChanged(this.titles[stage], content, build);
  }

  buildTitle(stage, { title, detail, style, isLink, isCurrent }) {
    const parts = [el("b", {}, title), el("small", {}, ...explained(detail))];
    if (!isLink) return el("div", { class: "stage", style }, ...parts);
    const link = {
      "aria-current": isCurrent,
      title: `Go to: ${STAGES[stage].wide[0]}`,
      onclick: () => this.handlers.stage(stage),
    };
    return button({ class: "stage", style, ...link }, ...parts);
  }

  updateWords(labels) {
    const { geometry, flow, data } = this;
    resize(this.words, labels.length, (word) => {
      const label = el("bdi");
      const listeners = this.listeners(() => ({ token: this.flow.tokens[word] }));
      const state = new Stripes(this.root, "state");
      return { node: el("div", listeners), box: el("span", {}, label), label, state };
    });
    for (const [word, { node, box, label, state }] of this.words.entries()) {
      const middle = geometry.words[word];
      morphChildren(label, [labels[word]]);
      setAttributes(box, {
        class: classNames("flow-word", data.unknown.includes(flow.tokens[word]) && "unknown"),
        style: geometry.boxStyle("words", middle, geometry.wordSizes[word]),
      });
      arrange(node, box, flow.H && state.node);
      if (!flow.H) continue;
      setAttributes(state.node, { style: geometry.boxStyle("H", middle, 0.72 * geometry.pitch) });
      state.draw(flow.H, word, geometry.isDown);
    }
  }

  updateHops() {
    const { geometry, flow, data, layout } = this;
    resize(this.hops, this.r, (hop) => ({
      node: button(this.listeners(() => ({ hops: [hop] }))),
      title: el("span"),
      summary: new Stripes(this.root, "summary"),
    }));
    this.areHopsSmall = geometry.hopSize < (geometry.isDown ? 5 : 3) * layout.em;
    for (const [hop, { node, title, summary }] of this.hops.entries()) {
      const { name = "", note = "" } = data.roles[hop] ?? {};
      const label = [`${data.row} ${hop + 1}`, name, note].filter(Boolean).join(": ");
      setAttributes(node, { "aria-label": label, tabindex: layout.miniature ? -1 : 0 });
      if (flow.M) summary.draw(flow.M, hop, this.areHopsSmall && geometry.isDown);
      arrange(
        node,
        title,
        flow.M && summary.node,
        note && el("span", { class: "idle-note" }, note),
      );
    }
  }

  updateAnswers() {
    const { geometry, data, flow } = this;
    const shares = geometry.isDown ? [0.3, 0.7] : [0.32, 0.68];
    this.answerMiddles = shares.map((share) => share * geometry.breadth);
    if (data.push_axis?.answer_side) this.answerMiddles.reverse();
    resize(this.answerNodes, flow.answers.length, (index) => {
      const listeners = this.listeners(() => ({ hops: this.hopsFor(index) }));
      return el("div", { ...listeners, onclick: null }, el("bdi"));
    });
    for (const [index, node] of this.answerNodes.entries()) {
      const style = geometry.boxStyle("answer", this.answerMiddles[index], geometry.answerSize);
      setAttributes(node, { style });
      morphChildren(node.firstChild, [flow.answers[index]]);
    }
  }

  updateRibbons() {
    this.ribbons = [...this.attentionRibbons(), ...this.pushRibbons()];
    resize(this.ribbonNodes, this.ribbons.length, (index) => {
      const listeners = this.listeners(() => this.ribbons[index].selection);
      return Object.assign(svg("path", {}), listeners);
    });
    for (const [index, { path, width }] of this.ribbons.entries()) {
      const attributes = { d: path, "stroke-width": Math.max(width, 0.8).toFixed(2) };
      setAttributes(this.ribbonNodes[index], attributes);
    }
    arrange(this.ribbonLayer, ...this.ribbonNodes);
  }

  /** List the hops that push to the answer of that index. */
  hopsFor(answer) {
    return range(this.r).filter((hop) => this.answerOf(hop) === answer);
  }

  /** The index of the answer that a hop pushes to, or null. */
  answerOf(hop) {
    const push = this.data.roles[hop]?.push;
    return push ? Number(push < 0) : null;
  }

  /** A hop's ribbons end side by side, so together they are as wide as its whole weight. */
  attentionRibbons() {
    const { geometry, A, flow } = this;
    const largest = Math.max(...A.flat()) || 1;
    const scale = Math.min(
      (0.72 * geometry.pitch) / largest,
      (0.7 * geometry.hopSize) / Math.max(...A.map(sum)),
    );
    const order = range(flow.tokens.length).sort((a, b) => geometry.words[a] - geometry.words[b]);
    return A.flatMap((weights, hop) => {
      let edge = this.hopMiddles[hop] - (scale * sum(weights)) / 2;
      return order.flatMap((word) => {
        const width = scale * weights[word];
        edge += width;
        if (weights[word] < MIN_RIBBON_WEIGHT * largest) return [];
        const path = geometry.curve("A", geometry.words[word], edge - width / 2);
        return { hop, word, path, width, selection: { hops: [hop], token: flow.tokens[word] } };
      });
    });
  }

  pushRibbons() {
    const { geometry, data } = this;
    const widest = Math.min(
      0.72 * geometry.pitch,
      0.7 * geometry.hopSize,
      0.5 * geometry.answerSize,
    );
    return [0, 1].flatMap((answer) => {
      const hops = this.hopsFor(answer);
      const sizes = hops.map((hop) => Math.abs(data.roles[hop].push));
      const scale = Math.min(widest, (0.8 * geometry.answerSize) / sum(sizes)); // they may overlap
      return hops.map((hop, place) => {
        const offset = sum(sizes.slice(0, place)) + sizes[place] / 2 - sum(sizes) / 2;
        const target = this.answerMiddles[answer] + scale * offset;
        const path = geometry.curve("push", this.hopMiddles[hop], target);
        return { hop, path, width: widest * sizes[place], selection: { hops: [hop] } };
      });
    });
  }

  /** Returns the footer and the notes under it. */
  updateFooter() {
    const { flow, data } = this;
    const { legend } = flow.H ?? flow.M ?? {};
    this.legend = legend && morphIfChanged(this.legend, legend, () => legendElement(legend));
    arrange(this.footer, this.readout, this.legend);
    const notes = data.notes.map((note) => el("p", { class: "note" }, note));
    return [this.footer, ...flow.notes.map((note) => smallPrint(note)), ...notes];
  }

  /** `getSelection` gives the hops or the token that an element stands for at the time. */
  listeners(getSelection) {
    const unlessMiniature = (listener) => () => this.layout.miniature || listener();
    const pin = ({ hops, token }) => this.handlers.pin(hops ? { hops } : { token });
    return {
      onpointerenter: unlessMiniature(() => this.handlers.hover(getSelection())),
      onpointerleave: unlessMiniature(() => this.handlers.hover({})),
      onclick: unlessMiniature(() => pin(getSelection())),
    };
  }

  /** Follow what is chosen through the network, and let the rest recede. */
  show({ hops, pinned, tokens }) {
    const { data, flow, A } = this;
    const hues = hopHues(data, hops);
    const words = range(flow.tokens.length).filter((word) => tokens.includes(flow.tokens[word]));
    const reads = (hop, word) => A[hop][word] >= MIN_FOLLOWED_WEIGHT * Math.max(...A[hop]);
    const readers = range(this.r).filter((hop) => words.some((word) => reads(hop, word)));
    const litHops = hops.length > 0 ? hops.filter((hop) => hop < this.r) : readers;
    const isLitWord = (word) =>
      words.length > 0 ? words.includes(word) : litHops.some((hop) => reads(hop, word));

    const direction = this.geometry.isDown ? "down" : "across";
    const following = hops.length + words.length > 0 && "following";
    const miniature = this.layout.miniature && "miniature";
    setAttributes(this.picture, { class: classNames("flow", direction, miniature, following) });
    for (const [word, { node }] of this.words.entries()) {
      setAttributes(node, { class: isLitWord(word) ? "lit" : "" });
    }
    for (const hop of range(this.r)) {
      this.showHop(hop, hues[hop], {
        isLit: litHops.includes(hop),
        isPinned: pinned.includes(hop),
      });
    }
    for (const [index, node] of this.answerNodes.entries()) {
      const isLit = litHops.some((hop) => this.answerOf(hop) === index);
      const className = classNames("flow-answer", index === 0 && "predicted", isLit && "lit");
      setAttributes(node, { class: className });
    }
    for (const [index, { hop, word }] of this.ribbons.entries()) {
      const isAttention = word !== undefined;
      const isLit =
        litHops.includes(hop) && (!isAttention || !words.length || words.includes(word));
      const hue = isAttention && data.roles[hop]?.muted && !isLit ? "slate" : hues[hop];
      const attributes = { class: isLit ? "lit" : "", style: `stroke:rgb(var(--${hue}))` };
      setAttributes(this.ribbonNodes[index], attributes);
    }
    morphChildren(this.readout, this.describe(hops, tokens));
  }

  showHop(hop, hue, { isLit, isPinned }) {
    const { geometry } = this;
    const { node, title } = this.hops[hop];
    setAttributes(node, {
      class: classNames("flow-hop", this.areHopsSmall && "small", isLit && "lit"),
      style: `${geometry.boxStyle("M", this.hopMiddles[hop], geometry.hopSize)}--hue:var(--${hue})`,
      "aria-pressed": isPinned,
    });
    const { name = "", words = [] } = this.data.roles[hop] ?? {};
    const label = name || words.slice(0, 2).join(" ");
    const build = () => el("span", { class: "title" }, badge(hop, hue), el("bdi", {}, label));
    morphIfChanged(title, [label, hue], build);
  }

  describe(hops, tokens) {
    const { data } = this;
    if (hops.length === 1) {
      const ablation = data.roles[hops[0]]?.profile[1];
      const weights = describeWeights(data, data.maps.attention, hops[0], tokens);
      return ablation ? [...weights, `. ${ablation}`] : weights;
    }
    if (tokens.length > 0) return describeWord(data, tokens[0]);
    const hasMuted = data.roles.some(({ muted }) => muted);
    return explained(hasMuted ? `${HELP} Grey ribbons: the hop found nothing of its kind.` : HELP);
  }
}
