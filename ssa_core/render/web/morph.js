// Changing only what differs. A browser styles and lays out what is new, and keeps all the rest.

const HANDLERS = "click keydown scroll pointerenter pointerleave pointermove pointerover"
  .split(" ")
  .map((event) => `on${event}`);
const OF_A_DRAWING = ["width", "height", "style"];

/**
 * Make the children of `parent` look and act like those of `model`, which is used up. A node with
 * an `own` sees to its children itself. Gives the node that stands for each that was not needed.
 */
export function morph(parent, model, kept = new Map()) {
  let [node, next] = [parent.firstChild, model.firstChild];
  while (node || next) {
    const following = [node?.nextSibling, next?.nextSibling];
    if (!node) parent.append(next);
    else if (!next) node.remove();
    else if (isAlike(node, next)) update(node, next, kept);
    else node.replaceWith(next);
    [node, next] = following;
  }
  return kept;
}

function isAlike(node, next) {
  return node.nodeName === next.nodeName && Boolean(node.own) === Boolean(next.own);
}

function update(node, next, kept) {
  if (node.nodeType === Node.TEXT_NODE) {
    if (node.data !== next.data) node.data = next.data;
    return;
  }
  kept.set(next, node);
  if (!node.isEqualNode(next)) copyAttributes(node, next);
  for (const name of HANDLERS) if (node[name] !== next[name]) node[name] = next[name];
  if (!next.own) morph(node, next, kept);
}

function copyAttributes(node, next) {
  for (const name of new Set([...node.getAttributeNames(), ...next.getAttributeNames()])) {
    const value = next.getAttribute(name);
    const wouldClear = node.nodeName === "CANVAS" && OF_A_DRAWING.includes(name);
    if (wouldClear || value === node.getAttribute(name)) continue;
    if (value === null) node.removeAttribute(name);
    else if (name === "style") node.style.cssText = value;
    else node.setAttribute(name, value);
  }
}

/** After `morph`, point each field of `part` that holds nodes at those that are in the page. */
export function relink(part, kept) {
  const inPage = (node) => kept.get(node) ?? node;
  for (const [name, value] of Object.entries(part)) {
    if (value instanceof Node) part[name] = inPage(value);
    else if (Array.isArray(value) && value[0] instanceof Node) part[name] = value.map(inPage);
  }
}
