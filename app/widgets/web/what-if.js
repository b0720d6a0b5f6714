// Striking out words and switching hops off.
import { decodeArrays } from "../../../ssa_core/render/web/data.js";
import {
  button,
  componentRoot,
  el,
  range,
  redraw,
  smallPrint,
} from "../../../ssa_core/render/web/dom.js";
import { badge, numbersStyle } from "../../../ssa_core/render/web/hop-colours.js";
import { legendElement, shadeStyle } from "../../../ssa_core/render/web/shades.js";
import { textSizeClass } from "../../../ssa_core/render/web/text.js";

const HELP = "Click a word to strike it out, and the text is read again without it.";
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

export default function ({ parentElement, data, setStateValue }) {
  const root = componentRoot(parentElement);
  root.classList.toggle("large", data.large);
  const version = data.result_id + root.dataset.theme;
  // Built once for a text, so that quick clicks are not undone by the answers to earlier ones.
  if (root.version !== version) {
    build(root, decodeArrays(data), (removed) => setStateValue("removed", removed));
    root.version = version;
    // On a slide the words take the focus, unless the presenter is typing.
    const isTyping = document.activeElement?.shadowRoot?.activeElement?.matches("textarea");
    if (data.takes_focus && !isTyping) root.querySelector(".text [tabindex='0']").focus();
  }
  root.querySelector(".outcome").replaceChildren(...outcomeOf(data.outcome));
}

function outcomeOf({ error, before, after, change }) {
  if (error) return [el("p", { class: "note" }, error)];
  return [figure("Before", before), figure("Now", after), smallPrint(change)];
}

function figure(name, value) {
  const label = el("span", { class: "name" }, name);
  return el("div", { class: "stat" }, label, el("bdi", { class: "value" }, value));
}

function build(
  root,
  { tokens, gaps, shading, pushes, names, hues, numbers, result_id: id, removed },
  send,
) {
  const report = () => send({ result_id: id, words: pressed(words), hops: pressed(hops) });

  function toggle(isPressed, properties, ...children) {
    const node = button({ "aria-pressed": isPressed, ...properties }, ...children);
    node.onclick = () => {
      node.ariaPressed = node.ariaPressed !== "true";
      report();
    };
    return node;
  }

  function reset() {
    for (const node of [...words, ...hops]) node.ariaPressed = false;
    report();
  }

  const words = tokens.map((token, i) => {
    const level = shading.levels[0][i];
    const style = shadeStyle(root, shading.legend.hues.at(level < 0 ? 0 : -1), level);
    const readers = numbersStyle(numbers[i], hues);
    return toggle(
      removed.words.includes(i),
      { style: style + readers, "aria-label": token },
      token,
    );
  });
  const hops = pushes.map((push, hop) => {
    const label = [badge(hop, hues[hop]), el("bdi", {}, names[hop] || `hop ${hop + 1}`)];
    const properties = { class: "chip", "aria-label": `hop ${hop + 1} ${names[hop]} ${push}` };
    return toggle(removed.hops.includes(hop), properties, ...label, el("small", {}, push));
  });

  const top = el("div", { class: "bar" }, smallPrint(HELP), legendElement(shading.legend));
  const group = { class: "chips", role: "group", "aria-label": "Switch hops off" };
  const outcome = el("div", { class: "outcome", role: "status" });
  const resetButton = button({ class: "chip", onclick: reset }, "Reset");
  const bottom = el("div", { class: "bar" }, outcome, resetButton);
  redraw(root, top, textOf(words, gaps), hops.length ? el("div", group, ...hops) : "", bottom);
}

function pressed(buttons) {
  return range(buttons.length).filter((i) => buttons[i].ariaPressed === "true");
}

/** One stop for Tab, however long the text; the arrows move within it. */
function textOf(words, gaps) {
  const size = textSizeClass(words.length) === "small" ? "small" : "medium";
  const text = el("div", { class: `text numbered ${size}`, dir: "auto" });
  for (const [i, word] of words.entries()) {
    word.tabIndex = i === 0 ? 0 : -1;
    text.append(i === 0 ? "" : gaps[i], word);
  }
  text.onkeydown = ({ target, key }) => {
    const next = words[words.indexOf(target) + STEPS[key]];
    if (!next) return;
    target.tabIndex = -1;
    next.tabIndex = 0;
    next.focus();
  };
  return text;
}
