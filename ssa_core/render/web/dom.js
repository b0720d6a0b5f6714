// Small helpers. A user's text only ever enters the page as a text node.

/** An element. A child that is false, null or empty is left out. */
export function el(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name === "style") node.style.cssText = value;
    else if (name.startsWith("on")) node[name] = value;
    else if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.filter((child) => child || child === 0));
  return node;
}

export function button(properties, ...children) {
  return el("button", { type: "button", ...properties }, ...children);
}

/** A line of small print. */
export function meaning(...children) {
  return el("p", { class: "meaning" }, ...children);
}

/** The component's own element inside `parent`, made on first use. */
export function rootIn(parent) {
  const root = parent.querySelector(".ssa") ?? parent.appendChild(el("div", { class: "ssa" }));
  // The colour of the surrounding text tells the theme, in the app, a notebook or a file alike.
  const { color } = getComputedStyle(parent.host ?? parent);
  const channels = color.match(/[\d.]+/g) ?? []; // none while it is detached
  const [red, green, blue] = channels.map(Number);
  const theme = red + green + blue > 384 ? "dark" : "light";
  if (root.dataset.theme !== theme) root.dataset.theme = theme; // setting it restyles all within
  return root;
}

/** Replace what is in `root`, and keep the keyboard's focus. */
export function redraw(root, ...children) {
  keepingFocus(root, () => root.replaceChildren(...children));
}

/** After `draw`, the focus is on the same kind of control in the same place. */
export function keepingFocus(root, draw) {
  const focused = root.getRootNode().activeElement;
  if (!root.contains(focused)) return draw();
  const kindOf = (node) => node.tagName + node.parentNode.closest("[class]").classList[0];
  const kind = kindOf(focused);
  const alike = () => [...root.querySelectorAll(focused.tagName)].filter((n) => kindOf(n) === kind);
  const place = alike().indexOf(focused);
  draw();
  const now = alike();
  now[Math.min(place, now.length - 1)]?.focus({ preventScroll: true });
}

/** Buttons of which one is pressed. `choices` maps each value to its label. */
export function switcher(name, choices, choose) {
  const buttons = Object.entries(choices).map(([value, label]) =>
    button({ value, onclick: () => choose(value) }, label),
  );
  return el("div", { class: "switch", role: "group", "aria-label": name }, ...buttons);
}

/** Press the button of a `switcher` that has that value, and give the switcher. */
export function press(node, value) {
  for (const each of node.children) each.ariaPressed = each.value === value;
  return node;
}

/** Call `draw` now, and whenever the page changes size. Gives the function that stops that. */
export function whenResized(root, draw) {
  root.resizing?.disconnect();
  root.resizing = new ResizeObserver(() => requestAnimationFrame(() => root.isConnected && draw()));
  root.resizing.observe(document.body);
  return () => root.resizing.disconnect();
}

/** Let a textarea grow with its text, where the style sheet cannot see to that. */
export function fitToText(box) {
  if (CSS.supports("field-sizing", "content")) return;
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight + 2}px`;
}

/** The size of the type in `node`, in pixels. */
export function emOf(node) {
  return parseFloat(getComputedStyle(node).fontSize);
}

/** Size a canvas for sharp drawing in CSS pixels, and give its context. */
export function sharp(canvas, width, height) {
  const ratio = Math.max(1, window.devicePixelRatio);
  const size = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
  if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
  canvas.style.width = `${width}px`;
  canvas.style.height = `${height}px`;
  const context = canvas.getContext("2d");
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.clearRect(0, 0, width + 1, height + 1);
  context.textAlign = "center";
  context.textBaseline = "middle";
  return context;
}

/** Put an outline over a rectangle, or hide it if there is none. */
export function place(node, box) {
  node.hidden = !box;
  if (!box) return;
  const { x, y, width, height } = box;
  node.style.cssText = `left:${x}px;top:${y}px;width:${width}px;height:${height}px`;
}

/** The height from a node's top to the bottom of the window, with the page scrolled to its top. */
export function roomBelow(node) {
  let top = node.getBoundingClientRect().top;
  for (let up = node; up; up = up.parentNode ?? up.host) top += up.scrollTop ?? 0;
  return innerHeight - top - 16;
}

/** The first item, and as many more as fit in `room`; and the width that they use. */
export function fitting(all, room, widthOf) {
  const items = [];
  let used = 0;
  for (const item of all) {
    const width = widthOf(item);
    if (items.length > 0 && used + width > room) break;
    items.push(item);
    used += width;
  }
  return { items, used };
}

export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

export function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}

/** The whole numbers from 0 up to `length`, which is left out. */
export function range(length) {
  return Array.from({ length }, (_, index) => index);
}

export function same(first, second) {
  return JSON.stringify(first) === JSON.stringify(second);
}
