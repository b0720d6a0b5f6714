// The hop view's keys: arrows step through the hops, with Shift through the words; Esc releases.

const STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };
// These have a use of their own for the arrow keys.
const CONTROLS = [
  "input:not([type=checkbox]), textarea, select, canvas, [contenteditable], .ssa button",
  "[role^=menu], [role=radio], [role=tab], [role=dialog] *",
].join();

/** With `pageKeys`, the keys also work while the focus is elsewhere on the page. */
export function listenForKeys(view, pageKeys, signal) {
  view.root.addEventListener("keydown", (event) => onKey(view, event), { signal });
  if (pageKeys) document.addEventListener("keydown", (event) => onPageKey(view, event), { signal });
}

/** Whether an input method has the key. Safari ends the composition before it sends Esc. */
export function isComposing(event) {
  return event.isComposing || event.keyCode === 229;
}

function onPageKey(view, event) {
  const path = event.composedPath();
  if (path.includes(view.root)) return;
  const scrollsPage = /Up|Down/.test(event.key) && !view.root.matches(":hover");
  const inControl = path[0].closest?.(CONTROLS);
  if (event.key === "Escape" || !(scrollsPage || inControl)) onKey(view, event);
}

function onKey(view, event) {
  if (
    isComposing(event) ||
    event.defaultPrevented ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey
  )
    return;
  if (event.key === "Escape") view.release();
  const step = STEPS[event.key];
  if (!step) return;
  event.preventDefault();
  event.stopPropagation(); // or a notebook would also move to the next cell

  const path = event.composedPath();
  const within = view.panes.findIndex((pane) => path.includes(pane.node));
  const side = within >= 0 ? within : view.steeredSide();
  if (event.shiftKey) {
    view.stepWord(side, step);
    return;
  }
  const hop = view.stepHop(side, step);
  const { buttons } = view.panes[side].rows;
  if (buttons.includes(path[0])) buttons[hop]?.focus();
}
