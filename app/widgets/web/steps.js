import { clamp, el, rootIn } from "../../../ssa_core/render/web/dom.js";

const MOVES = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1 };

export default function ({ parentElement, data, setStateValue }) {
  const root = rootIn(parentElement);
  const { titles } = data;
  root.classList.toggle("large", data.large);
  // Keys can come faster than the answers, so the step that was last asked for is kept here.
  if (root.wanted === data.step || Date.now() - root.askedAt > 3000) root.wanted = undefined;
  const go = (step) => {
    Object.assign(root, { wanted: clamp(step, 1, titles.length), askedAt: Date.now() });
    setStateValue("wanted", { step: root.wanted, at: root.askedAt });
  };
  const move = (by) => go((root.wanted ?? data.step) + by);
  const button = (name, properties, ...children) => el("button", { type: "button", "aria-label": name, title: name, ...properties }, ...children);
  const dot = (title, i) => button(`Step ${i + 1}: ${title}`, { class: "dot", "aria-current": i + 1 === data.step, onclick: () => go(i + 1) });
  const focused = [...root.querySelectorAll("button")].indexOf(parentElement.activeElement);
  root.replaceChildren(
    el("h1", {}, el("span", {}, `${data.step} of ${titles.length}`), " ", titles[data.step - 1]),
    el(
      "nav",
      { "aria-label": "Steps" },
      button("Back", { class: "chip", onclick: () => move(-1) }, "←"),
      ...titles.map(dot),
      button("Next", { class: "chip", onclick: () => move(1) }, "Next →"),
    ),
  );
  root.querySelectorAll("button")[focused]?.focus();

  root.keys?.abort();
  root.keys = new AbortController();
  const onKey = (event) => {
    const [target] = event.composedPath();
    if (event.key === "Escape" && target.matches?.("textarea")) target.blur();
    if (!MOVES[event.key] || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (target.matches?.(event.key.startsWith("Page") ? "textarea" : "textarea, input:not([type=checkbox]), [role^=menu]")) return;
    event.preventDefault(); // before the hop view sees it, which then leaves it alone
    event.stopPropagation();
    move(MOVES[event.key]);
  };
  document.addEventListener("keydown", onKey, { capture: true, signal: root.keys.signal });
  return () => root.keys.abort();
}
