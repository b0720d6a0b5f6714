// A transformer's heads: the hop view of one layer and one query, or all the heads at once.
import { decodeArrays } from "./data.js";
import {
  componentRoot,
  deepEqual,
  el,
  heightBelow,
  redraw,
  setPressed,
  smallPrint,
  toggleGroup,
} from "./dom.js";
import { HeadsMap } from "./heads-map.js";
import { paneAt } from "./heads-pane.js";
import { phrase, phrases } from "./phrases.js";
import { similarHeads } from "./similar-heads.js";
import { showScene } from "./view.js";

const VIEWS = { hops: "One layer", map: "All heads", alike: "Alike heads" };
const HINT =
  "Click a word to see what it attends to, and Shift-click to pin a second. " +
  "Arrow keys step through heads, with Shift through words.";

/**
 * Draw a scene that has `heads` inside `parent`. Options are those of `showScene`, and:
 * - `selection`: the layer, query and so on, as in patterns.py. By default, the scene's own.
 * - `onSelect`: called with a new selection, and with whether it takes another scene to show it.
 *   Without this there is no server, and only what the scene has can be shown.
 */
export function showHeads(parent, scene, options = {}) {
  const root = componentRoot(parent);
  root.explorer ??= new HeadsExplorer(root);
  root.explorer.update(decodeArrays(scene), options);
  return root.explorer;
}

class HeadsExplorer {
  constructor(root) {
    this.root = root;
    const oninput = () => this.select({ layer: this.slider.valueAsNumber - 1 });
    this.slider = el("input", { type: "range", min: 1, "aria-label": "Layer", oninput });
    this.layerLabel = el("b");
    const chooseSpecial = (value) => this.select({ special: value === "true" });
    this.specials = toggleGroup("Special tokens", { true: "", false: "Without" }, chooseSpecial);
    this.views = toggleGroup("View", VIEWS, (view) => this.switchTo(view));
    const layer = el("label", { class: "layer" }, this.layerLabel, this.slider);
    const controls = el("div", { class: "heads-controls" }, this.views, layer, this.specials);
    [this.viewHost, this.overview, this.notes] = [el("div"), el("div"), el("div")];
    root.replaceChildren(controls, this.viewHost, this.overview, this.notes);
    this.resizeObserver = new ResizeObserver(() =>
      requestAnimationFrame(() => root.isConnected && this.drawOverview()),
    );
    this.resizeObserver.observe(root);
  }

  close() {
    this.resizeObserver.disconnect();
    this.view.close();
    this.root.explorer = null;
  }

  /** The state that the Share menu needs to export what is on screen. */
  get state() {
    return { ...this.view.state, view: this.mode, selection: this.selection };
  }

  update({ panes: [base], heads: data }, options) {
    const before = { tokens: this.base?.tokens, query: this.selection?.query };
    Object.assign(this, { base, data, options });
    Object.assign(phrases, data.phrases);
    this.selection = options.selection ?? data.asked;
    const mode = options.view ?? options.state?.view;
    this.mode = mode in VIEWS ? mode : "hops";
    this.draw(options.state);
    const query = movedQuery(before, base.tokens);
    if (before.query === this.selection.query && query !== before.query) this.select({ query });
    else this.requestMissing();
  }

  requestMissing() {
    if (this.options.onSelect && this.lacksData) this.report();
  }

  /** Go back to what the scene was made for. */
  forgetSelection() {
    this.selection = this.data.asked;
    this.draw();
  }

  select(change, state) {
    this.selection = { ...this.selection, ...change };
    const isComing = "query" in change && !this.data.queries.includes(change.query);
    if (!isComing) this.draw(state);
    this.report();
  }

  switchTo(mode, change = {}, state = undefined) {
    this.mode = mode;
    this.select(change, state);
    this.options.onChange?.(this.state);
  }

  /** The selection, with what the open view needs. */
  get wanted() {
    const head = this.mode === "map" ? (this.view.state.hops[0][0] ?? null) : null;
    return { ...this.selection, head, overview: this.mode !== "hops" };
  }

  get lacksData() {
    const { data, wanted } = this;
    const { layer, query } = this.resolve(wanted);
    const lacksHead = wanted.head !== null && !this.hasPattern(layer, wanted.head);
    return !data.queries.includes(query) || lacksHead || (wanted.overview && !this.thumbnails);
  }

  report() {
    this.selection = this.wanted;
    this.options.onSelect?.(this.selection, this.lacksData);
  }

  /** Put the defaults in place of a layer or a query that is unset, or that there is not. */
  resolve({ layer, query }) {
    const { layers, default_query: usual } = this.data;
    const valid = (index, total, fallback) => (index !== null && index < total ? index : fallback);
    return {
      layer: valid(layer, layers, layers - 1),
      query: valid(query, this.base.tokens.length, usual),
    };
  }

  get isWhole() {
    return this.data.queries.length === this.base.tokens.length;
  }

  hasPattern(layer, head) {
    const { asked } = this.data;
    return this.isWhole || (asked.head === head && this.resolve(asked).layer === layer);
  }

  get thumbnails() {
    return this.data.thumbnails[this.selection.special ? "with" : "without"];
  }

