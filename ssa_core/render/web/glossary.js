// The terms that a newcomer may not know, each explained on pointing.
import { el } from "./dom.js";

const TERMS = [
  [
    /[Aa]ttention/,
    "Attention is a weight for each word, which says how much of it the network keeps.",
  ],
  [
    /[Hh]ops?/,
    "A hop is one pass of attention: it shares out a weight of 1 among the words. Several hops can read different things.",
  ],
  [
    /[Hh]eads?/,
    "A head is a transformer's hop: for each token in turn, it shares out a weight of 1 among the tokens.",
  ],
  [
    /[Tt]okens?/,
    "A token is a word, a part of a word or a punctuation mark, as the model splits the text.",
  ],
  [/λ/, "λ (lambda) is the weight of the penalty in training. At 0 there is no penalty."],
  [
    /[Pp]enalty/,
    "The penalty P is a term in the training loss that pushes the hops to read different words.",
  ],
  [
    /[Oo]verlaps?/,
    "Overlap is the mean cosine between the hops: 0 if they read different words, 1 if they are copies.",
  ],
  [
    /AAᵀ/,
    "AAᵀ has a cell for each pair of hops, which is large if the two put their weight on the same words.",
  ],
  [/[Dd]ev/, "Dev is the set of texts that were kept out of training, to measure a model on."],
  [
    /[Ee]dges?/,
    "A hop is on an edge when its top word is the first or the last. If that is usual, it follows a position and not the words.",
  ],
  [
    /(?:Bi)?LSTM/,
    "An LSTM is a network that reads word by word, and carries a memory along. A BiLSTM is two of them, one in each direction.",
  ],
  [
    /[Ss]oftmax/,
    "Softmax turns any scores into positive weights that sum to 1. A higher score gets a much larger weight.",
  ],
  [
    /KL/,
    "The Kullback–Leibler (KL) divergence measures how much two distributions of weight differ.",
  ],
  [
    /[Ee]vidence/,
    "Evidence is attention times its gradient: an estimate of how far each weight pushes the answer.",
  ],
  [/[Cc]heckpoints?/, "A checkpoint is one trained network, saved in a file."],
];
// A term stands alone, and not inside a word or a quoted one, which would be the visitor's.
const ANY_TERM = new RegExp(
  `(?<![\\p{L}“-])(?:${TERMS.map(([term]) => `(${term.source})`).join("|")})(?![\\p{L}”-])`,
  "gu",
);

/** Split a sentence into strings and elements, with the first use of each term explained. */
export function explained(sentence) {
  const parts = [];
  const seen = new Set();
  let end = 0;
  for (const match of sentence.matchAll(ANY_TERM)) {
    const [, title] = TERMS[match.slice(1).findIndex(Boolean)];
    if (seen.has(title)) continue;
    seen.add(title);
    // A tap focuses it, and the style sheet then shows the title. Tab passes it by.
    const term = el("abbr", { title, tabindex: -1 }, match[0]);
    parts.push(sentence.slice(end, match.index), term);
    end = match.index + match[0].length;
  }
  return [...parts, sentence.slice(end)];
}
