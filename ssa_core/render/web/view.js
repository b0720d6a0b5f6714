// The hop view: one or two panes, and the hovering and pinning that link their parts.
import { decodeArrays } from "./data.js";
import {
  classNames,
  componentRoot,
  deepEqual,
  el,
  fontSize,
  keepingFocus,
  range,
  setPressed,
  toggleGroup,
} from "./dom.js";
import { WindowFit } from "./fit.js";
import { FlowView } from "./flow.js";
import { explained } from "./glossary.js";
import { hasColours } from "./hop-colours.js";
import { listenForKeys } from "./keys.js";
import { arrange, morph, morphIfChanged, setAttributes } from "./morph.js";
import { PaneView } from "./pane.js";
import { HopRows } from "./rows.js";
import { legendElement } from "./shades.js";

const SIDE_BY_SIDE = 860; // pixels: from this width on, two panes stand side by side
const PHONE_WIDTH = 700; // pixels
const HINT =
  "Point at any part to follow it. Click pins, Esc releases; " +
  "arrow keys step through hops, with Shift through words.";
const VIEWS = { hops: "Each hop", flow: "Whole network" };

/**
 * Draw a scene inside `parent`, keeping what is pinned if one is there already.
 *
 * Options:
 * - `state`: the view, the map, the mode of AAᵀ, and the pinned hops and word. `onChange` gets
 *   a new one.
 * - `onAnswer`: called with the target whose answer was clicked.
 * - `pageKeys`: the keys work without focus.
 * - `fit`: the view shrinks to end within the window, leaving `below` pixels under it.
 * - `parts`, `map` and `view`: show only these.
 * - `hasViewSwitch`: false where the page has its own switch between the views.
 * - `onStage`: called with the stage of the flow whose title was clicked.
 * - `onQuery`: called with a word that was clicked, where Shift is then needed to pin one.
 * - `onPoint`: called with the tokens that are marked. `hint` replaces the line on what to do.
 * - `isReplay`: the scene is one of many frames, so the controls must suit them all.
 * - `miniature`: draw the flow as a small map, with that stage marked.
 * - `classes`: CSS classes. `large` is for a projector, `named` shows the model's name, `bare` leaves
 *   out the hint and the difference, and `aside` suits a narrow column beside a list.
 */
export function showScene(parent, scene, options = {}) {
  const root = componentRoot(parent);
  root.view ??= new HopView(root, options);
  root.view.update(decodeArrays(scene), options);
  return root.view;
}

class HopView {
  constructor(root, { pageKeys = false }) {
    this.root = root;
    this.state = { map: "attention", square: "product", hops: [], view: "hops", word: null };
    this.hovered = {};
    this.activeSide = 0; // the pane that the keys control
    this.panes = [];
    this.header = el("header");
    this.panesNode = el("div");
    this.hint = el("p");
    this.windowFit = new WindowFit(this);
    this.listeners = new AbortController();
    listenForKeys(this, pageKeys, this.listeners.signal);
    this.resizeObserver = new ResizeObserver(() => {
      if (root.clientWidth === this.width) return;
      requestAnimationFrame(() => root.isConnected && this.build());
    });
    this.resizeObserver.observe(root);
    const { signal } = this.listeners;
    document.fonts.addEventListener("loadingdone", () => this.fontsLoaded(), { signal });
  }

  /** Texts have other widths now, and a canvas has those of the fallback font. */
  fontsLoaded() {
    for (const pane of this.panes) pane.gram?.forgetDrawing();
    if (this.root.isConnected) this.build();
  }

  close() {
    this.listeners.abort();
    this.resizeObserver.disconnect();
    this.root.view = null;
  }

  /** The alignment group of the pinned word, or null if that word is no longer in its place. */
  get pinnedGroup() {
    const { side, token, label } = this.state.word ?? {};
    const pane = this.scene.panes[side];
    return pane && pane.labels[token] === label ? pane.groups[token] : null;
  }

  set pinnedGroup(group) {
    const side = this.scene.panes.findIndex(({ groups }) => groups.includes(group));
    const { groups, labels } = this.scene.panes[side] ?? {};
    const token = groups?.indexOf(group);
    this.state.word = side < 0 ? null : { side, token, label: labels[token] };
  }

  update(scene, options) {
    const state = Object.assign(this.state, options.state);
    if (!deepEqual(matrixShapes(scene), this.scene && matrixShapes(this.scene))) this.hovered = {};
    this.scene = scene;
    this.options = options;
    state.map = options.map ?? state.map;
    if (state.map === "evidence" && !scene.panes[0].maps.evidence) state.map = "attention";
    state.view = scene.flow && (options.view ?? state.view) === "flow" ? "flow" : "hops";
    const validPins = ([r], side) => (state.hops[side] ?? []).filter((hop) => hop < r);
    state.hops = matrixShapes(scene).map(validPins);
    this.build();
  }

