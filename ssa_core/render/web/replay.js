// A replay: sliders that step one hop view through many models' attention on the same text.
import { classNames, componentRoot, deepEqual, el } from "./dom.js";
import { explained } from "./glossary.js";
import { ChartLegend, metricStyles, Slider } from "./slider.js";
import { showScene } from "./view.js";

const FRAME_DURATION = 1300; // ms
const FADE_DURATION = 450; // ms
const WAITING = "This frame's network is still reading the new text…";

/**
 * Draw a replay inside `parent`, keeping the sliders where they are if one is there already.
 *
 * Options are those of `showScene`, and:
 * - `place`: each slider's value, by its name. `onPlace` is called with a new one.
 * - `play`: the name of a slider to play at once.
 * - `brief`: hide the note on where the frames come from.
 * - `singleFrame`: the `index` and `pane` of one frame, for a newer text than the replay's. No other
 *   pane is shown then. The charts and captions stay, so they must not depend on the text.
 */
export function showReplay(parent, replay, options = {}) {
  const root = componentRoot(parent);
  const controlsOf = (each) => [each.sliders, each.label, Object.keys(each.frames[0].metrics)];
  if (!root.player || !deepEqual(controlsOf(root.player.replay), controlsOf(replay))) {
    root.player?.close();
    root.player = new Player(root, replay);
  }
  root.player.update(replay, options);
  return root.player;
}

class Player {
  constructor(root, { sliders, start, frames, label, measured_on: source }) {
    const measures = metricStyles(frames[0].metrics, label);
    this.root = root;
    this.place = [...start];
    this.sliders = sliders.map((axis, index) => {
      const move = (position) => {
        this.stop();
        this.moveTo(index, position);
      };
      const play = () => (this.playing === index ? this.stop() : this.play(index));
      return new Slider(axis, { measures, source, move, play });
    });
    this.legend = new ChartLegend(measures, source);
    const parts = [...this.sliders, this.legend].map((part) => part.node);
    const controls = el("div", { class: "controls" }, ...parts);
    this.sentence = el("p", { class: "headline", role: "status" });
    this.viewHost = el("div");
    this.source = el("p", { class: "meaning source" });
    root.replaceChildren(controls, this.sentence, this.viewHost, this.source);
  }

  update(replay, options) {
    const first = !this.replay;
    Object.assign(this, { replay, options });
    this.root.className = classNames("ssa replay", options.classes?.includes("large") && "large");
    for (const [index, { name, values }] of replay.sliders.entries()) {
      const requested = options.place?.[name];
      if (requested) this.place[index] = nearest(values, requested);
      else if (options.place) this.place[index] = replay.start[index];
    }
    if (this.source.textContent !== replay.source)
      this.source.replaceChildren(...explained(replay.source));
    this.source.hidden = Boolean(options.brief);
    this.showControls();
    const below = this.source.offsetHeight;
    this.view = showScene(this.viewHost, this.scene(), { ...options, isReplay: true, below });
    if (!first || !options.play) return;
    this.play(replay.sliders.findIndex(({ name }) => name === options.play));
  }

  close() {
    this.stop();
    this.view?.close();
    this.root.player = null;
  }

  /** The state that the Share menu needs to export what is on screen. */
  get state() {
    return { ...this.view.state, place: this.place };
  }

  /** What to ask the server for, to get the frame on screen for another text. */
  get frameRequest() {
    const [{ maps, gram }] = this.view.scene.panes;
    const { hops, overall } = maps.attention;
    const tops = { weight: hops.top, mean: overall.top, product: gram.product.top };
    return { index: this.frameIndexAt(this.place), min_tops: tops };
  }

  frameIndexAt(place) {
    const { sliders, cells } = this.replay;
    const cell = place.reduce((sum, position, i) => sum * sliders[i].values.length + position, 0);
    return cells[cell];
  }

  frameAt(place) {
    return this.replay.frames[this.frameIndexAt(place)];
  }

  scene() {
    const pane = { ...this.replay.frames[0].pane, ...this.frameAt(this.place).pane };
    return { panes: [this.options.singleFrame?.pane ?? pane], remarks: [] };
  }

  showControls() {
    const frame = this.frameAt(this.place);
    for (const [index, slider] of this.sliders.entries()) {
      const metricsAt = (_, position) => this.frameAt(this.place.with(index, position)).metrics;
      slider.show(this.place[index], slider.axis.values.map(metricsAt), this.playing === index);
    }
    this.legend.show(frame.metrics);
    const { singleFrame } = this.options;
    const isWaiting = Boolean(singleFrame) && singleFrame.index !== this.frameIndexAt(this.place);
    this.viewHost.classList.toggle("waiting", isWaiting);
    const sentence = isWaiting ? WAITING : frame.sentence;
    if (this.sentence.textContent === sentence) return;
    this.sentence.replaceChildren(...explained(sentence));
  }

  moveTo(index, position) {
    this.place[index] = position;
    this.view.showFrame(this.scene()); // first: it reads styles, which a DOM change invalidates
    this.showControls();
    const values = this.replay.sliders.map(({ name, values }, i) => [name, values[this.place[i]]]);
    this.options.onPlace?.(Object.fromEntries(values));
  }

  /** Play a slider from its start, or from where it was paused. */
  play(index) {
    const last = this.replay.sliders[index].values.length - 1;
    const rewinds = this.paused !== index || this.place[index] === last;
    this.stop();
    this.playing = index;
    const step = (position) => {
      if (!this.root.isConnected) return;
      this.crossFade(() => this.moveTo(index, position));
      if (position === last) this.stop();
      else this.timer = setTimeout(() => step(position + 1), FRAME_DURATION);
    };
    step(rewinds ? 0 : this.place[index] + 1);
  }

  stop() {
    clearTimeout(this.timer);
    if (this.playing === undefined) return;
    this.paused = this.playing;
    this.playing = undefined;
    this.showControls();
  }

  /** Change the frame and fade the colours. Numbers change at once. */
  crossFade(changeFrame) {
    const tokens = [...this.viewHost.querySelectorAll("[data-token], .row-text span")].slice(
      0,
      400,
    );
    const before = tokens.map((token) => token.style.backgroundColor || "transparent");
    changeFrame();
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    for (const [i, token] of tokens.entries()) {
      token.animate([{ backgroundColor: before[i], offset: 0 }], FADE_DURATION);
    }
    for (const canvas of this.viewHost.querySelectorAll("canvas")) {
      canvas.animate([{ opacity: 0.4, offset: 0 }], FADE_DURATION);
    }
  }
}

/** Find the position nearest to a value from a URL, which may lie between two frames. */
function nearest(values, requested) {
  if (values.includes(requested)) return values.indexOf(requested);
  const distances = values.map((value) => Math.abs(Number(value) - Number(requested)));
  return Math.max(0, distances.indexOf(Math.min(...distances)));
}
