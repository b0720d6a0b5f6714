// Cutting a run of characters by a language's rules, with the result that spaCy has in rules.py.

import { isAlpha } from "./formatting.js";
import { compiled, endOf } from "./shared.js";

export class Rules {
  constructor({ affixes, special }) {
    this.special = new Map(special);
    Object.assign(this, compiled(affixes));
  }

  cut(run) {
    if (isAlpha(run) && !this.special.has(run)) return [run];
    return this.withListed(this.peeled(run, this.special));
  }

  /** Prefixes and suffixes come off until what is left is listed or has none. */
  peeled(run, listed) {
    const [front, back] = [[], []];
    let core = run;
    while (core && !listed.has(core) && !this.unsplit?.match(core)) {
      let head = core.slice(0, lengthOf(this.prefix, core));
      const rest = core.slice(head.length);
      let tail = core.slice(core.length - lengthOf(this.suffix, rest));
      if (head && listed.has(rest)) tail = "";
      else if (tail && listed.has(core.slice(0, -tail.length))) head = "";
      if (!head && !tail) break;
      front.push(head);
      back.unshift(tail);
      core = core.slice(head.length, core.length - tail.length);
    }
    return [...front, ...(listed.get(core) ?? this.atInfixes(core)), ...back].filter(Boolean);
  }

  atInfixes(core) {
    if (this.unsplit?.match(core)) return [core];
    const marks = this.infix.all(core).filter((mark) => mark.index > 0);
    const cuts = [0, ...marks.flatMap((mark) => [mark.index, endOf(mark)])];
    return cuts.map((start, i) => core.slice(start, cuts[i + 1]));
  }

  /** A listed form that the affixes took apart is put together again, the longest first. */
  withListed(tokens) {
    const [taken, result] = [new Set(), tokens.map((token) => [token])];
    for (let length = tokens.length; length > 0; length--) {
      for (let first = 0; first + length <= tokens.length; first++) {
        const stretch = tokens.slice(first, first + length);
        const text = stretch.join("");
        if (!this.special.has(text) || !this.fallsInto(text, stretch)) continue;
        if (!taken.has(first) && !taken.has(first + length - 1)) {
          result.fill([], first, first + length)[first] = this.special.get(text);
        }
        for (let i = first; i < first + length; i++) taken.add(i);
      }
    }
    return result.flat();
  }

  fallsInto(text, tokens) {
    const hasAffix = [this.prefix, this.infix, this.suffix].some((rule) => rule.search(text));
    return hasAffix && this.peeled(text, new Map()).join(" ") === tokens.join(" ");
  }
}

function lengthOf(affix, text) {
  return affix.search(text)?.[0].length ?? 0;
}
