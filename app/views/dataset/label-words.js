// Possible leaks, the labels with their words, and the figures of the chosen label's words.
import { button, componentRoot, el, redraw, smallPrint } from "../../../ssa_core/render/web/dom.js";
import { badge } from "../../../ssa_core/render/web/hop-colours.js";
import { labelName } from "./text-links.js";

export default function ({ parentElement, data, setStateValue }) {
  const root = componentRoot(parentElement);
  const choose = (word) => () => setStateValue("clicked", { word: word.place, at: Date.now() });

  const labels = el("div", { class: "labels" }, ...labelRows(data, choose));
  const longest = Math.max(data.heading.length, ...data.labels.map(({ name }) => name.length));
  labels.style.setProperty("--name-width", `${0.56 * longest + 0.5}em`);
  const panes = el("div", { class: "columns" }, labels, wordTable(data, choose));
  const scrolled = root.querySelector(".labels")?.scrollTop ?? 0;
  const isOpen = root.querySelector("details")?.open;
  redraw(root, leakNotice(data, choose), panes, meanings(data, isOpen));
  labels.scrollTop = scrolled;
  keepInView(labels, labels.querySelector('[aria-pressed="true"]'));
}

function leakNotice({ leaks, more_leaks, no_leak, caveats }, choose) {
  if (leaks.length === 0) return smallPrint(`${caveats} ${no_leak}`);
  const lines = leaks.map((leak) => {
    const [before, label, after] = leak.sentence;
    const word = button({ onclick: choose(leak) }, wordOf(leak));
    const sentence = [word, before, el("b", {}, labelName(label)), after];
    return el("p", {}, el("b", {}, "Possible leak: "), ...sentence);
  });
  const advice = smallPrint(
    `Would new texts have it too? Read its texts below. ${more_leaks} ${caveats}`,
  );
  return el("div", { class: "leaks" }, ...lines, advice);
}

function labelRows({ labels, heading }, choose) {
  const rows = labels.map(({ name, words, is_chosen }) => {
    const first = words.find((word) => word.is_leak) ?? words[0];
    const action = first ? { onclick: choose(first) } : { disabled: "" };
    const listed = first ? words.map(wordOf) : ["No word stands out."];
    return button(
      { class: "label", "aria-pressed": is_chosen, ...action },
      el("b", {}, labelName(name)),
      el("span", { class: "its-words" }, ...listed),
    );
  });
  const titles = [heading, "Words that go with it"].map((title) => el("span", {}, title));
  return [el("div", { class: "label titles" }, ...titles), ...rows];
}

function wordTable({ words, columns, chosen }, choose) {
  const names = Object.keys(columns);
  const titles = names.map((name) => {
    const [title, under] = columns[name];
    return el("span", { class: `${name}-cell` }, title, el("small", {}, el("bdi", {}, under)));
  });
  const rows = words.map((word) => {
    const cells = names.map((name) => el("span", { class: `${name}-cell` }, ...cellOf(word, name)));
    const properties = { class: "entry", "aria-pressed": word.place === chosen };
    return button({ ...properties, onclick: choose(word) }, ...cells);
  });
  return el("div", { class: "entries" }, el("div", { class: "entry titles" }, ...titles), ...rows);
}

function cellOf(word, name) {
  if (name === "word") return [wordOf(word)];
  if (name === "hop") return [word.hop === null ? "–" : badge(word.hop, word.hue)];
  if (name !== "flips") return [word[name]];
  const bar = el("span", { class: "meter" }, el("span", { style: `width:${100 * word.bar}%` }));
  return [bar, el("span", {}, word.flips)];
}

function wordOf({ word, is_leak }) {
  return el("bdi", is_leak ? { class: "leak", title: "A possible leak" } : {}, word);
}

function meanings(data, isOpen) {
  const terms = data.meanings.flatMap(([term, text]) => [el("dt", {}, term), el("dd", {}, text)]);
  const summary = el("summary", {}, "What the figures mean, and what they do not");
  return el("details", { open: isOpen ? "" : undefined }, summary, el("dl", {}, ...terms));
}

/** Scroll the list alone, where `scrollIntoView` would move the page too. */
function keepInView(list, row) {
  const top = row.offsetTop - list.scrollTop;
  if (top < row.offsetHeight || top > list.clientHeight - row.offsetHeight)
    list.scrollTop = row.offsetTop - list.clientHeight / 2;
}
