import { el, rootIn } from "../../../ssa_core/render/web/dom.js";
import { decoded, legendOf, painter } from "../../../ssa_core/render/web/shades.js";

export default function ({ parentElement, data, setStateValue }) {
  const root = rootIn(parentElement);
  const version = data.subject + root.dataset.theme;
  // Built once for a text, so that quick clicks are not undone by the answers to earlier ones.
  if (root.version !== version) build(root, decoded(data), (asked) => setStateValue("asked", asked));
  root.version = version;
  const { error, before, after, change } = data.outcome;
  const figure = (name, value) => el("div", { class: "stat" }, el("span", { class: "name" }, name), el("bdi", { class: "value" }, value));
  const outcome = error ? [el("p", { class: "note" }, error)] : [figure("Before", before), figure("Now", after), el("p", { class: "meaning" }, change)];
  root.querySelector(".outcome").replaceChildren(...outcome);
}

function build(root, { tokens, gaps, shading, pushes, subject, asked }, send) {
  const paint = painter(root, shading.legend.hues);
  const pressed = (buttons) => buttons.flatMap((button, i) => (button.ariaPressed === "true" ? [i] : []));
  const ask = () => send({ subject, words: pressed(words), hops: pressed(hops) });
  const toggle = (on, properties, ...children) => {
    const button = el("button", { type: "button", "aria-pressed": on, ...properties }, ...children);
    button.onclick = () => {
      button.ariaPressed = button.ariaPressed !== "true";
      ask();
    };
    return button;
  };
  const words = tokens.map((token, i) => {
    const level = shading.levels[0][i];
    const look = { class: level < -3 ? "negative" : "", style: `background:${paint(level)}`, tabindex: i ? -1 : 0 };
    return toggle(asked.words.includes(i), look, token);
  });
  const hops = pushes.map((push, hop) => toggle(asked.hops.includes(hop), { class: "chip" }, `hop ${hop + 1} `, el("small", {}, push)));
  const reset = () => {
    for (const button of [...words, ...hops]) button.ariaPressed = false;
    ask();
  };
  // One stop for Tab, however long the text; the arrows move within it.
  const onkeydown = (event) => {
    const next = words[words.indexOf(event.target) + { ArrowLeft: -1, ArrowRight: 1 }[event.key]];
    if (!next) return;
    [event.target.tabIndex, next.tabIndex] = [-1, 0];
    next.focus();
  };
  root.replaceChildren(
    el("div", { class: "bar" }, el("p", { class: "meaning" }, "Click a word to strike it out, and the text is read again without it."), legendOf(shading.legend)),
    el("div", { class: `text ${tokens.length > 90 ? "small" : "medium"}`, dir: "auto", onkeydown }, ...words.flatMap((word, i) => [i ? gaps[i] : "", word])),
    el("div", { class: "chips", role: "group", "aria-label": "Switch hops off" }, ...hops),
    el("div", { class: "bar" }, el("div", { class: "outcome", role: "status" }), el("button", { type: "button", class: "chip", onclick: reset }, "Reset")),
  );
}
