// The whole network in one picture: words, H, ribbons of A, the rows of M, and the answer.
import { button, el, range, smallPrint, sum, svg } from "./dom.js";
import { FlowGeometry } from "./flow-geometry.js";
import { explained } from "./glossary.js";
import { badge, hopHues, setBadgeHue } from "./hop-colours.js";
import { relink } from "./morph.js";
import { describeWeights, describeWord } from "./readout.js";
import { legendElement, painter } from "./shades.js";
import { predictionElement } from "./stats-view.js";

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
  /** In the layout, `miniature` names the stage to mark on a small map with no words. */
  constructor(root, data, flow, layout, handlers) {
    Object.assign(this, { root, data, flow, layout, handlers, r: flow.hop_count });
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

    this.wordNodes = labels.map((label, word) => this.buildWord(label, word));
    this.hopNodes = range(this.r).map((hop) => this.buildHop(hop));
    this.answerNodes = this.buildAnswers();
    this.ribbons = [...this.attentionRibbons(), ...this.pushRibbons()];
    this.ribbonNodes = this.ribbons.map(({ path, width, selection }) =>
      Object.assign(
        svg("path", { d: path, "stroke-width": Math.max(width, 0.8) }),
        this.listeners(selection),
      ),
    );
    const parts = [...this.buildTitles(), ...this.wordNodes, ...this.hopNodes, ...this.answerNodes];
    const classes = [
      "flow",
      geometry.isDown ? "down" : "across",
      layout.miniature ? "miniature" : "",
    ];
    const style = `height:${geometry.height}px;--font:${geometry.fontSize}px`;
    const ribbons = svg("svg", { "aria-hidden": "true" }, ...this.ribbonNodes);
    this.picture = el("div", { class: classes.join(" "), style }, ribbons, ...parts);
    const answers =
      data.answers.length > 0 && !layout.parts && predictionElement(data, handlers.answer);
    const attributes = { class: "pane", "aria-label": data.name };
    this.node = el("section", attributes, answers, this.picture, ...this.buildFooter());
  }

  mount(reused) {
    relink(this, reused);
  }

  get buttons() {
    return this.hopNodes;
  }

  buildTitles() {
    const { geometry, layout, handlers, data } = this;
    const names = Object.keys(STAGES).filter((stage) => geometry.stages[stage]);
    return names.map((stage) => {
      const isNarrow = !geometry.isDown && layout.width < 75 * layout.em;
      const usual = STAGES[stage][isNarrow ? "narrow" : "wide"];
      const [title, detail] = stage === "M" && !this.flow.M ? [`${data.row}s`, ""] : usual;
      const heading = el("b", {}, title.replace("hop", data.row));
      const parts = [heading, el("small", {}, ...explained(detail))];
      const properties = { class: "stage", style: geometry.titleStyle(stage) };
      if (!handlers.stage) return el("div", properties, ...parts);
      const link = {
        "aria-current": stage === layout.miniature,
        title: `Go to: ${STAGES[stage].wide[0]}`,
      };
      return button({ ...properties, ...link, onclick: () => handlers.stage(stage) }, ...parts);
    });
  }

  buildWord(label, word) {
    const { geometry, flow, data } = this;
    const [middle, token] = [geometry.words[word], flow.tokens[word]];
    const className = data.unknown.includes(token) ? "flow-word unknown" : "flow-word";
    const style = geometry.boxStyle("words", middle, geometry.wordSizes[word]);
    const text = el("span", { class: className, style }, el("bdi", {}, label));
    const box = flow.H && geometry.boxStyle("H", middle, 0.72 * geometry.pitch);
    const state =
      flow.H &&
      el("span", { class: "state", style: box + this.stripes(flow.H, word, geometry.isDown) });
    return el("div", this.listeners({ token }), text, state);
  }

  buildHop(hop) {
    const { geometry, flow, data, layout } = this;
    const { name = "", words = [], note = "" } = data.roles[hop] ?? {};
    const isSmall = geometry.hopSize < (geometry.isDown ? 5 : 3) * layout.em;
    const title = el(
      "span",
      { class: "title" },
      badge(hop),
      el("bdi", {}, name || words.slice(0, 2).join(" ")),
    );
    const summary =
      flow.M &&
      el("span", {
        class: "summary",
        style: this.stripes(flow.M, hop, isSmall && geometry.isDown),
      });
    const properties = {
      class: isSmall ? "flow-hop small" : "flow-hop",
      style: geometry.boxStyle("M", this.hopMiddles[hop], geometry.hopSize),
      "aria-label": [`${data.row} ${hop + 1}`, name, note].filter(Boolean).join(": "),
      tabindex: layout.miniature ? -1 : 0,
      ...this.listeners({ hops: [hop] }),
    };
    return button(properties, title, summary, note && el("span", { class: "idle-note" }, note));
  }

  buildAnswers() {
    const { geometry, data } = this;
    this.answerMiddles = geometry.isDown ? [0.3, 0.7] : [0.32, 0.68];
    this.answerMiddles = this.answerMiddles.map((share) => share * geometry.breadth);
    if (data.push_axis?.answer_side) this.answerMiddles.reverse();
    return this.flow.answers.map((answer, index) => {
      const hops = range(this.r).filter((hop) => this.answerOf(hop) === index);
      const style = geometry.boxStyle("answer", this.answerMiddles[index], geometry.answerSize);
      const listeners = { ...this.listeners({ hops }), onclick: null };
      const className = index === 0 ? "flow-answer predicted" : "flow-answer";
      return el("div", { class: className, style, ...listeners }, el("bdi", {}, answer));
    });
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
      const hops = range(this.r).filter((hop) => this.answerOf(hop) === answer);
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

  buildFooter() {
    const { flow, data, layout } = this;
    this.readout = el("p", { class: "reading" });
    if (layout.miniature) return [];
    const stripes = flow.H ?? flow.M;
    const footer = el(
      "div",
      { class: "flow-foot" },
      this.readout,
      stripes && legendElement(stripes.legend),
    );
    const notes = data.notes.map((note) => el("p", { class: "note" }, note));
    return [footer, ...flow.notes.map((note) => smallPrint(note)), ...notes];
  }

  /** The CSS for a row of a shading as stripes. */
  stripes({ levels, legend }, row, isDown) {
    const paint = painter(this.root, legend.hues);
    const step = 100 / levels[row].length;
    const stops = Array.from(
      levels[row],
      (level, unit) => `${paint(level)} 0 ${step * (unit + 1)}%`,
    );
    return `background:linear-gradient(${isDown ? 180 : 90}deg,${stops}) rgb(var(--paper))`;
  }

  listeners(selection) {
    if (this.layout.miniature) return {};
    const { hover, pin } = this.handlers;
    const { hops, token } = selection;
    return {
      onpointerenter: () => hover(selection),
      onpointerleave: () => hover({}),
      onclick: () => pin(hops ? { hops } : { token }),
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

    this.picture.classList.toggle("following", hops.length + words.length > 0);
    for (const [word, node] of this.wordNodes.entries())
      node.classList.toggle("lit", isLitWord(word));
    for (const [hop, node] of this.hopNodes.entries()) {
      node.classList.toggle("lit", litHops.includes(hop));
      node.ariaPressed = pinned.includes(hop);
      node.style.setProperty("--hue", `var(--${hues[hop]})`);
      setBadgeHue(node.querySelector(".badge"), hues[hop]);
    }
    for (const [index, node] of this.answerNodes.entries()) {
      node.classList.toggle(
        "lit",
        litHops.some((hop) => this.answerOf(hop) === index),
      );
    }
    for (const [index, { hop, word }] of this.ribbons.entries()) {
      const isAttention = word !== undefined;
      const isLit =
        litHops.includes(hop) && (!isAttention || !words.length || words.includes(word));
      const hue = isAttention && data.roles[hop]?.muted && !isLit ? "slate" : hues[hop];
      this.ribbonNodes[index].setAttribute("class", isLit ? "lit" : "");
      this.ribbonNodes[index].style.stroke = `rgb(var(--${hue}))`;
    }
    this.readout.replaceChildren(...this.describe(hops, tokens));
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
