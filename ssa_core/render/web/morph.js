// Patching the DOM in place, so that the browser restyles and lays out only what has changed.

const HANDLERS = "click keydown scroll pointerenter pointerleave pointermove pointerover"
  .split(" ")
  .map((event) => `on${event}`);
const CANVAS_SIZE_ATTRIBUTES = ["width", "height", "style"];

/**
 * Patch the children of `parent` to match those of `template`, which is consumed. A node with a
 * `managed` property updates its children itself. Returns a map from each template node to the
 * existing node that was reused for it.
 */
export function morph(parent, template, reused = new Map()) {
  let [node, next] = [parent.firstChild, template.firstChild];
  while (node || next) {
    const siblings = [node?.nextSibling, next?.nextSibling];
    if (!node) parent.append(next);
    else if (!next) node.remove();
    else if (canReuse(node, next)) update(node, next, reused);
    else node.replaceWith(next);
    [node, next] = siblings;
  }
  return reused;
}

function canReuse(node, next) {
  return node.nodeName === next.nodeName && node.managed?.kind === next.managed?.kind;
}

function update(node, next, reused) {
  if (node.nodeType === Node.TEXT_NODE) {
    if (node.data !== next.data) node.data = next.data;
    return;
  }
  reused.set(next, node);
  if (!node.isEqualNode(next)) copyAttributes(node, next);
  for (const name of HANDLERS) if (node[name] !== next[name]) node[name] = next[name];
  if (!next.managed) morph(node, next, reused);
}

function copyAttributes(node, next) {
  for (const name of new Set([...node.getAttributeNames(), ...next.getAttributeNames()])) {
    const value = next.getAttribute(name);
    const wouldClear = node.nodeName === "CANVAS" && CANVAS_SIZE_ATTRIBUTES.includes(name);
    if (wouldClear || value === node.getAttribute(name)) continue;
    if (value === null) node.removeAttribute(name);
    else if (name === "style") node.style.cssText = value;
    else node.setAttribute(name, value);
  }
}

/** After `morph`, replace the template nodes in the fields of `component` with the reused ones. */
export function relink(component, reused) {
  const liveNode = (node) => reused.get(node) ?? node;
  for (const [name, value] of Object.entries(component)) {
    if (value instanceof Node) component[name] = liveNode(value);
    else if (Array.isArray(value) && value[0] instanceof Node)
      component[name] = value.map(liveNode);
  }
}
