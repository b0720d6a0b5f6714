// The sentences of phrases.py, which are sent as data to whatever builds a pane in the browser.

export const phrases = {};

/** Fill in the named template. */
export function phrase(name, fields = {}) {
  return phrases[name].replace(/\{(\w+)\}/g, (_, field) => ({ row: "hop", ...fields })[field]);
}
