// The line that says in words what is pointed at: a hop, two hops, a word, or all the hops.
import { el, range } from "./dom.js";
import { formatNumber } from "./rules.js";

export function rowTitle({ row }) {
  return row[0].toUpperCase() + row.slice(1);
}

function allRowsTitle({ row, maps }) {
  const r = maps.attention.top.length;
  return el("b", {}, r > 1 ? `All ${r} ${row}s` : `The one ${row}`);
}

/** Describe one hop or all, by the weights of the highlighted tokens or else the top ones. */
export function describeWeights(pane, map, hop, tokens) {
  const isAll = hop === undefined;
  const weights = isAll ? map.overall.values[0] : map.hops.values[hop];
  const top = isAll ? map.overall_top : map.top[hop];
  const all = map.is_whole_model ? el("b", {}, "All layers") : allRowsTitle(pane);
  const parts = [isAll ? all : el("b", {}, `${rowTitle(pane)} ${hop + 1}`)];
  for (const token of tokens.length > 0 ? tokens : top) {
    const separator = parts.length === 1 ? ": " : "\u2002";
    parts.push(separator, wordElement(pane, token));
    parts.push(` ${formatNumber(weights[token])}${lookupNote(pane, token)}`);
  }
  const note = pane.roles[hop]?.note;
  return note ? [...parts, ` · ${note}`] : parts;
}

/** Describe a word by the hops that give it most weight. */
export function describeWord(pane, token) {
  const weights = pane.maps.attention.hops.values.map((row, hop) => [row[token], hop]);
  const strongest = weights.filter(([weight]) => weight >= 0.005).sort(([a], [b]) => b - a);
  const phrases = strongest
    .slice(0, 4)
    .map(([weight, hop]) => `${formatNumber(weight)} from ${pane.row} ${hop + 1}`);
  const weight = phrases.join(", ") || "almost no weight";
  return [wordElement(pane, token), `${lookupNote(pane, token)} gets ${weight}`];
}

/** Explain the colours and the numbers of the running text. */
export function describeColours(pane, numbers, isBrief) {
  const readers = Object.values(numbers);
  const isShared = readers.some((hops) => hops.length > 1);
  const muted = range(pane.roles.length).filter((hop) => pane.roles[hop].muted);
  const sentences = [];
  if (readers.length === 0) {
    sentences.push("none found a word of its kind in this text.");
  } else if (isBrief) {
    sentences.push(
      isShared ? "several numbers mark a shared word." : "each number marks what one reads.",
    );
  } else {
    sentences.push(`a word has the colour and the number of the ${pane.row} that reads it.`);
    if (isShared) sentences.push(`Several numbers: several ${pane.row}s read it.`);
    if (muted.length) sentences.push(`Found nothing: ${muted.map((hop) => hop + 1).join(", ")}.`);
  }
  return [allRowsTitle(pane), `: ${sentences.join(" ")}`];
}

export function describePair(pane, [first, second], gramMode, sharesWords) {
  const { values, legend } = pane.gram[gramMode];
  const title = el("b", {}, `${rowTitle(pane)}s ${first + 1} and ${second + 1}`);
  const boxes = sharesWords ? "Words they share are boxed." : "No word has much weight in both.";
  return [title, `: ${legend.title} ${formatNumber(values[first][second])}. ${boxes}`];
}

function wordElement(pane, token) {
  return el("bdi", { class: "word" }, pane.labels[token]);
}

function lookupNote({ unknown, read_as: readAs }, token) {
  if (unknown.includes(token)) return " (unknown)";
  return readAs[token] ? ` (read as ${readAs[token]})` : "";
}
