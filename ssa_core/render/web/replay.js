// A replay: sliders that turn one hop view through many networks' readings of a text.
import { el, rootIn, same } from "./dom.js";
import { Key, measuresOf, Slider } from "./slider.js";
import { showScene } from "./view.js";

const BEAT = 1300; // ms for each frame, when it plays
const EASE = 450; // ms

/**
 * Draw a replay inside `parent`, keeping the sliders where they are if one is there already.
 *
 * Options are those of `showScene`, and: `place`, each slider's value by its name; `onPlace`, which
 * is told of a new one; `play`, the name of a slider to play at once; `brief`, the small print
 * on where the frames come from is left out.
 */
export function showReplay(parent, replay, options = {}) {
  const root = rootIn(parent);
  const controlsOf = ({ sliders, label, frames }) => [
    sliders,
    label,
    Object.keys(frames[0].metrics),
  ];
  if (!root.player || !same(controlsOf(root.player.replay), controlsOf(replay))) {
    root.player?.close();
    root.player = new Player(root, replay);
  }
  root.player.update(replay, options);
  return root.player;
}

class Player {
  constructor(root, { sliders, start, frames, label, measured_on: source }) {
    const measures = measuresOf(frames[0].metrics, label);
    this.root = root;
    this.place = [...start];
    this.sliders = sliders.map((axis, index) => {
      const move = (position) => {
        this.stop();
        this.go(index, position);
      };
      const play = () => (this.playing === index ? this.stop() : this.play(index));
      return new Slider(axis, { measures, source, move, play });
    });
    this.key = new Key(measures, source);
    const parts = [...this.sliders, this.key].map((part) => part.node);
    const controls = el("div", { class: "controls" }, ...parts);
    this.sentence = el("p", { class: "headline", role: "status" });
    this.stage = el("div");
    this.source = el("p", { class: "meaning source" });
    root.replaceChildren(controls, this.sentence, this.stage, this.source);
  }

  update(replay, options) {
    const first = !this.replay;
    Object.assign(this, { replay, options });
    this.root.className = `ssa replay ${options.classes?.includes("large") ? "large" : ""}`;
    for (const [index, { name, values }] of replay.sliders.entries()) {
      const asked = options.place?.[name];
      if (asked) this.place[index] = nearest(values, asked);
      else if (options.place) this.place[index] = replay.start[index];
    }
    this.source.textContent = replay.source;
    this.source.hidden = Boolean(options.brief);
    this.showControls();
    const below = this.source.offsetHeight;
    this.view = showScene(this.stage, this.scene(), { ...options, steady: true, below });
    if (first && options.play)
      this.play(replay.sliders.findIndex(({ name }) => name === options.play));
  }

  close() {
    this.stop();
    this.view?.close();
    this.root.player = null;
  }

  /** What Share needs to make a file of what is on screen. */
  get state() {
    return { ...this.view.state, place: this.place };
  }

  frameAt(place) {
    const { sliders, cells, frames } = this.replay;
    const cell = place.reduce((sum, position, i) => sum * sliders[i].values.length + position, 0);
    return frames[cells[cell]];
  }

  scene() {
    const pane = { ...this.replay.frames[0].pane, ...this.frameAt(this.place).pane };
    return { panes: [pane], remarks: [] };
  }

  showControls() {
    const frame = this.frameAt(this.place);
    for (const [index, slider] of this.sliders.entries()) {
      const along = slider.axis.values.map(
        (_, at) => this.frameAt(this.place.with(index, at)).metrics,
      );
      slider.show(this.place[index], along, this.playing === index);
    }
    this.key.show(frame.metrics);
    if (this.sentence.textContent !== frame.sentence) this.sentence.textContent = frame.sentence;
  }

  go(index, position) {
    this.place[index] = position;
    this.view.turnTo(this.scene()); // first: it reads styles, which any change would make stale
    this.showControls();
    const values = this.replay.sliders.map(({ name, values }, i) => [name, values[this.place[i]]]);
    this.options.onPlace?.(Object.fromEntries(values));
  }

  /** From its start, unless it was paused on the way. */
  play(index) {
    const last = this.replay.sliders[index].values.length - 1;
    const rewinds = this.paused !== index || this.place[index] === last;
    this.stop();
    this.playing = index;
    const step = (position) => {
      if (!this.root.isConnected) return;
      this.ease(() => this.go(index, position));
      if (position === last) this.stop();
      else this.timer = setTimeout(() => step(position + 1), BEAT);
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

  /** Only colours fade into one another. Every number is at once the new network's. */
  ease(turn) {
    const tokens = [...this.stage.querySelectorAll("[data-token]")].slice(0, 400);
    const before = tokens.map((token) => token.style.backgroundColor || "transparent");
    turn();
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    for (const [i, token] of tokens.entries()) {
      token.animate([{ backgroundColor: before[i], offset: 0 }], EASE);
    }
    for (const canvas of this.stage.querySelectorAll("canvas")) {
      canvas.animate([{ opacity: 0.4, offset: 0 }], EASE);
    }
  }
}

/** A link may name a value between two frames. */
function nearest(values, asked) {
  if (values.includes(asked)) return values.indexOf(asked);
  const gaps = values.map((value) => Math.abs(Number(value) - Number(asked)));
  return Math.max(0, gaps.indexOf(Math.min(...gaps)));
}
