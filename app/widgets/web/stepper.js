// A title, a dot for each step, and the keys that turn through them: for the Tour and the demo.
import {
  parseState,
  setParameters,
  stateToParameters,
} from "../../../ssa_core/render/web/choices.js";
import { button, componentRoot, el, redraw } from "../../../ssa_core/render/web/dom.js";
import { isComposing } from "../../../ssa_core/render/web/keys.js";
import { tab } from "./tab.js";

const MOVES = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1 };
const USES_ARROWS = "textarea, input:not([type=checkbox]), [role^=menu]";
const TIMEOUT = 3000; // ms, after which a step that was asked for is given up

export default function ({ parentElement, data, setStateValue }) {
  const root = componentRoot(parentElement);
  const { titles, step } = data;
  root.classList.toggle("large", data.large);
  root.classList.toggle("compact", data.compact);
  if (root.wanted !== undefined && step !== root.step) leavePicture(); // one drawn since the key
  root.step = step;
  // Keys can come faster than the answers, so the step that was last asked for is kept here.
  if (root.wanted === step || Date.now() - root.askedAt > TIMEOUT) root.wanted = undefined;

  function go(wanted) {
    if (wanted < 1 || wanted > titles.length) return;
    root.wanted = wanted;
    root.askedAt = Date.now();
    leavePicture();
    setStateValue("wanted", { step: root.wanted, at: root.askedAt });
  }

  function move(by) {
    go((root.wanted ?? step) + by);
  }

  const dots = titles.map((title, index) => {
    const number = index + 1;
    const properties = {
      class: "dot",
      tabindex: -1,
      "aria-current": number === step,
      onclick: () => go(number),
    };
    return namedButton(`Step ${number}: ${title}`, properties);
  });
  const back = namedButton("Back", { class: "chip", onclick: () => move(-1) }, "←");
  const next = namedButton(
    "Next",
    { class: "chip", onclick: () => move(1) },
    data.compact ? "→" : "Next →",
  );
  const place = el("span", {}, `${step} of ${titles.length}`);
  const heading = el("h1", {}, place, " ", titles[step - 1]);
  redraw(root, heading, el("nav", { "aria-label": "Steps" }, back, ...dots, next));

  root.keys?.abort();
  root.keys = new AbortController();
  const listening = { capture: true, signal: root.keys.signal };
  document.addEventListener("keydown", (event) => onKey(event, move, data.arrows), listening);
  return () => root.keys.abort();
}

/** What was chosen in one step's picture, or is still playing there, would spoil the next one's. */
function leavePicture() {
  tab.view?.stop?.();
  setParameters({ ...stateToParameters(parseState({})), penalty: "", epoch: "", frame: "" });
}

function namedButton(name, properties, ...children) {
  return button({ "aria-label": name, title: name, ...properties }, ...children);
}

function onKey(event, move, arrows) {
  if (isComposing(event)) return;
  const [target] = event.composedPath();
  if (event.key === "Escape" && target.matches?.("textarea")) target.blur();
  const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  const taken = event.key.startsWith("Arrow") && (!arrows || target.matches?.(USES_ARROWS));
  if (!MOVES[event.key] || modified || taken) return;
  if (target.matches?.("textarea")) target.blur(); // so that the arrows reach the next picture
  event.preventDefault(); // before the hop view sees it, which then leaves it alone
  event.stopPropagation();
  move(MOVES[event.key]);
}
