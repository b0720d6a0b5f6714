// DOM and array helpers. A user's text only ever enters the page as a text node.

/** Create an element. A child that is false, null or empty is left out. */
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

export function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export function button(properties, ...children) {
  return el("button", { type: "button", ...properties }, ...children);
}

/** Join the names of CSS classes, leaving out any that is false or empty. */
export function classNames(...names) {
  return names.filter(Boolean).join(" ");
}

/** Create a paragraph of small, muted text. */
export function smallPrint(...children) {
  return el("p", { class: "meaning" }, ...children);
}

/** Get the component's root element in `parent`, creating it if needed, and set its theme. */
export function componentRoot(parent) {
  const root = parent.querySelector(".ssa") ?? parent.appendChild(el("div", { class: "ssa" }));
  // The colour of the surrounding text tells the theme, in the app, a notebook or a file alike.
  const { color } = getComputedStyle(parent.host ?? parent);
  const channels = color.match(/[\d.]+/g) ?? []; // empty if detached
  const [red, green, blue] = channels.map(Number);
  const theme = red + green + blue > 384 ? "dark" : "light";
  if (root.dataset.theme !== theme) root.dataset.theme = theme; // a write restyles the subtree
  return root;
}

/** Replace the children of `root`, keeping the keyboard focus. */
export function redraw(root, ...children) {
  keepingFocus(root, () => root.replaceChildren(...children));
}

/** Call `draw`, then focus the control of the same kind and index as had the focus before. */
export function keepingFocus(root, draw) {
  const focused = root.getRootNode().activeElement;
  if (!root.contains(focused)) return draw();
  const kindOf = (node) => node.tagName + node.parentNode.closest("[class]").classList[0];
  const kind = kindOf(focused);
  const similarControls = () =>
    [...root.querySelectorAll(focused.tagName)].filter((n) => kindOf(n) === kind);
  const index = similarControls().indexOf(focused);
  draw();
  const controls = similarControls();
  controls[Math.min(index, controls.length - 1)]?.focus({ preventScroll: true });
}

/** Create a group of toggle buttons. `choices` maps each value to its label. */
export function toggleGroup(name, choices, choose) {
  const buttons = Object.entries(choices).map(([value, label]) =>
    button({ value, onclick: () => choose(value) }, label),
  );
  return el("div", { class: "switch", role: "group", "aria-label": name }, ...buttons);
}

/** Mark the button with that value as pressed in a `toggleGroup`, and return the group. */
export function setPressed(node, value) {
  for (const each of node.children) {
    const isPressed = String(each.value === value);
    if (each.ariaPressed !== isPressed) each.ariaPressed = isPressed;
  }
  return node;
}

/** Call `draw` now and whenever the page is resized. Returns a function that stops this. */
export function onResize(root, draw) {
  root.resizeObserver?.disconnect();
  root.resizeObserver = new ResizeObserver(() =>
    requestAnimationFrame(() => root.isConnected && draw()),
  );
  root.resizeObserver.observe(document.body);
  return () => root.resizeObserver.disconnect();
}

/**
 * Grow a textarea with its text, in browsers without CSS `field-sizing`. If it then holds more than
 * it shows, its parent gets the class `has-more`.
 */
export function fitToText(box) {
  if (!CSS.supports("field-sizing", "content")) {
    box.style.height = "auto";
    box.style.height = `${box.scrollHeight + 2}px`;
  }
  clearTimeout(box.overflowTimer); // measuring would force a layout on each key
  box.overflowTimer = setTimeout(() => {
    box.parentNode?.classList.toggle("has-more", box.scrollHeight > box.clientHeight + 2);
  }, 200);
}

/** Get the font size of `node`, in pixels. */
export function fontSize(node) {
  return parseFloat(getComputedStyle(node).fontSize);
}

let measuringContext;

/** Measure a text's width, in ems. */
export function textWidth(text, fontFamily) {
  measuringContext ??= el("canvas").getContext("2d");
  if (fontFamily !== measuringContext.family) {
    Object.assign(measuringContext, { family: fontFamily, font: `100px ${fontFamily}` });
  }
  return measuringContext.measureText(text).width / 100;
}

/** Size and clear a canvas for the device's pixel ratio. Its context draws in CSS pixels. */
export function initCanvas(canvas, width, height) {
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

/** Position an outline over `box`, or hide it if there is no box. */
export function setOutline(node, box) {
  node.toggleAttribute("hidden", !box);
  if (!box) return;
  const { x, y, width, height } = box;
  node.style.cssText = `left:${x}px;top:${y}px;width:${width}px;height:${height}px`;
}

/** Measure from a node's top to the bottom of the window, as if the page were not scrolled. */
export function heightBelow(node) {
  let top = node.getBoundingClientRect().top;
  for (let ancestor = node; ancestor; ancestor = ancestor.parentNode ?? ancestor.host)
    top += ancestor.scrollTop ?? 0;
  return innerHeight - top - 16;
}

/** Take the first item and as many more as fit in `room`, and measure the width used. */
export function fitItems(all, room, widthOf) {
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

export function range(length) {
  return Array.from({ length }, (_, index) => index);
}

export function deepEqual(first, second) {
  return JSON.stringify(first) === JSON.stringify(second);
}
