// A row of H or M as stripes: a canvas with one pixel for each unit, which the style sheet stretches.
// A CSS gradient with as many stops is far slower to parse and to paint.
import { el } from "./dom.js";
import { opacity } from "./rules.js";
import { rgbChannels } from "./shades.js";

export class Stripes {
  constructor(root, className) {
    this.root = root;
    this.node = el("canvas", { class: className, "aria-hidden": "true" });
    this.context = this.node.getContext("2d");
  }

  /** Draw one row of a shading, from the top down or from left to right. */
  draw(shading, row, isDown) {
    const levels = shading.levels[row];
    const channels = rgbChannels(this.root, shading.legend.hues[0]);
    const drawing = `${isDown} ${channels} ${levels}`;
    if (drawing === this.drawing) return;
    this.drawing = drawing;
    const [width, height] = isDown ? [1, levels.length] : [levels.length, 1];
    const { node } = this;
    if (node.width !== width || node.height !== height) Object.assign(node, { width, height });
    const image = new ImageData(width, height);
    const [red, green, blue] = channels.split(" ").map(Number);
    for (const [unit, level] of levels.entries()) {
      image.data.set([red, green, blue, 255 * opacity(level)], 4 * unit);
    }
    this.context.putImageData(image, 0, 0);
  }
}
