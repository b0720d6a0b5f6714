// spaCy's rule-based tokeniser: prefixes, suffixes, infixes and special cases.
// It gives the same tokens as spacy_rules.py.

import { isAlpha } from "./formatting.js";
import { compilePatterns, matchEnd } from "./python-constants.js";

export class AffixRules {
  constructor({ affixes, special }) {
    this.special = new Map(special);
    Object.assign(this, compilePatterns(affixes));
  }

  tokenise(run) {
    if (isAlpha(run) && !this.special.has(run)) return [run];
    return this.mergeSpecialCases(this.splitAffixes(run, this.special));
  }

  /** Strip prefixes and suffixes until what is left is a special case or has none. */
  splitAffixes(run, specialCases) {
    const [prefixes, suffixes] = [[], []];
    let core = run;
    while (core && !specialCases.has(core) && !this.unsplit?.match(core)) {
      let prefix = core.slice(0, matchLength(this.prefix, core));
      const rest = core.slice(prefix.length);
      let suffix = core.slice(core.length - matchLength(this.suffix, rest));
      if (prefix && specialCases.has(rest)) suffix = "";
      else if (suffix && specialCases.has(core.slice(0, -suffix.length))) prefix = "";
      if (!prefix && !suffix) break;
      prefixes.push(prefix);
      suffixes.unshift(suffix);
      core = core.slice(prefix.length, core.length - suffix.length);
    }
    const middle = specialCases.get(core) ?? this.splitInfixes(core);
    return [...prefixes, ...middle, ...suffixes].filter(Boolean);
  }

  splitInfixes(core) {
    if (this.unsplit?.match(core)) return [core];
    const infixes = this.infix.all(core).filter((mark) => mark.index > 0);
    const boundaries = [0, ...infixes.flatMap((mark) => [mark.index, matchEnd(mark)])];
    return boundaries.map((start, i) => core.slice(start, boundaries[i + 1]));
  }

  /** Rejoin the special cases that the affix rules split, the longest first. */
  mergeSpecialCases(tokens) {
    const [taken, result] = [new Set(), tokens.map((token) => [token])];
    for (let length = tokens.length; length > 0; length--) {
      for (let first = 0; first + length <= tokens.length; first++) {
        const span = tokens.slice(first, first + length);
        const text = span.join("");
        if (!this.special.has(text) || !this.splitsInto(text, span)) continue;
        if (!taken.has(first) && !taken.has(first + length - 1)) {
          result.fill([], first, first + length);
          result[first] = this.special.get(text);
        }
        for (let i = first; i < first + length; i++) taken.add(i);
      }
    }
    return result.flat();
  }

  splitsInto(text, tokens) {
    const hasAffix = [this.prefix, this.infix, this.suffix].some((rule) => rule.search(text));
    return hasAffix && this.splitAffixes(text, new Map()).join(" ") === tokens.join(" ");
  }
}

function matchLength(affix, text) {
  return affix.search(text)?.[0].length ?? 0;
}
