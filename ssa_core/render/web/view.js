// The hop view: one or two panes, and the pointing and pinning that link their parts.
import { decoded } from "./data.js";
import {
  clamp,
  el,
  emOf,
  keepingFocus,
  press,
  range,
  roomBelow,
  rootIn,
  same,
  switcher,
} from "./dom.js";
import { listenForKeys } from "./keys.js";
import { morph } from "./morph.js";
import { Pane } from "./pane.js";
import { Rows } from "./rows.js";
import { legendOf } from "./shades.js";

const MOST_SQUEEZE = 400; // pixels
const SMALLEST_TYPE = 12;
const HINT =
  "Point at a hop, a word or a square. Click pins, Esc releases; " +
  "arrow keys step through hops, with Shift through words.";

/**
 * Draw a scene inside `parent`, keeping what is pinned if one is there already.
 *
 * Options:
 * - `state`: what is chosen. `onChange` is told of a new choice.
 * - `onAnswer`: it is told the target that was chosen among several.
 * - `pageKeys`: the keys work without focus.
 * - `fit`: rows shrink to end within the window, less `below` pixels.
 * - `parts` and `map`: the only ones to show.
 * - `steady`: columns stay in place, whatever the hops' favourite words are.
 * - `classes`: the style sheet knows `bare`, `large` and `named`.
 */
export function showScene(parent, scene, options = {}) {
  const root = rootIn(parent);
  root.view ??= new HopView(root, options);
  root.view.update(decoded(scene), options);
  return root.view;
}

class HopView {
  constructor(root, { pageKeys = false }) {
    this.root = root;
    this.state = { map: "attention", square: "product", hops: [] };
    this.pinnedGroup = null;
    this.pointed = {};
    this.active = 0; // the pane that the keys steer
    this.panes = [];
    this.squeeze = 0; // pixels taken from the rows and the text, to fit the window
    this.compact = false; // the text has smaller type, for the same reason
    this.stop = new AbortController();
    listenForKeys(this, pageKeys, this.stop.signal);
    this.resizing = new ResizeObserver(() => {
      if (root.clientWidth === this.width) return;
      requestAnimationFrame(() => root.isConnected && this.build());
    });
    this.resizing.observe(root);
  }

  close() {
    this.stop.abort();
    this.resizing.disconnect();
    this.root.view = null;
  }

  update(scene, options) {
    const state = Object.assign(this.state, options.state);
    if (!same(scene.panes[0].tokens, this.scene?.panes[0].tokens)) this.pinnedGroup = null;
    if (!same(shapeOf(scene), this.scene && shapeOf(this.scene))) this.pointed = {};
    this.scene = scene;
    this.options = options;
    state.map = options.map ?? state.map;
    if (!scene.panes[0].maps[state.map]) state.map = "attention";
    state.hops = shapeOf(scene).map(([r], side) => (state.hops[side] ?? []).filter((h) => h < r));
    this.build();
  }

  /** Another network's reading. Where the text is the same, that is only shaded again. */
  turnTo(scene) {
    const [pane] = this.panes;
    const next = decoded(scene);
    if (!pane.canShow(next.panes[0])) {
      this.update(next, { ...this.options, state: undefined });
      return;
    }
    this.scene = next;
    pane.refill(next.panes[0]);
    this.show();
  }

  build() {
    keepingFocus(this.root, () => this.drawToFit());
  }

  drawToFit() {
    this.root.style.fontSize = "";
    this.draw();
    if (!this.options.fit || this.width < 700) return;
    this.squeezeText();
    this.squeezeRows();
    if (this.root.classList.contains("large")) this.shrinkType();
  }

  /** The pixels by which it runs past the bottom of the window. */
  excess() {
    const panes = this.root.querySelector(".panes");
    const remarks = this.root.querySelector(".remarks")?.offsetHeight ?? 0;
    return panes.offsetHeight + remarks + (this.options.below ?? 0) - roomBelow(panes);
  }

  /** The last resort of a presenter, who cannot scroll. */
  shrinkType() {
    for (let em = emOf(this.root); this.excess() > 0 && em > SMALLEST_TYPE; ) {
      em = Math.max(SMALLEST_TYPE, 0.9 * em);
      this.root.style.fontSize = `${em}px`;
      this.draw();
    }
  }

  /** Before the rows get very low, the text takes smaller type and they start afresh. */
  squeezeText() {
    const em = emOf(this.root);
    const squeeze = this.squeeze + this.excess();
    const compact = this.compact ? squeeze > -6 * em : squeeze > 5 * em;
    if (compact === this.compact) return;
    this.compact = compact;
    this.squeeze = 0;
    this.draw();
  }

  squeezeRows() {
    // The squeeze is kept, so that the next keystroke usually needs only one drawing.
    for (let tries = 0; tries < 3; tries++) {
      const over = this.excess();
      const squeeze = clamp(this.squeeze + Math.ceil(over) + 4, 0, MOST_SQUEEZE);
      const mustShrink = over > 0 && squeeze !== this.squeeze;
      const mayGrow = over <= 0 && tries === 0 && this.squeeze - squeeze >= 60;
      if (!mustShrink && !mayGrow) return;
      this.squeeze = squeeze;
      this.draw();
    }
  }

