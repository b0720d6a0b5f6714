// How the hops' rows use their room. In order of preference, a row has its text in one line, beside
// the hop's name or stacked under it; its text in several lines; or a strip.
import { clamp, textWidth } from "./dom.js";

const FONT = { smallest: 0.86, wrapped: 1, stacked: 1.15, largest: 1.5 }; // em, of a row's text
const WORD_PADDING = 0.1; // em, as in the style sheet
const LINE_HEIGHT = 1.35;
const MAX_LINES = 4;

/** Choose the layout and its widths, and the `roles` as they are shown. `spec` is `HopRows`'s. */
export function layOutRows(spec) {
  const { roles = [] } = spec;
  const hasFavourites = roles.some((role) => role.words.length > 0);
  const whole = layOut(spec, roles, hasFavourites);
  if (!whole.isStrip || !hasFavourites) return whole;
  // A row's text is worth more than the hop's favourite words, which pointing still shows.
  const unnamed = roles.map((role) => ({ ...role, name: "", words: [] }));
  const bare = layOut(spec, unnamed, hasFavourites);
  return bare.isStrip ? whole : bare;
}

export function gapBefore(gaps, token) {
  return token > 0 && gaps[token] ? " " : "";
}

function layOut(spec, roles, hasFavourites) {
  const { em, width, labels, gaps, rowHeight, top, pushAxis } = spec;
  const r = spec.shading.values.length;
  const hasWords = roles.some((role) => role.words.length > 0 || role.note);
  const bareName = top ? (hasFavourites ? 2.2 : 4.6) * em : 0;
  let nameWidth = hasWords ? clamp(0.23 * width, 9.6 * em, 16 * em) : bareName;
  const afterWidth = pushAxis ? clamp(0.13 * width, 3.5 * em, 9 * em) : 3.5 * em;
  const isNarrow = hasWords && width < 27 * em;
  const roomIf = (isStacked) => width - (isStacked ? 0 : nameWidth + afterWidth);

  const mayFit = labels.length * em < MAX_LINES * width;
  const text = mayFit ? labels.map((label, i) => gapBefore(gaps, i) + label).join("") : "";
  const ems = textWidth(text, spec.fontFamily) + 2 * WORD_PADDING * labels.length;
  const fit = (isStacked) => {
    const room = roomIf(isStacked) - 4;
    const largest = Math.min((isStacked ? FONT.stacked : FONT.largest) * em, rowHeight / 1.2);
    const isOneLine = room / ems >= Math.min(largest, FONT.smallest * em);
    // Few sizes, since a new one has every row laid out and drawn again.
    const fitting = room / ems >= 16 ? 2 * Math.floor(room / ems / 2) : Math.floor(room / ems);
    const fontSize = isOneLine ? Math.min(largest, fitting) : FONT.wrapped * em;
    const lines = isOneLine ? 1 : Math.ceil((ems * fontSize) / (room - 3 * em));
    const height = lines * LINE_HEIGHT * fontSize + (isStacked ? 1.7 : 0.5) * em;
    const isTooTall = (isStacked || lines > 1) && r * height > spec.maxHeight;
    return { isStacked, fontSize, lines, isStrip: !mayFit || lines > MAX_LINES || isTooTall };
  };
  const options = [!isNarrow && fit(false), hasWords && fit(true)].filter(Boolean);
  const [asText] = options.filter(({ isStrip }) => !isStrip).sort((a, b) => a.lines - b.lines);
  const chosen = asText ?? { isStacked: isNarrow && r <= 8, fontSize: em, lines: 1, isStrip: true };
  if (isNarrow && !chosen.isStacked) nameWidth = 5.5 * em;
  const topWidth = top ? clamp(0.4 * roomIf(chosen.isStacked), 5 * em, 20 * em) : 0;
  const stripWidth = Math.floor(roomIf(chosen.isStacked) - topWidth);
  return { ...chosen, roles, hasFavourites, nameWidth, afterWidth, topWidth, stripWidth };
}
