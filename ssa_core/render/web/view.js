// The hop view: one or two panes, and the hovering and pinning that link their parts.
import { decodeArrays } from "./data.js";
import {
  clamp,
  componentRoot,
  deepEqual,
  el,
  fontSize,
  heightBelow,
  keepingFocus,
  range,
  setPressed,
  toggleGroup,
} from "./dom.js";
import { listenForKeys } from "./keys.js";
import { morph } from "./morph.js";
import { PaneView } from "./pane.js";
import { HopRows } from "./rows.js";
import { legendElement } from "./shades.js";

const MAX_HEIGHT_CUT = 400; // pixels
const MIN_FONT_SIZE = 12;
const HINT =
  "Point at a hop, a word or a square. Click pins, Esc releases; " +
  "arrow keys step through hops, with Shift through words.";

/**
 * Draw a scene inside `parent`, keeping what is pinned if one is there already.
 *
 * Options:
 * - `state`: the map, the mode of AAᵀ and the pinned hops. `onChange` is called with a new one.
 * - `onAnswer`: called with the target whose answer was clicked.
 * - `pageKeys`: the keys work without focus.
 * - `fit`: the view shrinks to end within the window, leaving `below` pixels under it.
 * - `parts` and `map`: show only these.
 * - `fixedColumns`: columns stay in place, whatever the hops' favourite words are.
 * - `classes`: any of the CSS classes `bare`, `large` and `named`.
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
    this.state = { map: "attention", square: "product", hops: [] };
    this.pinnedGroup = null;
    this.hovered = {};
    this.activeSide = 0; // the pane that the keys control
    this.panes = [];
    this.heightCut = 0; // pixels taken from the rows and the text, to fit the window
    this.compact = false; // whether the text has a smaller font, for the same reason
    this.listeners = new AbortController();
    listenForKeys(this, pageKeys, this.listeners.signal);
    this.resizeObserver = new ResizeObserver(() => {
      if (root.clientWidth === this.width) return;
      requestAnimationFrame(() => root.isConnected && this.build());
    });
    this.resizeObserver.observe(root);
  }

  close() {
    this.listeners.abort();
    this.resizeObserver.disconnect();
    this.root.view = null;
  }

  update(scene, options) {
    const state = Object.assign(this.state, options.state);
    if (!deepEqual(scene.panes[0].tokens, this.scene?.panes[0].tokens)) this.pinnedGroup = null;
    if (!deepEqual(matrixShapes(scene), this.scene && matrixShapes(this.scene))) this.hovered = {};
    this.scene = scene;
    this.options = options;
    state.map = options.map ?? state.map;
    if (!scene.panes[0].maps[state.map]) state.map = "attention";
    const validPins = ([r], side) => (state.hops[side] ?? []).filter((hop) => hop < r);
    state.hops = matrixShapes(scene).map(validPins);
    this.build();
  }

  /** Show another frame of a replay. If the text is the same, it is only reshaded. */
  showFrame(scene) {
    const [pane] = this.panes;
    const next = decodeArrays(scene);
    if (!pane.canShow(next.panes[0])) {
      this.update(next, { ...this.options, state: undefined });
      return;
    }
    this.scene = next;
    pane.updateWeights(next.panes[0]);
    this.show();
  }

  build() {
    keepingFocus(this.root, () => this.drawToFit());
  }

  drawToFit() {
    this.root.style.fontSize = "";
    this.draw();
    if (!this.options.fit || this.width < 700) return;
    this.fitText();
    this.fitRows();
    if (this.root.classList.contains("large")) this.shrinkFont();
  }

  /** Measure how many pixels the view runs past the bottom of the window. */
  overflowHeight() {
    const panes = this.root.querySelector(".panes");
    const remarks = this.root.querySelector(".remarks")?.offsetHeight ?? 0;
    return panes.offsetHeight + remarks + (this.options.below ?? 0) - heightBelow(panes);
  }

  /** Shrink every font. This is the last resort when presenting, where nobody can scroll. */
  shrinkFont() {
    for (let em = fontSize(this.root); this.overflowHeight() > 0 && em > MIN_FONT_SIZE; ) {
      em = Math.max(MIN_FONT_SIZE, 0.9 * em);
      this.root.style.fontSize = `${em}px`;
      this.draw();
    }
  }

  /** Switch the text to a smaller font before the rows get very short, and refit the rows. */
  fitText() {
    const em = fontSize(this.root);
    const heightCut = this.heightCut + this.overflowHeight();
    const compact = this.compact ? heightCut > -6 * em : heightCut > 5 * em;
    if (compact === this.compact) return;
    this.compact = compact;
    this.heightCut = 0;
    this.draw();
  }

  fitRows() {
    // `heightCut` is kept, so that the next keystroke usually needs only one drawing.
    for (let tries = 0; tries < 3; tries++) {
      const overflow = this.overflowHeight();
      const heightCut = clamp(this.heightCut + Math.ceil(overflow) + 4, 0, MAX_HEIGHT_CUT);
      const mustShrink = overflow > 0 && heightCut !== this.heightCut;
      const mayGrow = overflow <= 0 && tries === 0 && this.heightCut - heightCut >= 60;
      if (!mustShrink && !mayGrow) return;
      this.heightCut = heightCut;
      this.draw();
    }
  }

  draw() {
    const { root, scene, options } = this;
    const paired = scene.panes.length === 2;
    root.className = `ssa ${paired ? "paired" : "single"} ${options.classes ?? ""}`;
    this.width = root.clientWidth;
    const fullWidth = this.width || 800; // hidden for now: drawn again when it has a size
    const sideBySide = paired && fullWidth >= 860;
    const layout = {
      map: this.state.map,
      paired,
      width: sideBySide ? Math.floor((fullWidth - 36) / 2) : fullWidth,
      parts: options.parts,
      heightCut: options.fit ? this.heightCut : 0,
      compact: options.fit && this.compact,
      fixedColumns: options.fixedColumns,
    };
    for (const pane of this.panes) pane.text.unmount();
    this.panes = scene.panes.map(
      (data, side) => new PaneView(root, data, layout, this.handlersFor(side, data.groups)),
    );
    const difference = this.buildDifference(fullWidth);
    this.show();

    const headline = scene.headline && el("p", { class: "headline" }, scene.headline);
    const header = el("header", {}, headline);
    const nodes = this.panes.map((pane) => pane.node);
    const panes = el("div", { class: sideBySide ? "panes beside" : "panes" }, ...nodes);
    const footnotes = scene.remarks.join(" ");
    const remarks = footnotes && el("p", { class: "meaning remarks" }, footnotes);
    const next = el("div", {}, header, panes, remarks, difference);
    const hintParent = paired || options.fixedColumns ? next : next.querySelector(".rows-foot");
    hintParent.append(el("p", { class: "meaning hint" }, HINT));
    const switchParent = paired ? header : next.querySelector(".under-text");
    switchParent.append(this.buildMapSwitch());

    const reused = morph(root, next);
    for (const part of [...this.panes, this.difference]) part?.mount(reused);
  }

  buildMapSwitch() {
    const names = Object.entries(this.scene.panes[0].maps).map(([key, map]) => [key, map.name]);
    if (this.options.map || names.length < 2) return "";
    const maps = toggleGroup("Shade by", Object.fromEntries(names), (map) => {
      this.state.map = map;
      this.options.onChange?.(this.state);
      this.build();
    });
    return setPressed(maps, this.state.map);
  }

  buildDifference(width) {
    this.difference = null;
    if (!this.scene.difference) return "";
    const { shading, labels } = this.scene.difference;
    const rows = { shading, labels, names: [""], width, rowHeight: 26 };
    this.difference = new HopRows(this.root, rows, this.handlersFor(null, range(labels.length)));
    const heading = el("h2", {}, "Where the overall attention differs");
    const title = el("div", { class: "title" }, heading, legendElement(shading.legend));
    return el("section", { class: "difference" }, title, this.difference.node);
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
      hover: ({ hops, token }) => {
        const hovered = { side, hops, group: groups[token] };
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
    this.state.map = "evidence";
    this.options.onChange?.(this.state);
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
      pane.show({ hops, pinned, tokens, square: state.square });
    }
    this.difference?.show([], group === null ? [] : [group]);
  }

  revealPinned() {
    for (const pane of this.panes) {
      const [first] = tokensInGroup(pane.data.groups, this.pinnedGroup);
      if (first !== undefined) pane.text.scrollTo(first);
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
