// Fitting the hop view to the height of the window. The rows, the flow and a long text can stretch:
// together they get a `budget` of pixels. If that is too little, the type gets smaller.
import { fontSize, heightBelow, sum } from "./dom.js";

const STRETCHY = ".rows, .flow, .text.small";
const MAX_BUDGET = 50; // em
const MIN_FONT_SIZE = 12; // pixels

export class WindowFit {
  budget = Infinity; // kept between keystrokes, so that most need only one drawing
  isCompact = false; // whether the running text has smaller type

  /** `view` has the `root`, its `panes` and `options`, and can `draw`. */
  constructor(view) {
    this.view = view;
  }

  /** Draw again, as often as it takes to fit. */
  fit() {
    const { root } = this.view;
    let em = fontSize(root);
    const spare = this.measure().room - this.leastBudget(em);
    const isCompact = spare < (this.isCompact ? 7 * em : 0);
    if (isCompact !== this.isCompact) {
      this.isCompact = isCompact;
      this.view.draw();
    }
    let { room, overflow } = this.stretch(em);
    // A presenter cannot scroll, so there every font shrinks as a last resort.
    if (!root.classList.contains("large")) return;
    while ((overflow > 0 || room < this.leastBudget(em)) && em > MIN_FONT_SIZE) {
      em = Math.max(MIN_FONT_SIZE, 0.93 * em);
      root.style.fontSize = `${em}px`;
      this.view.draw();
      ({ room, overflow } = this.stretch(em));
    }
  }

  stretch(em) {
    let sizes = this.measure();
    for (let tries = 0; tries < 3; tries++) {
      const current = Math.min(this.budget, MAX_BUDGET * em);
      const budget = Math.min(sizes.room - 4, MAX_BUDGET * em);
      const mustShrink = sizes.overflow > 0 && budget < current - 1;
      const mayGrow = sizes.overflow <= 0 && tries === 0 && budget > current + 2 * em;
      if (!mustShrink && !mayGrow) break;
      this.budget = budget;
      this.view.draw();
      sizes = this.measure();
    }
    return sizes;
  }

  /** The pixels by which the view runs past the window, and the `room` for what can stretch. */
  measure() {
    const { root, options } = this.view;
    const panes = root.querySelector(".panes");
    const heightOf = (selector) => root.querySelector(selector)?.offsetHeight ?? 0;
    // On a page that scrolls, what comes second may stay below the window.
    const isWholePage = root.matches(".large, .bare");
    const height =
      panes.offsetHeight + (isWholePage ? heightOf(".remarks") : -heightOf(".secondary"));
    const overflow = height + (options.below ?? 0) - heightBelow(panes);
    const stretchy = (pane) => sum([...pane.querySelectorAll(STRETCHY)].map((n) => n.offsetHeight));
    return { overflow, room: Math.max(...[...panes.children].map(stretchy)) - overflow };
  }

  /** Below this the rows would be cramped. */
  leastBudget(em) {
    const r = Math.max(...this.view.panes.map((pane) => pane.r));
    const rowHeight = this.view.panes.length === 2 ? 3.3 : 2; // a narrow row takes two lines
    return (Math.min(rowHeight * r, 13.2) + 1.5) * em;
  }
}
