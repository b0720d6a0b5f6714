// The hop view's keys: arrows step through the hops, with Shift through the words; Esc releases.

// By rows and columns.
export const GRID_STEPS = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};
const STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };
// These controls handle the arrow keys themselves.
const CONTROLS = [
  "input:not([type=checkbox]), textarea, select, canvas, [contenteditable], .ssa button",
  "[role^=menu], [role=radio], [role=tab], [role=dialog] *",
].join();
const MENUS = "[role=menu], [role=listbox], [role=dialog]";

/** Listen for the view's keys. With `pageKeys`, they also work while the focus is elsewhere. */
export function listenForKeys(view, pageKeys, signal) {
  view.root.addEventListener("keydown", (event) => onKey(view, event), { signal });
  if (!pageKeys) return;
  document.addEventListener("keydown", (event) => onPageKey(view, event), { signal });
  // An open menu has closed by the time that Esc bubbles up, so look for one beforehand.
  const noteMenu = ({ key }) => {
    view.hadOpenMenu = key === "Escape" && document.querySelector(MENUS) !== null;
  };
  document.addEventListener("keydown", noteMenu, { signal, capture: true });
}

/** Whether the key belongs to an input method. Safari ends the composition before it sends Esc. */
export function isComposing(event) {
  return event.isComposing || event.keyCode === 229;
}

function onPageKey(view, event) {
  if (event.key !== "Escape" && !STEPS[event.key]) return;
  const path = event.composedPath();
  if (path.includes(view.root)) return;
  // A presented page has nothing to scroll.
  const scrollsPage = /Up|Down/.test(event.key) && !view.root.matches(":hover, .large");
  const inControl = path[0].closest?.(CONTROLS);
  if (event.key === "Escape" || !(scrollsPage || inControl)) onKey(view, event);
}

function onKey(view, event) {
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  if (isComposing(event) || event.defaultPrevented || hasModifier) return;
  if (event.key === "Escape" && !view.hadOpenMenu) view.clearPins();
  const step = STEPS[event.key];
  if (!step) return;
  event.preventDefault();
  event.stopPropagation(); // or a notebook would also move to the next cell

  const path = event.composedPath();
  const focusedSide = view.panes.findIndex((pane) => path.includes(pane.node));
  const side = focusedSide >= 0 ? focusedSide : view.keyboardSide();
  if (event.shiftKey) return view.stepWord(side, step);
  const hop = view.stepHop(side, step);
  const { buttons } = view.panes[side];
  if (buttons.includes(path[0])) buttons[hop]?.focus();
}