  draw() {
    const { root, scene, options } = this;
    const paired = scene.panes.length === 2;
    root.className = `ssa ${paired ? "paired" : "single"} ${options.classes ?? ""}`;
    this.width = root.clientWidth;
    const whole = this.width || 800; // hidden for now: drawn again when it has a size
    const beside = paired && whole >= 860;
    const layout = {
      map: this.state.map,
      paired,
      width: beside ? Math.floor((whole - 36) / 2) : whole,
      parts: options.parts,
      squeeze: options.fit ? this.squeeze : 0,
      compact: options.fit && this.compact,
      steady: options.steady,
    };
    for (const pane of this.panes) pane.text.leave();
    this.panes = scene.panes.map(
      (data, side) => new Pane(root, data, layout, this.handlers(side, data.groups)),
    );
    const difference = this.differenceStrip(whole);
    this.show();

    const headline = scene.headline && el("p", { class: "headline" }, scene.headline);
    const header = el("header", {}, headline);
    const nodes = this.panes.map((pane) => pane.node);
    const panes = el("div", { class: beside ? "panes beside" : "panes" }, ...nodes);
    const remarks =
      scene.remarks.length > 0 && el("p", { class: "meaning remarks" }, scene.remarks.join(" "));
    const next = el("div", {}, header, panes, remarks, difference);
    const hintPlace = paired || options.steady ? next : next.querySelector(".rows-foot");
    hintPlace.append(el("p", { class: "meaning hint" }, HINT));
    const switchPlace = paired ? header : next.querySelector(".under-text");
    switchPlace.append(this.mapSwitch());

    const kept = morph(root, next);
    for (const part of [...this.panes, this.difference]) part?.enter(kept);
  }

  /** Nothing, where there is only one map to show. */
  mapSwitch() {
    const names = Object.entries(this.scene.panes[0].maps).map(([key, map]) => [key, map.name]);
    if (this.options.map || names.length < 2) return "";
    const maps = switcher("Shade by", Object.fromEntries(names), (map) => {
      this.state.map = map;
      this.options.onChange?.(this.state);
      this.build();
    });
    return press(maps, this.state.map);
  }

  differenceStrip(width) {
    this.difference = null;
    if (!this.scene.difference) return "";
    const { shading, labels } = this.scene.difference;
    const rows = { shading, labels, names: [""], width, rowHeight: 26 };
    this.difference = new Rows(this.root, rows, this.handlers(null, range(labels.length)));
    const heading = el("h2", {}, "Where the overall attention differs");
    const title = el("div", { class: "title" }, heading, legendOf(shading.legend));
    return el("section", { class: "difference" }, title, this.difference.node);
  }

  /** What the parts of one pane call. They speak of their own tokens; the view, of groups. */
  handlers(side, groups) {
    const { state } = this;
    const choose = ({ hops, token }) => {
      if (hops) state.hops[side] = hops;
      if (token !== undefined) this.pinnedGroup = groups[token];
      this.settle(side);
    };
    return {
      choose,
      answer: this.options.onAnswer && ((target) => this.chooseAnswer(target)),
      point: ({ hops, token }) => {
        const pointed = { side, hops, group: groups[token] };
        if (same(pointed, this.pointed)) return;
        this.pointed = pointed;
        this.show();
      },
      pin: ({ hops, token }) => {
        const group = groups[token];
        if (hops) state.hops[side] = same(hops, state.hops[side]) ? [] : hops;
        if (token !== undefined) this.pinnedGroup = group === this.pinnedGroup ? null : group;
        this.settle(side);
      },
      reveal: (choice) => {
        choose(choice);
        this.revealPinned();
      },
      square: (mode) => {
        state.square = mode;
        this.options.onChange?.(state);
        this.show();
      },
    };
  }

  /** Its evidence is what there is to see of one answer: the attention is the same for all. */
  chooseAnswer(target) {
    this.state.map = "evidence";
    this.options.onChange?.(this.state);
    this.options.onAnswer(target);
  }

  /** After a choice: it shows in place of what was pointed at, and its pane takes the keys. */
  settle(side) {
    this.active = side ?? this.active;
    this.options.onChange?.(this.state);
    this.pointed = {};
    this.show();
  }

  show() {
    const { pointed, state } = this;
    const group = pointed.group ?? this.pinnedGroup;
    for (const [side, pane] of this.panes.entries()) {
      const pinned = state.hops[side];
      const hops = (pointed.side === side && pointed.hops) || pinned;
      pane.show({ hops, pinned, tokens: tokensIn(pane.data.groups, group), square: state.square });
    }
    this.difference?.show([], group === null ? [] : [group]);
  }

  revealPinned() {
    for (const pane of this.panes) {
      const [first] = tokensIn(pane.data.groups, this.pinnedGroup);
      if (first !== undefined) pane.text.scrollTo(first);
    }
  }

  steeredSide() {
    return this.pointed.side ?? Math.min(this.active, this.panes.length - 1);
  }

  release() {
    this.state.hops = this.panes.map(() => []);
    this.pinnedGroup = null;
    this.settle(null);
  }

  /** After the last hop comes all of them together, and then the first again. */
  stepHop(side, step) {
    const { r } = this.panes[side];
    const next = ((this.state.hops[side][0] ?? r) + step + r + 1) % (r + 1);
    this.state.hops[side] = next < r ? [next] : [];
    this.settle(side);
    return next;
  }

  stepWord(side, step) {
    const groups = [...new Set(this.panes[side].data.groups)];
    const now = groups.indexOf(this.pinnedGroup);
    const first = step > 0 ? 0 : -1;
    this.pinnedGroup = groups.at(now < 0 ? first : (now + step) % groups.length);
    this.revealPinned();
    this.settle(side);
  }
}

/** Of each pane's A. */
function shapeOf({ panes }) {
  return panes.map((pane) => [pane.squares.product.values.length, pane.tokens.length]);
}

/** A group's tokens stand together. One side may have none, as for the other side's [CLS]. */
function tokensIn(groups, group) {
  const tokens = [];
  for (let token = groups.indexOf(group); token >= 0 && groups[token] === group; token++) {
    tokens.push(token);
  }
  return tokens;
}
