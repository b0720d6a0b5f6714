// The address bar and the history, which tab.js writes when typing pauses.
// A text too long for a link is `kept` in its history entry.
const STORAGE_KEY = "ssa-explorer-text";

/** The address's text, if it has one, and its other parameters. */
export function readAddress() {
  const { text, kept, ...others } = Object.fromEntries(new URLSearchParams(location.search));
  return { text: kept ? (history.state?.kept ?? "") : text, others };
}

/**
 * Set `parameters`, where null removes one. A change adds an entry to the history, unless this one
 * `isNewEntry` or was added by Streamlit for a change of page. Returns whether it could be written.
 */
export function writeAddress(parameters, kept, isNewEntry) {
  const url = new URL(location.href);
  const entry = history.state;
  let hasChanged = kept !== (entry?.kept ?? null);
  for (const [name, value] of Object.entries(parameters)) {
    hasChanged ||= url.searchParams.get(name) !== value;
    if (value === null) url.searchParams.delete(name);
    else url.searchParams.set(name, value);
  }
  try {
    if (isNewEntry || !entry?.written) history.replaceState({ written: true, kept }, "", url);
    else if (hasChanged) history.pushState({ written: true, kept }, "", url);
    return true;
  } catch {
    return false; // A browser limits how often and how much. The next pause tries again.
  }
}

export function fitsAddress(text, maxBytes) {
  return String(new URLSearchParams({ text })).length <= maxBytes;
}

/** Store the text for a reload, since the address lags behind it. */
export function keepForReload(text) {
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ text, address: location.href }));
  } catch {
    // Storage can be switched off or full. A reload then has what the address has.
  }
}

export function textBeforeReload() {
  if (performance.getEntriesByType("navigation")[0]?.type !== "reload") return null;
  try {
    const { text, address } = JSON.parse(sessionStorage.getItem(STORAGE_KEY));
    return address === location.href ? text : null;
  } catch {
    return null;
  }
}

/** The parameters of a transformer's layer and query, which count from 1. Null removes one. */
export function selectionParameters({ layer, query, special }) {
  const fromOne = (index) => (index === null ? null : String(index + 1));
  return { layer: fromOne(layer), query: fromOne(query), special: special ? null : "0" };
}
