// Changing only what differs. A browser styles and lays out what is new, and keeps all the rest.

const HANDLERS = "click keydown scroll pointerenter pointerleave pointermove pointerover"
  .split(" ")
  .map((event) => `on${event}`);
const OF_A_DRAWING = ["width", "height", "style"]; // of a canvas, which is cleared if they change

/**
 * Make the children of `parent` look and act like `nodes`.
 * `kept` is given, for each new node that is not needed, the one that stands for it.
 */
export function morph(parent, nodes, kept = new Map()) {
  const before = [...parent.childNodes];
  for (const [i, next] of [...nodes].entries()) {
    if (!before[i]) parent.append(next);
    else if (before[i].nodeName !== next.nodeName) before[i].replaceWith(next);
    else update(before[i], next, kept);
    before[i] = null;
  }
  for (const surplus of before) surplus?.remove();
  return kept;
}

function update(node, next, kept) {
  if (node.nodeType === Node.TEXT_NODE) {
    if (node.data !== next.data) node.data = next.data;
    return;
  }
  kept.set(next, node);
  for (const name of new Set([...node.getAttributeNames(), ...next.getAttributeNames()])) {
    if (node.nodeName === "CANVAS" && OF_A_DRAWING.includes(name)) continue;
    const value = next.getAttribute(name);
    if (value === null) node.removeAttribute(name);
    else if (value === node.getAttribute(name)) continue;
    else if (name === "style") node.style.cssText = value;
    else node.setAttribute(name, value);
  }
  for (const name of HANDLERS) if (node[name] !== next[name]) node[name] = next[name];
  morph(node, next.childNodes, kept);
}

/** After `morph`, point each field of `part` that holds nodes at those that are in the page. */
export function relink(part, kept) {
  const inPage = (node) => kept.get(node) ?? node;
  for (const [name, value] of Object.entries(part)) {
    if (value instanceof Node) part[name] = inPage(value);
    else if (Array.isArray(value) && value[0] instanceof Node) part[name] = value.map(inPage);
  }
}
