// The line of advice above Explore's picture, which advice.py words.
import { button, deepEqual, el } from "../../../ssa_core/render/web/dom.js";

/**
 * Show or remove a picture's advice. `onSwitch` is called with the name of a checkpoint.
 *
 * Returns the scene to draw, without the note that the advice repeats.
 */
export function showAdvice(parent, { scene, advice = null }, { onSwitch, hasWhatIf }) {
  const shown = advice && (advice.checkpoint || hasWhatIf) ? advice : null;
  const line = parent.querySelector(".advice");
  if (!deepEqual(shown, line?.advice ?? null)) {
    line?.remove();
    if (shown) parent.prepend(adviceLine(shown, onSwitch));
  }
  if (!shown) return scene;
  const [pane] = scene.panes;
  const notes = pane.notes.filter((note) => note !== shown.sentence);
  return { ...scene, panes: [{ ...pane, notes }] };
}

function adviceLine(advice, onSwitch) {
  const onclick = advice.checkpoint ? () => onSwitch(advice.checkpoint) : openWhatIf;
  const sentence = el("span", { class: advice.checkpoint ? "note" : "" }, advice.sentence);
  const action = button({ onclick }, advice.button);
  const line = el("p", { class: "advice", role: "status" }, sentence, " ", action);
  line.advice = advice;
  return line;
}

/** The section fills only once the server has answered, so the page follows it as it grows. */
function openWhatIf() {
  const section = document.querySelector(".st-key-what_if_section");
  if (!section) return; // the page is still being drawn
  if (!section.querySelector("details").open) section.querySelector("summary").click();
  const observer = new ResizeObserver(() => section.scrollIntoView({ block: "center" }));
  observer.observe(section);
  for (const event of ["pointerdown", "wheel", "keydown"]) {
    addEventListener(event, () => observer.disconnect(), { once: true, capture: true });
  }
}
