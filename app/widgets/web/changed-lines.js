// With one text a line, a preview asks only for what a key has changed.
import { deepEqual } from "../../../ssa_core/render/web/dom.js";

const MAX_CHANGED = 3; // lines. More, as from a paste, would be read twice: the run reads them too.
const LINE_BREAK = /[\n\r\v\f\x85\u2028\u2029]/;
const VISIBLE = /[^\s\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}\u2800]/u;

/** The lines that are not blank, as `split_lines` in line_splitting.py gives them. */
export function splitLines(text) {
  return text.split(LINE_BREAK).filter((line) => VISIBLE.test(line));
}

/**
 * Narrow what is `asked` of a whole text to its open line, and the lines that the `list` lacks.
 * A slide has no list. `previous` is the last preview of this source, if there is one.
 *
 * The result's `complete` makes a whole picture of the answer. Null leaves the key to a run.
 */
export function askByLine(asked, list, previous) {
  const texts = splitLines(asked.text);
  const chosen = Math.min(asked.lines.open, texts.length - 1);
  const knownRows = list?.knownRows();
  const changed = list ? texts.filter((text) => !knownRows.has(text)) : [];
  if (chosen < 0 || texts.length > asked.lines.limit || changed.length > MAX_CHANGED) return null;

  const open = { text: texts[chosen], selection: asked.selection };
  const isOpenUnchanged = changed.length > 0 && deepEqual(open, previous?.asked.open);
  const kept = isOpenUnchanged ? previous.picture : null;

  function complete({ changed_rows: changedRows, ...picture }) {
    if (!list) return picture;
    const rows = texts.map((text) => knownRows.get(text) ?? changedRows[changed.indexOf(text)]);
    return { ...kept, ...picture, texts, rows, chosen };
  }
  return { ...asked, open, text: kept ? "" : open.text, changed, complete };
}
