// Changing the DOM as little as possible, so that a keystroke has little to restyle and lay out.
// A view keeps its elements from one drawing to the next, and updates them with these functions.

const HANDLERS = ["onclick", "onpointerenter", "onpointerleave"];
const lastInputs = new WeakMap(); // by element, as JSON
const lastAttributes = new WeakMap();

/** Make `node` match `template`, and return it. If it is missing or unlike, return the template. */
export function morph(node, template) {
  if (!node || !template || node.nodeName !== template.nodeName) return template;
  if (node.nodeType === Node.TEXT_NODE) return morphText(node, template.data);
  for (const name of HANDLERS) if (node[name] !== template[name]) node[name] = template[name];
  if (node.hasAttributes() || template.hasAttributes()) copyAttributes(node, template);
  morphChildren(node, template.childNodes);
  return node;
}

/** As `morph`, but `build` makes the template only if `inputs` have changed since the last call. */
export function morphIfChanged(node, inputs, build) {
  const json = JSON.stringify(inputs);
  if (node && lastInputs.get(node) === json) return node;
  const result = morph(node, build());
  if (result) lastInputs.set(result, json);
  return result;
}

/** Make the children of `parent` match some templates, which are nodes or strings. */
export function morphChildren(parent, templates) {
  let node = parent.firstChild;
  for (const each of [...templates].filter(Boolean)) {
    const result = typeof each === "string" ? morphText(node, each) : morph(node, each);
    if (!node) parent.append(result);
    else if (result !== node) node.replaceWith(result);
    node = result.nextSibling;
  }
  while (node?.nextSibling) node.nextSibling.remove();
  node?.remove();
}

/** As `replaceChildren`, but a child that is in its place already is left alone. */
export function arrange(parent, ...children) {
  const wanted = children.filter(Boolean);
  const isUnchanged = (child, index) => parent.childNodes[index] === child;
  if (parent.childNodes.length === wanted.length && wanted.every(isUnchanged)) return;
  for (const child of [...parent.childNodes]) if (!wanted.includes(child)) child.remove();
  for (const [index, child] of wanted.entries()) {
    if (!isUnchanged(child, index)) parent.insertBefore(child, parent.childNodes[index] ?? null);
  }
}

/** Set those of the attributes that differ from the last call's. */
export function setAttributes(node, attributes) {
  const last = lastAttributes.get(node) ?? {};
  for (const name in attributes) {
    if (attributes[name] !== last[name]) setAttribute(node, name, attributes[name]);
  }
  lastAttributes.set(node, Object.assign(last, attributes));
}

/** Cut a list to `length`, or extend it with `create(index)`. */
export function resize(list, length, create) {
  list.splice(length);
  while (list.length < length) list.push(create(list.length));
}

function morphText(node, text) {
  if (node?.nodeType !== Node.TEXT_NODE) return new Text(text);
  if (node.data !== text) node.data = text;
  return node;
}

function copyAttributes(node, template) {
  const names = template.getAttributeNames();
  for (const name of node.getAttributeNames()) {
    if (!names.includes(name)) node.removeAttribute(name);
  }
  for (const name of names) {
    const value = template.getAttribute(name);
    if (value !== node.getAttribute(name)) setAttribute(node, name, value);
  }
}

/** A content security policy may forbid the `style` attribute, but not the property. */
function setAttribute(node, name, value) {
  if (name === "style") node.style.cssText = value;
  else node.setAttribute(name, value);
}
