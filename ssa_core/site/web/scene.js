// The scene that the hop view draws, as scene.py and shading.py make it.
import { range, sum } from "../../render/web/dom.js";
import { LEVELS, number } from "../../render/web/rules.js";
import { answersOf, measuresOf, rolesOf, statsOf, verdictOn } from "./figures.js";
import { printable, short, signed, visible } from "./formatting.js";
import { py, say } from "./shared.js";
import { add } from "./tensors.js";

const TWO_WAYS = ["orange", "teal"];

/** Of one result, or of two on shared scales. */
export function sceneOf({ typed, gaps }, results, pair, target) {
  const sides = results.map((result) => ({ ...result, ...measuresOf(result.A) }));
  const root = typed.length > py.scene.LONG_TEXT;
  const tokens = typed.map(visible);
  const labels = tokens.map((token) => short(token));
  const text = {
    row: "hop",
    tokens,
    labels,
    gaps: gaps.map(printable),
    groups: range(typed.length),
  };
  const [looks, counts] = [attention(sides, root), evidence(sides, root)];
  const [product, identity, cosine] = squares(sides);
  const panes = sides.map((side, i) => {
    const readAs = side.readAs.map(([token, word]) => [token, short(visible(word))]);
    return {
      ...text,
      name: side.checkpoint.name,
      unknown: side.unknown,
      maps: { attention: looks[i], evidence: counts[i] },
      squares: { product: product[i], identity: identity[i], cosine: cosine[i] },
      stats: statsOf(side),
      notes: side.notes,
      answers: answersOf(side),
      roles: rolesOf(side),
      read_as: Object.fromEntries(readAs),
      readings: [...new Set(readAs.map(([token, word]) => `${labels[token]} read as ${word}`))],
    };
  });
  if (panes.length === 1) return { panes, headline: "", difference: null, remarks: [] };
  return {
    panes,
    headline: printable(verdictOn(sides, typed, pair)),
    difference: { labels, shading: difference(panes, root) },
    remarks: (pair.remarks.find(([name]) => name === target) ?? pair.remarks[0])[1],
  };
}

function attention(sides, root) {
  const matrices = sides.map(({ A }) => A);
  const means = matrices.map((A) => added(A, 1 / A.length));
  const top = Math.max(Math.min(1, 3 / means[0][0].length), largest(means));
  const hops = shade(matrices, "weight", ["blue"], { root });
  const together = shade(means, "mean weight", ["blue"], { top, root });
  return hops.map((own, i) => mapOf(say("ATTENTION"), say("OF_ATTENTION"), own, together[i], []));
}

function evidence(sides, root) {
  const matrices = sides.map((side) => side.evidence);
  const totals = matrices.map((matrix) => added(matrix, 1));
  const [hops, together] = [matrices, totals].map((m) => shade(m, "evidence", TWO_WAYS, { root }));
  return sides.map((side, i) => {
    const [low, high] = side.ends.map((label) => short(label, 24));
    for (const { legend } of [hops[i], together[i]]) legend.ends = [low, high];
    const pushes = side.evidence.map((row) => signed(sum(row)));
    return mapOf(say("EVIDENCE"), say("OF_EVIDENCE", { low, high }), hops[i], together[i], pushes);
  });
}

function mapOf(name, meaning, hops, together, asides) {
  const [top, leading] = [hops.values.map(topTokens), topTokens(together.values[0])];
  return { name, meaning, hops, together, top, leading, asides };
}

function topTokens(row) {
  const sizes = row.map(Math.abs);
  const ranked = range(row.length).sort((a, b) => sizes[b] - sizes[a]);
  return ranked.slice(0, py.scene.TOP_WORDS).filter((i) => sizes[i] >= sizes[ranked[0]] / 10);
}

function squares(sides) {
  const products = sides.map((side) => side.products);
  const cosines = sides.map((side) => side.cosines);
  const lessIdentity = products.map((G) => G.map((row, i) => row.with(i, row[i] - 1)));
  return [
    shade(products, "AAᵀ", ["violet"]),
    shade(lessIdentity, "AAᵀ − I", ["orange", "violet"], { top: 1 }),
    shade(cosines, "cosine", ["violet"], { top: 1 }),
  ];
}

function difference(panes, root) {
  const [left, right] = panes.map((pane) => pane.maps.attention.together);
  const gaps = [[add(right.values[0].slice(), left.values[0], -1)]];
  const top = Math.max(left.top, largest(gaps));
  const [shading] = shade(gaps, "difference in mean weight", TWO_WAYS, { top, root });
  const names = panes.map((pane) => short(pane.name, 24));
  const places = names[0] === names[1] ? ["the first", "the second"] : names;
  shading.legend.ends = places.map((place) => `more in ${place}`);
  return shading;
}

function shade(matrices, name, hues, { top: given, root } = {}) {
  const top = given || largest(matrices) || 1;
  const title = root ? say("ROOT_SCALE", { title: name }) : name;
  const middle = number(top / (root ? 4 : 2));
  const ticks = hues[1] ? [number(-top), "0", `+${number(top)}`] : ["0", middle, number(top)];
  const level = (value) => {
    const strength = Math.min(Math.abs(value) / top, 1);
    return Math.sign(value) * roundedToEven(LEVELS * (root ? Math.sqrt(strength) : strength));
  };
  return matrices.map((matrix) => {
    const values = matrix.map((row) => new Float32Array(row));
    const levels = values.map((row) => new Int8Array(row.map(level)));
    return { values, levels, legend: { title, hues, ticks, ends: ["", ""] }, top };
  });
}

function roundedToEven(size) {
  return size % 2 === 0.5 ? size - 0.5 : Math.round(size);
}

/** The rows as one. */
function added(rows, factor) {
  return [rows.reduce((total, row) => add(total, row, factor), new Float32Array(rows[0].length))];
}

function largest(matrices) {
  let top = 0;
  for (const row of matrices.flat()) for (const value of row) top = Math.max(top, Math.abs(value));
  return top;
}
