// Tokenising a text, as tokens.py and glued_words.py do. Offsets are in UTF-16 units.

import { phrase } from "../../render/web/phrases.js";
import { formatInteger } from "../../render/web/rules.js";
import { AffixRules } from "./affixes.js";
import { graphemes, normalise } from "./formatting.js";
import { InputError, matchEnd, py } from "./python-constants.js";

const MAX_CACHED_CHUNKS = 20_000;

export class Tokeniser {
  constructor(data) {
    this.language = data.language;
    this.languageName = data.languageName;
    this.version = data.version;
    this.whole = new Set(data.whole);
    this.lookalikes = new Set(data.lookalikes);
    this.stopWords = new Map(Object.entries(data.stopWords).map(([k, v]) => [k, new Set(v)]));
    this.rules = new AffixRules(data);
    this.cache = new Map();
  }

  /** Return the normalised `words`, the tokens as `typed`, and the `gaps` around them. */
  tokenise(given) {
    const text = given.toWellFormed();
    requireAtMost([...text].length, py.limits.TEXT_CHARACTERS, "characters");
    const marks = py.tokens.MARKS.all(text).map(([run]) => [...run].length);
    requireAtMost(Math.max(0, ...marks), py.limits.MARKS, "combining accents in a row");
    if (this.cache.size > MAX_CACHED_CHUNKS) this.cache.clear();
    const tokens = { words: [], typed: [], gaps: [] };
    let last = 0;
    for (const { 0: chunk, index } of py.tokens.CHUNK.all(text)) {
      if (!this.cache.has(chunk)) this.cache.set(chunk, this.split(chunk));
      for (const { word, start, end } of this.cache.get(chunk)) {
        tokens.words.push(word);
        tokens.typed.push(chunk.slice(start, end));
        tokens.gaps.push(text.slice(last, index + start));
        last = index + end;
      }
    }
    tokens.gaps.push(text.slice(last));
    if (tokens.words.length === 0) throw new InputError(phrase("EMPTY"));
    requireAtMost(tokens.words.length, py.limits.TEXT_TOKENS, "tokens");
    return tokens;
  }

  split(chunk) {
    const spans = [];
    let [run, end] = [[], 0];
    for (const typed of graphemes(chunk)) {
      end += typed.length;
      const character = { word: normalise(typed), start: end - typed.length, end };
      if (py.tokens.STANDALONE.match(character.word)) {
        spans.push(this.tokeniseRun(run), character);
        run = [];
      } else if (character.word) run.push(character);
    }
    return [...spans, this.tokeniseRun(run)].flat();
  }

  /** Tokenise a run of characters. A token ends only where a typed character does. */
  tokeniseRun(run) {
    const normalised = run.map(({ word }) => word).join("");
    const [ends, spans] = [new Set(endOffsets(this.splitNormalised(normalised))), []];
    let [first, begin, position] = [0, 0, 0];
    for (const [index, { word, end }] of run.entries()) {
      position += word.length;
      if (!ends.has(position)) continue;
      const whole = normalised.slice(begin, position);
      spans.push({ word: whole === "''" ? '"' : whole, start: run[first].start, end });
      [first, begin] = [index + 1, position];
    }
    return spans;
  }

  splitNormalised(normalised) {
    const { ADDRESS, ADDRESS_OR_EMOTICON } = py.tokens;
    const tokens = [];
    let start = 0;
    for (const whole of (this.version === 1 ? ADDRESS : ADDRESS_OR_EMOTICON).all(normalised)) {
      tokens.push(this.splitByRules(normalised.slice(start, whole.index)), whole[0]);
      start = matchEnd(whole);
    }
    return [...tokens, this.splitByRules(normalised.slice(start))].flat();
  }

  splitByRules(normalised) {
    if (!normalised || [...normalised].length > py.tokens.LONGEST_RUN) {
      return py.tokens.WORD_OR_MARK.all(normalised).map(([token]) => token);
    }
    return this.rules
      .tokenise(normalised)
      .flatMap((token) => (this.staysWhole(token) ? token : splitGluedWords(token)));
  }

  staysWhole(token) {
    if (this.rules.special.has(token) || this.whole.has(token)) return true;
    const isClitic = this.language !== "en" && py.glued_words.CLITIC.fullmatch(token);
    return isClitic || (this.version === 1 && py.glued_words.NOTATION.fullmatch(token));
  }
}

function splitGluedWords(token) {
  const { WORD, WHOLE, PARTS } = py.glued_words;
  if (/^[\p{L}\p{N}]+$/u.test(token) || !WORD.search(token) || WHOLE.fullmatch(token)) return token;
  const parts = PARTS.all(token);
  const starts = parts.filter((part, i) => i === 0 || part[1] || parts[i - 1][1]);
  return starts.map(({ index }, i) => token.slice(index, starts[i + 1]?.index));
}

function* endOffsets(tokens) {
  let end = 0;
  for (const token of tokens) {
    end += token.length;
    yield end;
  }
}

function requireAtMost(count, limit, unit) {
  if (count <= limit) return;
  const fields = { count: formatInteger(count), limit: formatInteger(limit), unit };
  throw new InputError(phrase("TOO_LONG", fields));
}
