// Striking out words and switching hops or heads off.
import { decodeArrays } from "../../../ssa_core/render/web/data.js";
import {
  button,
  componentRoot,
  el,
  range,
  redraw,
  smallPrint,
} from "../../../ssa_core/render/web/dom.js";
import { headGrid, shadedCell } from "../../../ssa_core/render/web/head-grid.js";
import { badge, numbersStyle } from "../../../ssa_core/render/web/hop-colours.js";
import { legendElement, shadeStyle } from "../../../ssa_core/render/web/shades.js";
import { textSizeClass } from "../../../ssa_core/render/web/text.js";
import { withPreviews } from "./with-previews.js";

const HELP = "Click a word to strike it out, and the text is read again without it.";
const EXACT = "A number is how far the margin between the top two answers moves without that head.";
const ESTIMATED =
  "For a text this long the numbers are estimates from the gradient, which are far off on about " +
  "one text in four. The prediction is exact.";
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

export default withPreviews(render);

function render({ parentElement, data, setStateValue, isPreview }) {
  const root = componentRoot(parentElement);
  root.classList.toggle("large", data.large);
  const version = data.result_id + root.dataset.theme;
  // Built once for a text, so that quick clicks are not undone by the answers to earlier ones.
  if (root.version !== version) {
    const send = (removed) => {
      root.hasChoice = Boolean(removed);
      setStateValue("removed", removed);
    };
    // A preview knows of no clicks, so the server must forget them too, or they could return.
    if (isPreview && root.hasChoice) send(null);
    build(root, decodeArrays(data), send);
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

function build(root, data, send) {
  const { tokens, gaps, shading, pushes, names, hues, numbers, fixed, heads } = data;
  const { result_id: id, removed, misread } = data;
  const width = heads?.shading.values[0].length;
  const report = () => {
    const off = pressed(cells).map((index) => [Math.floor(index / width), index % width]);
    send({ result_id: id, words: pressed(words), hops: pressed(hops), heads: off });
  };

  function toggle(isPressed, properties, ...children) {
    const node = button({ "aria-pressed": isPressed, ...properties }, ...children);
    node.onclick = () => {
      if (node.ariaDisabled === "true") return;
      node.ariaPressed = node.ariaPressed !== "true";
      report();
    };
    return node;
  }

  function reset() {
    for (const node of [...words, ...hops, ...cells]) node.ariaPressed = false;
    report();
  }

  const words = tokens.map((token, i) => {
    const level = shading.levels[0][i];
    const style = shadeStyle(root, shading.legend.hues.at(level < 0 ? 0 : -1), level);
    const readers = numbersStyle(numbers[i], hues);
    return toggle(
      removed.words.includes(i),
      { style: style + readers, "aria-label": token, "aria-disabled": fixed.includes(i) },
      token,
    );
  });
  const hops = pushes.map((push, hop) => {
    const label = [badge(hop, hues[hop]), el("bdi", {}, names[hop] || `hop ${hop + 1}`)];
    const properties = { class: "chip", "aria-label": `hop ${hop + 1} ${names[hop]} ${push}` };
    return toggle(removed.hops.includes(hop), properties, ...label, el("small", {}, push));
  });

  const grid = heads && headSwitches(root, heads, removed.heads, report);
  const cells = [...(grid?.querySelectorAll(".head-grid button") ?? [])];

  words[misread]?.classList.add("misread");
  const help = misread === null ? smallPrint(HELP) : misreadHelp(tokens[misread]);
  const top = el("div", { class: "bar" }, help, legendElement(shading.legend));
  const group = { class: "chips", role: "group", "aria-label": "Switch hops off" };
  const outcome = el("div", { class: "outcome", role: "status" });
  const resetButton = button({ class: "chip", onclick: reset }, "Reset");
  const bottom = el("div", { class: "bar" }, outcome, resetButton);
  redraw(
    root,
    top,
    textOf(words, gaps),
    hops.length ? el("div", group, ...hops) : "",
    bottom,
    grid ?? "",
  );
}

function misreadHelp(word) {
  return el("p", {}, `The model takes “${word}” for a plain negation. Click it to strike it out.`);
}

/** A switch for each head, shaded by how it pushes the answer. `order` has the supporting ones. */
function headSwitches(root, { shading, order, is_exact: isExact }, off, report) {
  const shape = { layers: shading.values.length, heads: shading.values[0].length };
  const cellAt = (layer, head) => ({
    ...shadedCell(root, shading, layer, head),
    isPressed: off.some((pair) => pair[0] === layer && pair[1] === head),
  });
  const grid = headGrid(shape, cellAt, (_layer, _head, cell) => {
    cell.ariaPressed = cell.ariaPressed !== "true";
    report();
  });
  const cells = grid.querySelectorAll("button");
  const onclick = () => cells[order.find((index) => cells[index].ariaPressed !== "true")]?.click();
  const next = button({ class: "chip", onclick }, "Switch off the next strongest supporter");
  const help = smallPrint(`Click a head to switch it off. ${isExact ? EXACT : ESTIMATED}`);
  const aside = el("div", {}, help, legendElement(shading.legend), next);
  return el("div", { class: "head-switches" }, grid, aside);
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