  /** Until the rows of a new query have come, those of the last one stay. */
  draw(state) {
    const { base, data, mode, options } = this;
    const { layer, query } = this.resolve(this.selection);
    const { special } = this.selection;
    this.shown = { layer, special, query: data.queries.includes(query) ? query : data.queries[0] };
    this.root.className = `ssa heads ${options.classes?.includes("large") ? "large" : ""}`;
    this.showControls();
    const pane = paneAt(base, data, this.shown);
    const fields = { word: pane.query_label, layer: layer + 1 };
    const titles = {
      headline: phrase("QUERY_TITLE", fields),
      evidenceHeadline: phrase("EVIDENCE_TITLE", fields),
    };
    const canAsk = options.onSelect || this.isWhole;
    this.view = showScene(
      this.viewHost,
      { panes: [pane], ...titles, remarks: [] },
      {
        ...options,
        state,
        hint: canAsk ? HINT : undefined,
        fit: options.fit && mode === "hops",
        classes: `${options.classes ?? ""} ${mode === "hops" ? "" : "text-only"}`,
        onQuery: canAsk && ((token) => this.select({ query: token })),
        onPoint: (tokens) => this.map?.point(tokens),
        onChange: () => this.pinsChanged(),
      },
    );
    this.drawOverview();
    this.notes.replaceChildren(...this.remarks().map((note) => el("p", { class: "note" }, note)));
  }

  pinsChanged() {
    this.options.onChange?.(this.state);
    this.drawOverview();
    if (this.wanted.head !== this.selection.head) this.report();
  }

  showControls() {
    const { data, base, shown } = this;
    Object.assign(this.slider, { max: data.layers, value: shown.layer + 1 });
    this.layerLabel.textContent = `Layer ${shown.layer + 1} of ${data.layers}`;
    this.slider.parentNode.hidden = data.layers === 1;
    const names = [...new Set(data.special.map((token) => base.labels[token]))].slice(0, 2);
    const subject = data.is_causal ? "the first token" : names.join(" and ");
    this.specials.firstChild.textContent = `With ${subject}`;
    this.specials.hidden = names.length === 0;
    this.views.hidden = Boolean(this.options.view);
    setPressed(this.specials, String(shown.special));
    setPressed(this.views, this.mode);
  }

  remarks() {
    const { selection, data, base } = this;
    const { layer, query } = this.resolve(selection);
    const [word, n] = [base.labels[query], base.tokens.length];
    return [
      selection.layer > layer && `There is no layer ${selection.layer + 1}, so this is the last.`,
      selection.query >= n &&
        `There is no token ${selection.query + 1}, so the query is “${word}”.`,
      !this.options.onSelect &&
        !this.isWhole &&
        `This text has too many weights to keep them all. What “${word}” attends to is here for ` +
          `all ${data.layers * data.heads} heads, with a small picture of each. Other queries are ` +
          "left out: choose one before saving.",
    ].filter(Boolean);
  }

  /** Draw only after a change, since a drawing would close an open list. */
  drawOverview() {
    const { root, base, data, mode, shown, thumbnails } = this;
    const { hops, map } = this.view.state;
    const chosen = { ...shown, head: hops[0][0] ?? null, word: this.view.pinnedGroup };
    const hasPattern = chosen.head !== null && this.hasPattern(shown.layer, chosen.head);
    const content = [base.name, base.tokens, base.stats[0].value, data.rows[0][0], hasPattern];
    const looks = [mode, map, root.dataset.theme, root.clientWidth, Boolean(thumbnails)];
    const signature = JSON.stringify([chosen, content, looks]);
    if (signature === this.signature) return;
    this.signature = signature;
    this.map = null;
    if (mode === "hops") return this.overview.replaceChildren();
    if (!thumbnails) return this.overview.hasChildNodes() || this.overview.append(smallPrint("…"));
    const open = (layer, head) => this.switchTo("map", { layer }, { hops: [[head]] });
    if (mode === "alike") {
      return redraw(this.overview, similarHeads(root, data.similar, { thumbnails, open }));
    }
    const spec = {
      room: heightBelow(this.overview),
      base,
      data,
      thumbnails,
      chosen,
      hasPattern,
      showsEvidence: map === "evidence",
    };
    this.map = new HeadsMap(root, spec, { open, ...this.wordHandlers() });
    redraw(this.overview, this.map.node);
  }

  wordHandlers() {
    const { view } = this;
    return {
      canAsk: Boolean(view.options.onQuery),
      isComing: Boolean(this.options.onSelect),
      point: (token) => view.handlersFor(0, this.base.groups).hover({ token }),
      link: ({ query, word }) => {
        if (word !== undefined) view.pinnedGroup = word;
        view.commitSelection(0);
        if (query !== undefined && view.options.onQuery) this.select({ query });
      },
    };
  }
}

/** Where the query is now: it stays on its word when tokens come or go before it. */
function movedQuery({ tokens: before, query }, tokens) {
  if (!before || query === null || query >= before.length) return query;
  const moved = query + tokens.length - before.length;
  const hasSameStart = deepEqual(before.slice(0, query + 1), tokens.slice(0, query + 1));
  const hasSameEnd = moved >= 0 && deepEqual(before.slice(query), tokens.slice(moved));
  return hasSameEnd && !hasSameStart ? moved : query;
}
