// The pane of one layer and one query, cut from the rows that heads_data.py sends. It repeats
// head_rows.py, so that a saved page needs no server, and a test holds the two equal.
import { range, sum } from "./dom.js";
import { phrase } from "./phrases.js";
import { redundancyMetrics, redundancyStats } from "./redundancy.js";
import { percent, SQRT_SCALE_ABOVE } from "./rules.js";
import { attentionMaps, evidenceMaps, gramShadings } from "./token-maps.js";

/** The index of a row in `rows` and `evidence`, for a query among those that were sent. */
export function rowIndex({ heads, queries }, layer, head, query) {
  return (layer * heads + head) * queries.length + queries.indexOf(query);
}

function zeroed(row, tokens) {
  const rest = row.slice();
  for (const token of tokens) rest[token] = 0;
  return rest;
}

/** Set the weights of some tokens to 0, and rescale the rest to sum to 1. */
export function without(row, tokens) {
  const rest = zeroed(row, tokens);
  const total = sum(rest) || 1;
  return rest.map((weight) => weight / total);
}

/** `base` is the pane of any layer and query of the same text. */
export function paneAt(base, data, { layer, query, special }) {
  const indices = range(data.heads).map((head) => rowIndex(data, layer, head, query));
  const whole = indices.map((index) => data.rows[index]);
  const rest = special ? [] : whole.map((row) => without(row, data.special));
  const leftOut = rest.some((row) => row.some(Boolean)) ? data.special : [];
  const A = leftOut.length > 0 ? rest : whole;
  const side = { A, ...redundancyMetrics(A) };
  const sqrtScale = base.tokens.length > SQRT_SCALE_ABOVE;
  const word = base.labels[query];
  const [attention] = attentionMaps([side], sqrtScale);
  const maps = { attention: { ...attention, meaning: phrase("HEADS_HELP", { word }) } };
  if (data.evidence) maps.evidence = evidenceMap(base, data, indices, leftOut, sqrtScale);
  const [[product], [identity], [cosine]] = gramShadings([side]);
  const notes = base.notes.filter((note) => !data.layer_notes.includes(note));
  notes.push(data.layer_notes[layer]);
  if (leftOut.length > 0) notes.push(leftOutNote(data, whole));
  else if (!special && data.special.length > 0)
    notes.push(`${phrase("NOTHING_LEFT", { word })} So they stay.`);
  const prediction = base.stats.slice(0, -2).map((stat) => ({ ...stat, others: data.next_tokens }));
  const unseen = data.is_causal ? range(base.tokens.length).slice(query + 1) : [];
  return {
    ...base,
    maps,
    gram: { product, identity, cosine },
    stats: [...prediction, ...redundancyStats(side, base.row)],
    roles: base.push_axis ? rolesOf(data.head_evidence[layer]) : [],
    notes: notes.filter(Boolean),
    query,
    query_label: word,
    masked: [...unseen, ...leftOut],
  };
}

function evidenceMap(base, data, indices, leftOut, sqrtScale) {
  const evidence = indices.map((index) => zeroed(data.evidence[index], leftOut));
  const tokenTotals = [zeroed(base.maps.evidence.overall.values[0], leftOut)];
  const [map] = evidenceMaps([{ evidence, tokenTotals, ends: data.evidence_labels }], sqrtScale);
  return { ...map, meaning: base.maps.evidence.meaning, is_whole_model: true };
}

function rolesOf(effects) {
  const largest = Math.max(...effects.map(Math.abs)) || 1;
  const role = { name: "", words: [], muted: false, note: "", profile: [] };
  return Array.from(effects, (effect) => ({ ...role, push: effect / largest }));
}

function leftOutNote({ special, left_out_subject: subject }, A) {
  const shares = A.map((row) => sum(special.map((token) => row[token])));
  const [low, mean, high] = [Math.min(...shares), sum(shares) / A.length, Math.max(...shares)];
  const figures = { low: percent(low), mean: percent(mean), high: percent(high) };
  return phrase("LEFT_OUT", { subject, ...figures });
}