  /** Show another frame of a replay, at the size that the last one was fitted to. */
  showFrame(scene) {
    const next = decodeArrays(scene);
    if (!deepEqual(matrixShapes(next), matrixShapes(this.scene))) {
      this.update(next, { ...this.options, state: undefined });
      return;
    }
    this.scene = next;
    this.draw();
  }

  build() {
    keepingFocus(this.root, () => this.drawToFit());
  }

  drawToFit() {
    this.root.style.fontSize = "";
    this.draw();
    if (this.isFitted) this.windowFit.fit();
  }

  /** A phone scrolls, and so do two panes that stand one above the other. */
  get isFitted() {
    return (
      this.options.fit && this.width >= (this.scene.panes.length === 2 ? SIDE_BY_SIDE : PHONE_WIDTH)
    );
  }

  draw() {
    const { root, scene, options } = this;
    const paired = scene.panes.length === 2;
    const className = classNames("ssa", paired ? "paired" : "single", options.classes);
    if (root.className !== className) root.className = className;
    this.width = root.clientWidth;
    const fullWidth = this.width || 800; // hidden for now: drawn again when it has a size
    const sideBySide = paired && fullWidth >= SIDE_BY_SIDE;
    const font = { em: fontSize(root) || 14, fontFamily: getComputedStyle(root).fontFamily };
    const layout = {
      ...font,
      map: this.state.map,
      paired,
      width: sideBySide ? Math.floor((fullWidth - 36) / 2) : fullWidth,
      parts: options.parts,
      classes: options.classes,
      miniature: options.miniature,
      budget: this.isFitted ? this.windowFit.budget : Infinity,
      compact: this.isFitted && this.windowFit.isCompact,
    };
    const Pane = this.state.view === "flow" ? FlowView : PaneView;
    this.panes = scene.panes.map((data, side) => {
      const pane = this.panes[side] instanceof Pane ? this.panes[side] : new Pane(root);
      pane.update(data, layout, this.handlersFor(side, data.groups), scene.flow);
      return pane;
    });
    setAttributes(this.panesNode, { class: sideBySide ? "panes beside" : "panes" });
    arrange(this.panesNode, ...this.panes.map((pane) => pane.node));
    this.updateHeader();
    this.updateDifference(fullWidth, font);
    const footnotes = scene.remarks.join(" ");
    const remarks = footnotes && el("p", { class: "meaning remarks" }, footnotes);
    this.remarks = morph(this.remarks, remarks);
    const hint = options.hint ?? HINT;
    morphIfChanged(this.hint, hint, () => el("p", { class: "meaning hint" }, hint));
    arrange(root, this.header, this.panesNode, this.remarks, this.difference?.node, this.hint);
    this.show();
    for (const pane of this.panes) pane.text?.overlayNumbers();
  }

  updateHeader() {
    const { scene, state, options } = this;
    const title = (state.map === "evidence" && scene.evidenceHeadline) || scene.headline;
    const hasViews = scene.flow && !options.view && options.hasViewSwitch !== false;
    const maps = this.mapNames();
    const hasMaps = !options.map && state.view !== "flow" && Object.keys(maps).length > 1;
    const build = () =>
      el(
        "header",
        {},
        title && el("p", { class: "headline" }, ...explained(title)),
        hasViews && this.buildSwitch("View", "view", VIEWS),
        hasMaps && this.buildSwitch("Shade by", "map", maps),
      );
    morphIfChanged(this.header, [title, hasViews && state.view, hasMaps && state.map, maps], build);
  }

  /** The names of what can shade the text. */
  mapNames() {
    const { attention, evidence } = this.scene.panes[0].maps;
    const names = { attention: attention.name };
    const hasMean = this.options.isReplay || this.scene.panes.some(hasColours);
    if (hasMean || this.state.map === "mean") names.mean = `Mean of ${this.scene.panes[0].row}s`;
    if (evidence) names.evidence = evidence.name;
    return names;
  }

  buildSwitch(label, field, names) {
    const group = toggleGroup(label, names, (value) => {
      this.state[field] = value;
      this.options.onChange?.(this.state);
      this.build();
    });
    return setPressed(group, this.state[field]);
  }

