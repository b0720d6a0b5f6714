// Cutting a text into tokens, as tokens.py and glue.py do. Offsets are in UTF-16 units.
import { Rules } from "./affixes.js";
import { graphemes, grouped, normalise } from "./formatting.js";
import { endOf, py, Refusal, say } from "./shared.js";

const MOST_REMEMBERED = 20_000;

export class Tokeniser {
  constructor(data) {
    this.language = data.language;
    this.languageName = data.languageName;
    this.version = data.version;
    this.whole = new Set(data.whole);
    this.lookalikes = new Set(data.lookalikes);
    this.stopWords = new Map(Object.entries(data.stopWords).map(([k, v]) => [k, new Set(v)]));
    this.rules = new Rules(data);
    this.remembered = new Map();
  }

  /** The normalised `words`, the same as `typed`, and the `gaps` around those. */
  tokenise(given) {
    const text = given.toWellFormed();
    requireAtMost([...text].length, py.limits.TEXT_CHARACTERS, "characters");
    const marks = py.tokens.MARKS.all(text).map(([run]) => [...run].length);
    requireAtMost(Math.max(0, ...marks), py.limits.MARKS, "combining accents in a row");
    if (this.remembered.size > MOST_REMEMBERED) this.remembered.clear();
    const tokens = { words: [], typed: [], gaps: [] };
    let last = 0;
    for (const { 0: chunk, index } of py.tokens.CHUNK.all(text)) {
      if (!this.remembered.has(chunk)) this.remembered.set(chunk, this.split(chunk));
      for (const { word, start, end } of this.remembered.get(chunk)) {
        tokens.words.push(word);
        tokens.typed.push(chunk.slice(start, end));
        tokens.gaps.push(text.slice(last, index + start));
        last = index + end;
      }
    }
    tokens.gaps.push(text.slice(last));
    if (tokens.words.length === 0) throw new Refusal(say("EMPTY"));
    requireAtMost(tokens.words.length, py.limits.TEXT_TOKENS, "tokens");
    return tokens;
  }

  split(chunk) {
    const pieces = [];
    let [run, end] = [[], 0];
    for (const typed of graphemes(chunk)) {
      end += typed.length;
      const character = { word: normalise(typed), start: end - typed.length, end };
      if (py.tokens.SOLITARY.match(character.word)) {
        pieces.push(this.joined(run), character);
        run = [];
      } else if (character.word) run.push(character);
    }
    return [...pieces, this.joined(run)].flat();
  }

  /** A token ends only where a typed character does. */
  joined(run) {
    const plain = run.map(({ word }) => word).join("");
    const [ends, pieces] = [new Set(endsOf(this.cut(plain))), []];
    let [first, begin, position] = [0, 0, 0];
    for (const [index, { word, end }] of run.entries()) {
      position += word.length;
      if (!ends.has(position)) continue;
      const whole = plain.slice(begin, position);
      pieces.push({ word: whole === "''" ? '"' : whole, start: run[first].start, end });
      [first, begin] = [index + 1, position];
    }
    return pieces;
  }

  cut(plain) {
    const { ADDRESS, ADDRESS_OR_EMOTICON } = py.tokens;
    const tokens = [];
    let start = 0;
    for (const whole of (this.version === 1 ? ADDRESS : ADDRESS_OR_EMOTICON).all(plain)) {
      tokens.push(this.byRule(plain.slice(start, whole.index)), whole[0]);
      start = endOf(whole);
    }
    return [...tokens, this.byRule(plain.slice(start))].flat();
  }

  byRule(plain) {
    if (!plain || [...plain].length > py.tokens.LONGEST_RUN) {
      return py.tokens.WORD_OR_MARK.all(plain).map(([token]) => token);
    }
    return this.rules.cut(plain).flatMap((token) => (this.stays(token) ? token : unglued(token)));
  }

  stays(token) {
    if (this.rules.special.has(token) || this.whole.has(token)) return true;
    const isClitic = this.language !== "en" && py.glued_words.CLITIC.fullmatch(token);
    return isClitic || (this.version === 1 && py.glued_words.NOTATION.fullmatch(token));
  }
}

function unglued(token) {
  const { WORD, WHOLE, PARTS } = py.glued_words;
  if (/^[\p{L}\p{N}]+$/u.test(token) || !WORD.search(token) || WHOLE.fullmatch(token)) return token;
  const parts = PARTS.all(token);
  const cuts = parts.filter((part, i) => i === 0 || part[1] || parts[i - 1][1]);
  return cuts.map(({ index }, i) => token.slice(index, cuts[i + 1]?.index));
}

function* endsOf(tokens) {
  let end = 0;
  for (const token of tokens) {
    end += token.length;
    yield end;
  }
}

function requireAtMost(count, limit, unit) {
  if (count <= limit) return;
  throw new Refusal(say("TOO_LONG", { count: grouped(count), limit: grouped(limit), unit }));
}
