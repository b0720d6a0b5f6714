// The hop view: one or two panes, and the pointing, pinning and keys that link their parts.
import { clamp, el, roomBelow, rootIn, switcher } from "./dom.js";
import { Pane } from "./pane.js";
import { Rows } from "./rows.js";
import { decoded, legendOf } from "./shades.js";

const HOP_STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };
const CONTROLS = "input:not([type=checkbox]), textarea, select, canvas, [contenteditable], .ssa button, [role^=menu], [role=radio], [role=tab], [role=dialog] *";
const MOST_SQUEEZE = 400; // pixels
const HINT = "Point at a hop, a word or a square. Click pins, Esc releases; arrow keys step through hops, with Shift through words.";

/**
 * Draw a scene inside `parent`, keeping what is pinned if one is there already.
 *
 * Options: `state`, what is chosen at first; `pageKeys`, the keys work without focus; `fit`, rows
 * shrink to end within the window; `parts`, the only ones to show; `map`, the only one to show;
 * `classes`, of which the style sheet knows `bare`, `large` and `named`.
 */
export function showScene(parent, scene, options = {}) {
  const root = rootIn(parent);
  root.view ??= new HopView(root, options);
  root.view.update(decoded(scene), options);
  return root.view;
}

class HopView {
  constructor(root, { pageKeys = false, state = {} }) {
    this.root = root;
    this.state = { map: "attention", square: "product", hops: [], ...state };
    this.pinnedGroup = null;
    this.pointed = {};
    this.active = 0; // the pane that the keys steer
    this.panes = [];
    this.squeeze = 0; // pixels taken from the rows and the text, to fit the window
    this.stop = new AbortController();
    const listen = { signal: this.stop.signal };
    root.addEventListener("keydown", (event) => this.onKey(event), listen);
    if (pageKeys) document.addEventListener("keydown", (event) => this.onPageKey(event), listen);
    this.resizing = new ResizeObserver(() => {
      if (root.clientWidth !== this.width) requestAnimationFrame(() => root.isConnected && this.build());
    });
    this.resizing.observe(root);
  }

  close() {
    this.stop.abort();
    this.resizing.disconnect();
    this.root.view = null;
  }

  update(scene, options) {
    if (String(scene.panes[0].tokens) !== String(this.scene?.panes[0].tokens)) this.pinnedGroup = null;
    Object.assign(this, { scene, options, pointed: {} });
    const hopsOf = (pane) => pane.squares.product.values.length;
    this.state.hops = scene.panes.map((pane, side) => (this.state.hops[side] ?? []).filter((hop) => hop < hopsOf(pane)));
    this.build();
  }

  build() {
    this.draw();
    // The squeeze is kept, so that the next keystroke usually needs only one drawing.
    for (let tries = 0; this.options.fit && this.width >= 700 && tries < 3; tries++) {
      const panes = this.root.querySelector(".panes");
      const over = panes.offsetHeight - roomBelow(panes);
      const squeeze = clamp(this.squeeze + Math.ceil(over) + 4, 0, MOST_SQUEEZE);
      if (over > 0 ? squeeze === this.squeeze : tries > 0 || this.squeeze - squeeze < 60) break;
      this.squeeze = squeeze;
      this.draw();
    }
  }

  draw() {
    const { root, scene, state, options } = this;
    state.map = options.map ?? state.map;
    const paired = scene.panes.length === 2;
    root.className = `ssa ${paired ? "paired" : "single"} ${this.options.classes ?? ""}`;
    this.width = root.clientWidth;
    const whole = this.width || 800; // hidden for now: drawn again when it has a size
    const beside = paired && whole >= 860;
    const width = beside ? Math.floor((whole - 36) / 2) : whole;
    const layout = { map: state.map, paired, width, parts: options.parts, squeeze: options.fit ? this.squeeze : 0 };
    const scrolled = this.panes.map((pane) => pane.text.node.scrollTop);
    this.panes = scene.panes.map((data, side) => new Pane(root, data, layout, this.handlers(side, data.groups)));
    const maps = Object.entries(scene.panes[0].maps).map(([key, map]) => [key, map.name]);
    this.maps = switcher("Shade by", Object.fromEntries(maps), (map) => this.setMap(map));
    this.maps.show(state.map);
    root.replaceChildren(
      el("header", {}, scene.headline && el("p", { class: "headline" }, scene.headline)),
      el("div", { class: beside ? "panes beside" : "panes" }, ...this.panes.map((pane) => pane.node)),
      this.differenceStrip(whole),
    );
    (paired ? root : root.querySelector(".rows-foot")).append(el("p", { class: "meaning hint" }, HINT));
    if (!options.map) root.querySelector(paired ? "header" : ".under-text").append(this.maps);
    this.show();
    this.panes.forEach((pane, side) => scrolled[side] && (pane.text.node.scrollTop = scrolled[side]));
  }

