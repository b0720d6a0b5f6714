// Where the parts of the flow go. It runs down the page if the words fit in one line, and else
// from left to right. Positions are given along the flow, and across it.
import { clamp, range, sum, textWidth } from "./dom.js";

const TITLES_WIDTH = 10.5; // em, to the left of a flow that runs down
const TITLES_HEIGHT = 2.9; // em, above one that runs across

export class FlowGeometry {
  /** `stages` are the names of those that the model has, in order. */
  constructor(labels, hopCount, stages, { width, em, fontFamily, budget, miniature }) {
    const ems = labels.map((label) => Math.max(1.5, textWidth(label, fontFamily) + 0.6));
    const breadth = width - TITLES_WIDTH * em;
    const fontSize = Math.min(1.6 * em, breadth / sum(ems));
    this.isDown =
      !miniature && fontSize >= 0.95 * em && breadth >= Math.max(30, 2.2 * hopCount) * em;
    const layOut = this.isDown ? this.layOutDown : this.layOutAcross;
    const room = { width, em, budget, miniature };
    const lengths = layOut.call(this, { ems, fontSize, hopCount, stages }, room);
    this.stages = {};
    this.length = 0;
    for (const stage of stages) {
      this.stages[stage] = [this.length, this.length + lengths[stage]];
      this.length += lengths[stage];
    }
    this.height = this.origin[1] + (this.isDown ? this.length : this.breadth);
  }

  layOutDown({ ems, fontSize, hopCount }, { width, em, budget }) {
    this.origin = [TITLES_WIDTH * em, 0];
    this.breadth = width - TITLES_WIDTH * em;
    this.fontSize = fontSize;
    const spare = (this.breadth - fontSize * sum(ems)) / ems.length;
    const widths = ems.map((each) => each * fontSize + spare);
    this.words = widths.map((own, word) => sum(widths.slice(0, word)) + own / 2);
    this.wordSizes = widths;
    this.pitch = Math.min(3 * em, ...widths);
    this.hopSize = Math.min(14 * em, (0.9 * this.breadth) / hopCount);
    this.answerSize = Math.min(17 * em, 0.4 * this.breadth);
    const stretch = clamp((budget - 1.7 * fontSize - 8 * em) / (22 * em), 0.35, 1.15);
    const ribbons = { H: 5.5 * em * stretch, A: 10 * em * stretch, push: 6.5 * em * stretch };
    return { words: 1.7 * fontSize, M: 4.9 * em, answer: 3.1 * em, ...ribbons };
  }

  layOutAcross({ ems, hopCount, stages }, { width, em, budget, miniature }) {
    const n = ems.length;
    const hopPitch = hopCount <= 8 ? 4.4 * em : 1.5 * em;
    const wanted = Math.max(
      Math.min(clamp(n * 1.9, 15, 40) * em, budget - TITLES_HEIGHT * em),
      0.9 * em * n,
    );
    this.origin = [0, miniature ? 1.2 * em : TITLES_HEIGHT * em];
    this.breadth = miniature ? 3.6 * em : Math.max(wanted, hopCount * hopPitch);
    this.pitch = Math.min(2.2 * em, this.breadth / n);
    this.fontSize = Math.min(1.2 * em, 0.95 * this.pitch);
    this.words = this.spread(n);
    this.wordSizes = Array(n).fill(this.pitch);
    this.hopSize = Math.min(5 * em, (0.88 * this.breadth) / hopCount);
    this.answerSize = Math.min(3.4 * em, 0.3 * this.breadth);
    const words = miniature
      ? 0.2 * width
      : Math.min(
          0.24 * width,
          this.fontSize * Math.max(width < 75 * em ? 3.4 : (8 * em) / this.fontSize, ...ems),
        );
    const lengths = { words, H: 0.09 * width, push: 0.09 * width };
    lengths.M = Math.min(13 * em, (miniature ? 0.14 : 0.23) * width);
    lengths.answer = Math.min(12 * em, (miniature ? 0.24 : 0.18) * width);
    return { ...lengths, A: width - sum(stages.map((stage) => lengths[stage] ?? 0)) };
  }

  /** The middles of so many equal parts, across the flow. */
  spread(count) {
    return range(count).map((index) => (this.breadth * (index + 0.5)) / count);
  }

  point(along, across) {
    const [x, y] = this.isDown ? [across, along] : [along, across];
    return [round(this.origin[0] + x), round(this.origin[1] + y)];
  }

  /** The CSS that places a box in a stage. */
  boxStyle(stage, middle, size) {
    const [start, end] = this.stages[stage];
    const [left, top] = this.point(start, middle - size / 2);
    const [width, height] = this.isDown ? [size, end - start] : [end - start, size];
    return `left:${left}px;top:${top}px;width:${width}px;height:${height}px;`;
  }

  titleStyle(stage) {
    const margin = this.origin[this.isDown ? 0 : 1];
    return this.boxStyle(stage, -margin / 2, margin);
  }

  /** The path that crosses a stage, from one place across the flow to another. */
  curve(stage, source, target) {
    const [start, end] = this.stages[stage];
    const middle = (start + end) / 2;
    const controls = [this.point(middle, source), this.point(middle, target)];
    return `M${this.point(start, source)} C${controls.join(" ")} ${this.point(end, target)}`;
  }
}

/** Round to a hundredth of a pixel: short numbers are quicker to write and to parse. */
function round(pixels) {
  return Math.round(100 * pixels) / 100;
}
