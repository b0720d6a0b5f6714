// Python's regular expressions, numbers and phrases, by module and name, from page_data.py.
import { phrases } from "../../render/web/phrases.js";

export const py = {};

/** An error in the user's text. Its message gives the cause and the remedy. */
export class InputError extends Error {}

export function loadConstants(modules) {
  for (const [module, values] of Object.entries(modules)) py[module] = compilePatterns(values);
  Object.assign(phrases, modules.phrases);
}

export function compilePatterns(values) {
  const entries = Object.entries(values);
  return Object.fromEntries(entries.map(([name, v]) => [name, v.flags ? new Pattern(v) : v]));
}

/** A regular expression with methods like those of Python's `re.Pattern`. */
export class Pattern {
  constructor({ source, flags }) {
    this.anywhere = new RegExp(source, `g${flags}`);
    this.atStart = new RegExp(`^(?:${source})`, flags);
    this.whole = new RegExp(`^(?:${source})$`, flags);
  }

  search(text) {
    const found = this.anywhere.exec(text);
    this.anywhere.lastIndex = 0;
    return found;
  }

  match(text) {
    return this.atStart.test(text);
  }

  fullmatch(text) {
    return this.whole.test(text);
  }

  all(text) {
    const found = [];
    for (let match = this.anywhere.exec(text); match; match = this.anywhere.exec(text)) {
      found.push(match);
      if (!match[0]) this.anywhere.lastIndex += text.codePointAt(match.index) > 0xffff ? 2 : 1;
    }
    return found;
  }

  sub(replacement, text) {
    return text.replace(this.anywhere, replacement);
  }
}

export function matchEnd(match) {
  return match.index + match[0].length;
}
