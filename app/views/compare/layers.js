// The slider for a transformer's layer, under a chart of each layer's overlap.
import {
  componentRoot,
  el,
  setPressed,
  smallPrint,
  toggleGroup,
} from "../../../ssa_core/render/web/dom.js";
import { ChartLegend, MEASURES, Slider } from "../../../ssa_core/render/web/slider.js";

const [ACCURACY, OVERLAP, EDGES] = MEASURES;
const OF_HEADS = {
  ...OVERLAP,
  name: "overlap of the heads",
  dash: "none",
  meaning: "0 if the heads read different words, 1 if they are copies",
};
const SPECIAL = {
  ...EDGES,
  key: "special",
  name: "weight on special tokens",
  meaning: "The mean weight on the tokens that the transformer adds, such as [CLS] and [SEP]",
};

export default function ({ parentElement, data, setStateValue }) {
  const root = componentRoot(parentElement);
  root.className = `ssa replay layers ${data.large ? "large" : ""}`;
  const shape = JSON.stringify([data.name, data.title, data.other, data.frames.length]);
  if (root.controls?.shape !== shape) root.controls = new LayerControls(root, data, shape);
  root.controls.update(data, (asked) => setStateValue("asked", asked));
}

class LayerControls {
  constructor(root, { title, frames, other }, shape) {
    this.shape = shape;
    const level = { ...OVERLAP, key: "other", name: `overlap in ${other}`, hue: ACCURACY.hue };
    const measures = [OF_HEADS, ...(other ? [level] : []), SPECIAL];
    const labels = frames.map((_, layer) => String(layer + 1));
    const axis = { title, values: labels, labels };
    const move = (layer, isDragged) => this.choose({ layer }, !isDragged);
    this.slider = new Slider(axis, { measures, source: "On this text", move });
    this.slider.input.onchange = () => this.choose({}, true);
    this.key = new ChartLegend(measures);
    this.special = this.switchFor("special", "Special tokens", "With special tokens", "Without");
    this.merge = this.switchFor("merge", "Word pieces", "Whole words", "Word pieces");
    this.sentence = smallPrint();
    const switches = el("div", { class: "switches" }, this.special, this.merge);
    const side = el("div", { class: "aside" }, this.sentence, switches);
    root.replaceChildren(el("div", { class: "controls" }, this.slider.node, this.key.node, side));
  }

  switchFor(setting, name, on, off) {
    const choose = (value) => this.choose({ [setting]: value === "true" }, true);
    return toggleGroup(name, { true: on, false: off }, choose);
  }

  /** A choice that the server has yet to receive is not undone by its older answers. */
  update(data, send) {
    Object.assign(this, { data, send });
    const { name, layer, special, merge, chosen_at: chosenAt } = data;
    const isBehind = chosenAt < this.at && Date.now() - this.at < 2000;
    if (!isBehind) this.chosen = { name, layer, special, merge };
    this.show();
  }

  /** Only a final choice, and not each step of a drag, reaches the address. */
  choose(change, isFinal) {
    Object.assign(this.chosen, change);
    this.at = Math.max(Date.now(), (this.at ?? 0) + 1);
    this.show();
    this.send({ ...this.chosen, at: this.at, is_final: isFinal });
  }

  show() {
    const { frames, sentence } = this.data;
    const { layer, special, merge } = this.chosen;
    this.slider.show(layer, frames);
    this.key.show(frames[layer]);
    setPressed(this.special, String(special));
    setPressed(this.merge, String(merge));
    this.sentence.textContent = sentence;
  }
}
