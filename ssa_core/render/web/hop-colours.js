// Which colour each hop has, and which hop colours each word. It repeats hop_colours.py.
import { el, range, sum } from "./dom.js";

const HOP_HUES = range(8).map((hop) => `hop${hop + 1}`);
const PINNED_HUES = [HOP_HUES[3], HOP_HUES[0]];
const NUMBERED_SHARE = 1 / 3;
const MAX_NUMBERED = 12;
const sharpHopsCache = new WeakMap(); // by matrix, since each move of the pointer asks again

function sharpHops({ maps }) {
  const A = maps.attention.hops.values;
  if (!sharpHopsCache.has(A)) {
    const least = Math.min(2 / A[0].length, 0.6);
    const sumOfSquares = (row) => row.reduce((total, weight) => total + weight * weight, 0);
    const isSharp = (hop) => sumOfSquares(A[hop]) > least * sum(A[hop]) ** 2;
    sharpHopsCache.set(A, range(A.length).filter(isSharp));
  }
  return sharpHopsCache.get(A);
}

export function hasColours(pane) {
  return pane.maps.attention.top.length <= HOP_HUES.length && sharpHops(pane).length > 0;
}

export function hopHues(pane, pinned = []) {
  const r = pane.maps.attention.top.length;
  if (hasColours(pane)) return HOP_HUES.slice(0, r);
  const hues = Array(r).fill(plainHue(pane));
  for (const [place, hop] of pinned.slice(0, PINNED_HUES.length).entries()) {
    hues[hop] = r <= HOP_HUES.length ? HOP_HUES[hop] : PINNED_HUES[place];
  }
  return hues;
}

export function rowsLegend(pane, hues) {
  const stripes = [...new Set(hues)];
  return { ...pane.maps.attention.hops.legend, hues: stripes.slice(0, 1), stripes };
}

/** The running text's `legend`, and by token its `levels`, `hues` and the `numbers` under it. */
export function textColours(pane, show, pinned = []) {
  if (show === "evidence" && pane.maps.evidence && pinned.length < 2) {
    const shading = pinned.length ? pane.maps.evidence.hops : pane.maps.evidence.overall;
    return inOneScale(shading.legend, shading.levels[pinned[0] ?? 0]);
  }
  if (pinned.length) return byHop(pane, pinned, hopHues(pane, pinned));
  if (show === "mean" || !hasColours(pane)) {
    const { legend, levels } = pane.maps.attention.overall;
    return inOneScale({ ...legend, hues: [plainHue(pane)] }, levels[0]);
  }
  const readers = sharpHops(pane).filter((hop) => !pane.roles[hop]?.muted);
  return byHop(pane, readers, hopHues(pane));
}

function plainHue(pane) {
  return pane.maps.attention.top.length <= HOP_HUES.length ? "slate" : "blue";
}

function inOneScale(legend, levels) {
  const hues = Array.from(levels, (level) => legend.hues.at(level < 0 ? 0 : -1));
  return { legend, levels, hues, numbers: {}, hop_hues: [] };
}

function byHop(pane, hops, hopHues) {
  const { hops: shading, top } = pane.maps.attention;
  const A = shading.values;
  const levels = new Int8Array(A[0].length);
  const hues = Array(levels.length).fill(hopHues[0]);
  const owners = Array(levels.length).fill(hops[0]);
  for (let token = 0; hops.length && token < levels.length; token++) {
    for (const hop of hops) if (A[hop][token] > A[owners[token]][token]) owners[token] = hop;
    levels[token] = shading.levels[owners[token]][token];
    hues[token] = hopHues[owners[token]];
  }
  const numbers = {};
  for (const hop of hops) {
    const weights = A[hop];
    const least = NUMBERED_SHARE * weights[top[hop][0]];
    const strong = [];
    for (let token = 0; least > 0 && token < weights.length; token++) {
      if (weights[token] >= least) strong.push(token);
    }
    for (const token of strong.sort((a, b) => weights[b] - weights[a]).slice(0, MAX_NUMBERED)) {
      const readers = new Set(numbers[token] ?? [owners[token]]).add(hop);
      numbers[token] = [...readers].sort((first, second) => first - second);
    }
  }
  const legend = rowsLegend(pane, hops.length ? hops.map((hop) => hopHues[hop]) : hopHues);
  return { legend, levels, hues, numbers, hop_hues: hopHues };
}

/** A hop's number on a disc of its colour. The style sheet writes it, so it is in no one's text. */
export function badge(hop, hue) {
  const className = HOP_HUES.includes(hue) ? "badge" : "badge plain";
  return el("span", { class: className, "data-hop": hop + 1, style: `--hue:var(--${hue})` });
}

/**
 * The CSS that hangs the numbers of those hops under a word. They are a pseudo-element, so that the
 * word's text stays the word alone.
 */
export function numbersStyle(hops, hues) {
  if (!hops) return "";
  const disc = (hop) => `radial-gradient(closest-side, rgb(var(--${hues[hop]})) 92%, transparent)`;
  const discs = hops.map((hop, place) => `${disc(hop)} ${1.35 * place}em 0 / 1.35em no-repeat`);
  const numbers = hops.map((hop) => hop + 1).join("\\A ");
  return `--count:${hops.length};--numbers:"${numbers}";--discs:${discs};`;
}
