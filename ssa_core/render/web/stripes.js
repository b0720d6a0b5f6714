// A row of H or M as stripes: a canvas with one pixel for each unit, which the style sheet stretches.
// A CSS gradient with as many stops is far slower to parse and to paint.
import { el } from "./dom.js";
import { drawPixels, rgbChannels } from "./shades.js";

export class Stripes {
  constructor(root, className) {
    this.root = root;
    this.node = el("canvas", { class: className, "aria-hidden": "true" });
    this.node.oncontextrestored = () => {
      this.drawing = null; // the browser has cleared it
    };
  }

  /** Draw one row of a shading, from the top down or from left to right. */
  draw(shading, row, isDown) {
    const [levels, hue] = [shading.levels[row], shading.legend.hues[0]];
    const drawing = `${isDown} ${rgbChannels(this.root, hue)} ${levels}`;
    if (drawing === this.drawing) return;
    this.drawing = drawing;
    drawPixels(this.node, this.root, levels, hue, isDown ? 1 : levels.length);
  }
}
