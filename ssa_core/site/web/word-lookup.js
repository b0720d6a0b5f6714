// Looking up words' ids, with the substitutions for emoji, repeats and typos that Python makes.

import { isAlpha } from "./formatting.js";
import { Pattern, py } from "./python-constants.js";

const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
const TITLE_CASE = /^\P{Cased}*(?:[\p{Uppercase}\p{Lt}]\p{Lowercase}*(?:\P{Cased}+|$))+$/u;

/** Make a function that applies `edit` at each split of a word after its first letter. */
const editsAtEachSplit = (edit) => (word) =>
  [...word].flatMap((_, i) => edit(word.slice(0, i + 1), word.slice(i + 1)));
const doubled = editsAtEachSplit((a, b) => a + (b[0] === a.at(-1) ? b.slice(1) : a.at(-1) + b));
const TYPO_EDITS = {
  withoutG: (word) => (word.endsWith("in") ? [`${word}g`] : []),
  doubled,
  doubledTwice: (word) => doubled(word).flatMap(doubled),
  swapped: editsAtEachSplit((a, b) => (b[1] ? a + b[1] + b[0] + b.slice(2) : [])),
  leftOut: editsAtEachSplit((a, b) => (b ? LETTERS.map((c) => a + c + b) : [])),
  mistyped: editsAtEachSplit((a, b) => ["", ...LETTERS].map((c) => a + c + b.slice(1))),
};

export class WordLookup {
  constructor({ words, emoji, emoticons }, tokeniser) {
    this.ids = new Map(words.map((word, i) => [word, i + py.vocabulary.RESERVED]));
    this.emoji = emoji;
    this.emoticons = emoticons.map(([pattern, word]) => [new Pattern(pattern), word]);
    this.tokeniser = tokeniser;
  }

  /** Return each token's id, the word that it was read as, and whether the text is foreign. */
  encode({ words, typed }) {
    const { language, version } = this.tokeniser;
    const foreign = this.isForeign(words);
    const read = words.map((word, i) => {
      if (version === 1 || this.ids.has(word)) return word;
      const canCorrect = language === "en" && !foreign && !isProperName(typed, i);
      const substitute = this.emojiSubstitute(word) || this.collapseRepeats(word);
      return substitute || (canCorrect && this.correctTypo(word)) || word;
    });
    return { ids: read.map((word) => this.ids.get(word) ?? py.vocabulary.UNKNOWN), read, foreign };
  }

  isRare(word) {
    return !(this.ids.get(word) < py.vocabulary.COMMON);
  }

  emojiSubstitute(word) {
    if (py.emoji.PICTOGRAPH.match(word)) return this.emoji[[...word][0]];
    if (!py.emoji.EMOTICON.fullmatch(word)) return null;
    return this.emoticons.find(([pattern]) => pattern.fullmatch(word))?.[1];
  }

  collapseRepeats(word) {
    const { ELONGATED, ROMAN, LONGEST, MAX_RUNS } = py.spelling;
    if (!ELONGATED.search(word) || !isAlpha(word) || ROMAN.fullmatch(word)) return null;
    const runs = [...word.matchAll(/(.)(\1*)/gu)];
    const stretched = runs.filter((run) => run[2]).length;
    if (runs.length < 2 || runs.length > LONGEST || stretched > MAX_RUNS) return null;
    let forms = [""];
    for (const [, c, more] of runs)
      forms = forms.flatMap((f) => (more ? [f + c + c, f + c] : f + c));
    const known = forms.filter((form) => this.ids.has(form));
    return known.find((form) => !this.isRare(form)) ?? known[0];
  }

  correctTypo(word) {
    const isPlain = /^[a-z]+$/.test(word) && word.length <= py.spelling.LONGEST;
    if (!isPlain || this.tokeniser.lookalikes.has(word)) return null;
    const id = (form) => this.ids.get(form);
    for (const [minLength, kind] of py.spelling.TYPO_KINDS) {
      const found = new Set(word.length < minLength ? [] : TYPO_EDITS[kind](word).filter(id));
      const [best, next] = [...found].sort((a, b) => id(a) - id(b));
      if (best) return next && id(next) < py.spelling.MIN_RANK_RATIO * id(best) ? null : best;
    }
    return null;
  }

  isForeign(tokens) {
    const { language, stopWords } = this.tokeniser;
    const found = tokens.slice(0, 300).flatMap((token) => py.language.WORD.all(token));
    const words = [...new Set(found.map(([word]) => word))].filter((word) => [...word].length > 1);
    const own = stopWords.get(language);
    if (!own || 2 * words.filter((word) => own.has(word)).length >= words.length) return false;
    return [...stopWords.values()].some((other) => {
      const otherOnly = words.filter((word) => other.has(word) && !own.has(word));
      const ownOnly = words.filter((word) => own.has(word) && !other.has(word));
      const unfamiliar = words.filter((word) => otherOnly.includes(word) || !this.ids.has(word));
      const mostlyUnknown = unfamiliar.length >= Math.max(2, words.length / 2);
      const hasRareWord = otherOnly.some((word) => this.isRare(word));
      return mostlyUnknown && otherOnly.length > 2 * ownOnly.length && hasRareWord;
    });
  }
}

function isProperName(typed, i) {
  const startsSentence = i === 0 || /[.!?…]$/.test(typed[i - 1]);
  const next = typed[i + 1] ?? "";
  const nextIsTitle = TITLE_CASE.test(next) && [...next].length > 1;
  return TITLE_CASE.test(typed[i]) && (!startsSentence || nextIsTitle);
}
