// Python's patterns, numbers and phrases, by module and name, as data.py sends them.

export const py = {};

/** A text that cannot be read, with the cause and the remedy. */
export class Refusal extends Error {}

export function share(modules) {
  for (const [module, values] of Object.entries(modules)) py[module] = compiled(values);
}

export function compiled(values) {
  const entries = Object.entries(values);
  return Object.fromEntries(entries.map(([name, v]) => [name, v.flags ? new Pattern(v) : v]));
}

/** With the methods of Python's own. */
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
    for (let at = this.anywhere.exec(text); at; at = this.anywhere.exec(text)) {
      found.push(at);
      if (!at[0]) this.anywhere.lastIndex += text.codePointAt(at.index) > 0xffff ? 2 : 1;
    }
    return found;
  }

  sub(replacement, text) {
    return text.replace(this.anywhere, replacement);
  }
}

export function endOf(match) {
  return match.index + match[0].length;
}

/** One of phrases.py, filled in. */
export function say(name, holes = {}) {
  return py.phrases[name].replace(/\{(\w+)\}/g, (_, hole) => ({ row: "hop", ...holes })[hole]);
}