  updateDifference(width, font) {
    if (!this.scene.difference || this.root.matches(".bare, .large")) {
      this.difference = null;
      return;
    }
    this.difference ??= {
      node: el("section", { class: "difference" }),
      rows: new HopRows(this.root),
    };
    const { node, rows } = this.difference;
    const { shading, labels } = this.scene.difference;
    const gaps = labels.map(() => " ");
    const spec = { shading, labels, gaps, ...font, width, rowHeight: 28, maxHeight: 100 };
    rows.update(spec, this.handlersFor(null, range(labels.length)));
    const heading = el("h2", {}, "Where the overall attention differs");
    const title = el("div", { class: "title" }, heading, legendElement(shading.legend));
    arrange(node, morph(node.firstChild, title), rows.node);
  }

  /** Make a pane's event handlers, which convert its token indices to alignment groups. */
  handlersFor(side, groups) {
    const { state } = this;
    const choose = ({ hops, token }) => {
      if (hops) state.hops[side] = hops;
      if (token !== undefined) this.pinnedGroup = groups[token];
      this.commitSelection(side);
    };
    return {
      choose,
      answer: this.options.onAnswer && ((target) => this.chooseAnswer(target)),
      stage: this.options.onStage,
      query: this.options.onQuery,
      hover: ({ hops, token, isOnGram }) => {
        const hovered = { side, hops, group: groups[token], isOnGram };
        if (deepEqual(hovered, this.hovered)) return;
        this.hovered = hovered;
        this.show();
      },
      pin: ({ hops, token }) => {
        const group = groups[token];
        if (hops) state.hops[side] = deepEqual(hops, state.hops[side]) ? [] : hops;
        if (token !== undefined) this.pinnedGroup = group === this.pinnedGroup ? null : group;
        this.commitSelection(side);
      },
      reveal: (choice) => {
        choose(choice);
        this.revealPinned();
      },
      gramMode: (mode) => {
        state.square = mode;
        this.options.onChange?.(state);
        this.show();
      },
    };
  }

  /** Switch to the evidence map too, since the attention is the same for every answer. */
  chooseAnswer(target) {
    if (this.scene.panes[0].maps.evidence) this.state.map = "evidence";
    this.options.onChange?.(this.state);
    this.build(); // no new scene will come if this answer is chosen already
    this.options.onAnswer(target);
  }

  /** Report a new selection, clear the hover, and give the keys to the pane on that side. */
  commitSelection(side) {
    this.activeSide = side ?? this.activeSide;
    this.options.onChange?.(this.state);
    this.hovered = {};
    this.show();
  }

  show() {
    const { hovered, state } = this;
    const group = hovered.group ?? this.pinnedGroup;
    for (const [side, pane] of this.panes.entries()) {
      const pinned = state.hops[side];
      const hops = (hovered.side === side && hovered.hops) || pinned;
      const tokens = tokensInGroup(pane.data.groups, group);
      pane.show({ hops, pinned, tokens, square: state.square, isOnGram: hovered.isOnGram });
    }
    this.options.onPoint?.(tokensInGroup(this.scene.panes[0].groups, group));
    this.difference?.rows.show({ hops: [], tokens: group === null ? [] : [group] });
  }

  revealPinned() {
    for (const pane of this.panes) {
      const [first] = tokensInGroup(pane.data.groups, this.pinnedGroup);
      if (first !== undefined) pane.reveal?.(first);
    }
  }

  keyboardSide() {
    return this.hovered.side ?? Math.min(this.activeSide, this.panes.length - 1);
  }

  clearPins() {
    this.state.hops = this.panes.map(() => []);
    this.pinnedGroup = null;
    this.commitSelection(null);
  }

  /** Pin the next or previous hop. The cycle includes a stop with no hop pinned. */
  stepHop(side, step) {
    const { r } = this.panes[side];
    const next = ((this.state.hops[side][0] ?? r) + step + r + 1) % (r + 1);
    this.state.hops[side] = next < r ? [next] : [];
    this.commitSelection(side);
    return next;
  }

  stepWord(side, step) {
    const { query, tokens } = this.panes[side].data;
    if (this.options.onQuery)
      return this.options.onQuery((query + step + tokens.length) % tokens.length);
    const groups = [...new Set(this.panes[side].data.groups)];
    const current = groups.indexOf(this.pinnedGroup);
    const first = step > 0 ? 0 : -1;
    this.pinnedGroup = groups.at(current < 0 ? first : (current + step) % groups.length);
    this.revealPinned();
    this.commitSelection(side);
  }
}

function matrixShapes({ panes }) {
  return panes.map((pane) => [pane.gram.product.values.length, pane.tokens.length]);
}

/** List a group's tokens, which are adjacent. There are none for the other side's [CLS]. */
function tokensInGroup(groups, group) {
  const tokens = [];
  for (let token = groups.indexOf(group); token >= 0 && groups[token] === group; token++) {
    tokens.push(token);
  }
  return tokens;
}
