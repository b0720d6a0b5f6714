// Small helpers. A user's text only ever enters the page as a text node.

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

/** The component's own element inside `parent`, made on first use. */
export function rootIn(parent) {
  const root = parent.querySelector(".ssa") ?? parent.appendChild(el("div", { class: "ssa" }));
  // The colour of the surrounding text tells the theme, in the app, a notebook or a file alike.
  const [red, green, blue] = getComputedStyle(parent.host ?? parent).color.match(/[\d.]+/g) ?? []; // none while detached
  root.dataset.theme = +red + +green + +blue > 384 ? "dark" : "light";
  return root;
}

/** Buttons of which one is pressed. `choices` maps each value to its label. */
export function switcher(name, choices, choose) {
  const buttons = Object.entries(choices).map(([value, label]) =>
    el("button", { type: "button", value, onclick: () => choose(value) }, label),
  );
  const node = el("div", { class: "switch", role: "group", "aria-label": name }, ...buttons);
  node.show = (value) => buttons.forEach((b) => b.setAttribute("aria-pressed", b.value === value));
  return node;
}

/** Size a canvas for sharp drawing in CSS pixels, and give its context. */
export function sharp(canvas, width, height) {
  const ratio = Math.max(1, window.devicePixelRatio);
  Object.assign(canvas, { width: Math.round(width * ratio), height: Math.round(height * ratio) });
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  const context = canvas.getContext("2d");
  context.scale(ratio, ratio);
  return Object.assign(context, { textAlign: "center", textBaseline: "middle" });
}

/** Put an outline over a rectangle, or hide it. */
export function place(node, box) {
  node.hidden = !box;
  if (box) node.style.cssText = `left:${box[0]}px;top:${box[1]}px;width:${box[2]}px;height:${box[3]}px`;
}

/** The height from a node's top to the bottom of the window, with the page scrolled to its top. */
export function roomBelow(node) {
  let top = node.getBoundingClientRect().top;
  for (let up = node; up; up = up.parentNode ?? up.host) top += up.scrollTop ?? 0;
  return innerHeight - top - 16;
}

export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/** The same rule as `number` in wording.py. */
export function number(value) {
  if (value === 0) return "0";
  const size = Math.abs(value);
  return (value < 0 ? "−" : "") + (size >= 0.05 ? size.toFixed(2) : size >= 1e-4 ? +size.toPrecision(2) : size.toExponential(0));
}