  setMap(map) {
    this.state.map = map;
    this.build();
    this.maps.querySelector("[aria-pressed=true]").focus();
  }

  differenceStrip(width) {
    this.difference = null;
    if (!this.scene.difference) return "";
    const { shading, labels } = this.scene.difference;
    const rows = { shading, labels, names: [""], width, rowHeight: 26 };
    this.difference = new Rows(this.root, rows, this.handlers(null, labels.map((_, group) => group)));
    const title = el("div", { class: "title" }, el("h2", {}, "Where the overall attention differs"), legendOf(shading.legend));
    return el("section", { class: "difference" }, title, this.difference.node);
  }

  /** What the parts of one pane call. They speak of their own tokens; the view, of groups. */
  handlers(side, groups) {
    const choose = ({ hops, token }, toggle) => {
      const off = (now, next) => toggle && String(now) === String(next);
      if (hops) this.state.hops[side] = off(this.state.hops[side], hops) ? [] : hops;
      if (token !== undefined) this.pinnedGroup = off(this.pinnedGroup, groups[token]) ? null : groups[token];
      this.active = side ?? this.active;
      this.pointed = {};
      this.show();
    };
    return {
      point: ({ hops, token }) => {
        const pointed = { side, hops, group: groups[token] };
        if (JSON.stringify(pointed) === JSON.stringify(this.pointed)) return;
        this.pointed = pointed;
        this.show();
      },
      choose,
      pin: (choice) => choose(choice, true),
      reveal: (choice) => {
        choose(choice);
        this.revealPinned();
      },
      square: (mode) => {
        this.state.square = mode;
        this.show();
      },
    };
  }

  show() {
    const { pointed, state } = this;
    const group = pointed.group ?? this.pinnedGroup;
    this.panes.forEach((pane, side) => {
      const { groups } = pane.data;
      const tokens = [];
      for (let i = groups.indexOf(group); i >= 0 && groups[i] === group; i++) tokens.push(i);
      const hops = (pointed.side === side && pointed.hops) || state.hops[side];
      pane.show({ hops, pinned: state.hops[side], tokens, square: state.square });
    });
    this.difference?.show([], group === null ? [] : [group]);
  }

  revealPinned() {
    for (const pane of this.panes) pane.text.scrollTo(pane.data.groups.indexOf(this.pinnedGroup));
  }

  onPageKey(event) {
    const [target] = event.composedPath();
    if (event.composedPath().includes(this.root)) return;
    const scrolls = /Up|Down/.test(event.key) && !this.root.matches(":hover");
    if (event.key === "Escape" || !(scrolls || target.closest?.(CONTROLS))) this.onKey(event);
  }

  onKey(event) {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const step = HOP_STEPS[event.key];
    const path = event.composedPath();
    const within = this.panes.findIndex((pane) => path.includes(pane.node));
    const side = within >= 0 ? within : (this.pointed.side ?? Math.min(this.active, this.panes.length - 1));
    const pane = this.panes[side];
    if (event.key === "Escape") {
      this.state.hops = this.panes.map(() => []);
      this.pinnedGroup = null;
    } else if (step && event.shiftKey) {
      const count = pane.data.groups.at(-1) + 1;
      this.pinnedGroup = ((this.pinnedGroup ?? (step > 0 ? -1 : 0)) + step + count) % count;
      this.revealPinned();
    } else if (step) {
      // After the last hop comes all of them together, and then the first again.
      const next = ((this.state.hops[side][0] ?? pane.r) + step + pane.r + 1) % (pane.r + 1);
      this.state.hops[side] = next < pane.r ? [next] : [];
      if (pane.rows.buttons.includes(path[0])) pane.rows.buttons[next]?.focus();
    } else return;
    if (step) {
      event.preventDefault();
      event.stopPropagation(); // or a notebook would also move to the next cell
    }
    this.active = side;
    this.pointed = {};
    this.show();
  }
}
