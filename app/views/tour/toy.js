// Two hops over a few words. The browser works out AAᵀ and P as the weights are dragged.
import { button, componentRoot, el, sum } from "../../../ssa_core/render/web/dom.js";
import { badge } from "../../../ssa_core/render/web/hop-colours.js";
import { LEVELS } from "../../../ssa_core/render/web/rules.js";
import { legendElement, painter } from "../../../ssa_core/render/web/shades.js";
import { dot } from "../../../ssa_core/render/web/vectors.js";
import { withPreviews } from "../../widgets/web/with-previews.js";

const NAMES = { focus: "for spreading out", shared: "for sharing words", P: "the penalty P" };

export default withPreviews(({ parentElement, data }) => {
  const root = componentRoot(parentElement);
  root.classList.toggle("large", data.large);
  // The run after a pause brings the same toy again, and must not undo a drag.
  const content = JSON.stringify([data.hops, data.words, data.weights, root.dataset.theme]);
  if (root.content === content) return;
  root.content = content;
  const toy = new PenaltyToy(data, painter(root, data.legend.hues));
  root.replaceChildren(toy.node);
  toy.setWeights(data.weights);
});

class PenaltyToy {
  constructor({ hops, words, weights, legend }, paint) {
    this.hops = hops;
    this.words = words;
    this.paint = paint;
    this.sliders = [0, 1].map((hop) => words.map((_, word) => this.slider(hop, word)));
    this.numbers = [0, 1].map(() => words.map(() => el("span")));
    this.cells = [0, 1, 2, 3].map(() => el("span"));
    this.figures = ["focus", "shared", "P"].map((name) =>
      el("span", { class: "value", "data-figure": name }),
    );

    const controls = el("div", {}, this.grid(), this.presets(weights));
    const products = el("div", { class: "products" }, ...this.cells);
    const gram = el("div", {}, products, legendElement(legend));
    const stats = el("div", { class: "figures", role: "status" }, ...this.figures.map(statElement));
    this.node = el("div", { class: "toy" }, controls, gram, stats);
  }

  slider(hop, word) {
    return el("input", {
      type: "range",
      min: 0,
      max: 1,
      step: "any",
      "aria-label": `Hop ${this.hops[hop] + 1}'s weight on ${this.words[word]}`,
      oninput: (event) => this.drag(hop, word, Number(event.target.value)),
      onpointerup: (event) => event.target.blur(), // so that the arrow keys still change the step
    });
  }

  /** Lay out the words as columns, with a row of sliders for each hop. */
  grid() {
    const grid = el("div", { class: "sliders", style: `--words:${this.words.length}` }, el("span"));
    grid.append(...this.words.map((word) => el("bdi", {}, word)));
    for (const [hop, sliders] of this.sliders.entries()) {
      const hue = `hop${this.hops[hop] + 1}`;
      grid.append(el("span", { class: "meaning" }, "hop ", badge(this.hops[hop], hue)));
      for (const [word, slider] of sliders.entries()) {
        grid.append(
          el(
            "div",
            { class: "weight", style: `--hue:var(--${hue})` },
            slider,
            this.numbers[hop][word],
          ),
        );
      }
    }
    return grid;
  }

  presets(modelWeights) {
    const oneHot = (word) => this.words.map((_, i) => (i === word ? 1 : 0));
    const even = this.words.map(() => 1 / this.words.length);
    const presets = {
      "The model's, rescaled": modelWeights,
      "Spread out": [even, even],
      "The same word": [oneHot(0), oneHot(0)],
      "Different words": [oneHot(0), oneHot(1)],
    };
    const buttons = Object.entries(presets).map(([name, A]) =>
      button({ class: "chip", onclick: () => this.setWeights(A) }, name),
    );
    return el("div", { class: "starts" }, ...buttons);
  }

  setWeights(A) {
    this.A = A.map((row) => [...row]);
    this.show();
  }

  /** Set one weight, and rescale the hop's others so that the row sums to 1. */
  drag(hop, word, weight) {
    const rest = sum(this.A[hop].filter((_, i) => i !== word));
    const shareOf = (other) => (rest > 1e-9 ? other / rest : 1 / (this.words.length - 1));
    this.A[hop] = this.A[hop].map((other) => (1 - weight) * shareOf(other));
    this.A[hop][word] = weight;
    this.show();
  }

  show() {
    const [a, b] = this.A;
    const products = [dot(a, a), dot(a, b), dot(b, a), dot(b, b)];
    const focus = (dot(a, a) - 1) ** 2 + (dot(b, b) - 1) ** 2;
    const shared = 2 * dot(a, b) ** 2;
    for (const [i, value] of [focus, shared, focus + shared].entries()) {
      this.figures[i].textContent = value.toFixed(3);
    }
    for (const [i, product] of products.entries()) {
      this.cells[i].textContent = product.toFixed(2);
      this.cells[i].style.background = this.paint(Math.round(product * LEVELS));
    }
    for (const [hop, weights] of this.A.entries()) {
      for (const [word, weight] of weights.entries()) {
        this.sliders[hop][word].value = weight;
        this.sliders[hop][word].style.setProperty("--weight", `${100 * weight}%`);
        this.numbers[hop][word].textContent = weight.toFixed(2);
      }
    }
  }
}

function statElement(figure) {
  const name = el("span", { class: "name" }, NAMES[figure.dataset.figure]);
  return el("div", { class: "stat" }, name, figure);
}
