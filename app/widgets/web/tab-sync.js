// The hidden component at the end of each page, through which the tab asks for a run of the page.
import { watchConnection } from "./connection.js";
import { tab } from "./tab.js";

export default function ({ data, setStateValue }) {
  const { status, parameters, page, pages } = data;
  if (!tab.sendToPage) {
    watchConnection(() => tab.runPage());
    shareThemeBetween(pages);
  }
  const isStillOpen = pageAt(location.pathname, pages) === page;
  const send = (message) => setStateValue("message", message);
  tab.pageDrawn(status, isStillOpen ? parameters : null, send);
}

function pageAt(path, pages) {
  const name = path.split("/").filter(Boolean).at(-1);
  return pages.includes(name) ? name : pages[0];
}

/** Streamlit keeps the choice of light or dark only for the path that was loaded. */
function shareThemeBetween(pages) {
  const loaded = new URL(performance.getEntriesByType("navigation")[0]?.name ?? location).pathname;
  const base = loaded.replace(new RegExp(`/(${pages.join("|")})?/?$`), "");
  const keyFor = (path) => `stActiveTheme-${path}-v2`;
  const paths = [`${base}/`, ...pages.map((page) => `${base}/${page}`)];
  try {
    let known = localStorage.getItem(keyFor(loaded));
    const share = () => {
      const chosen = localStorage.getItem(keyFor(loaded));
      if (chosen === known || chosen === null) return;
      known = chosen;
      for (const path of paths) localStorage.setItem(keyFor(path), chosen);
    };
    for (const event of ["click", "keyup"]) addEventListener(event, () => setTimeout(share), true);
    addEventListener("pagehide", share);
  } catch {
    // Storage is switched off, so no choice is kept in the first place.
  }
}
