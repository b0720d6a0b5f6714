// The address and the history. The page is drawn from an address only when the visitor arrives at
// one, and the server is told so here: Streamlit cannot tell Back from an address that lags behind.
const AGAIN = 1000; // ms, after which an arrival that the server has not answered is sent again

export default function ({ data, setStateValue }) {
  window.ssaAddress ??= new Address(data);
  window.ssaAddress.update(data, setStateValue);
}

class Address {
  constructor({ session, pages }) {
    this.session = session;
    this.visit = "";
    this.arriving = true; // the next address completes this entry of the history, and adds none
    this.lacksText = new URLSearchParams(location.search).has("kept");
    addEventListener("popstate", () => this.arrive());
    watchConnection(() => this.wake());
    shareTheme(pages);
  }

  update(data, send) {
    this.send = send;
    const box = window.ssaBox;
    const unheard = box && !box.node.isConnected ? box.unheard(data) : null;
    if (data.session !== this.session) {
      this.session = data.session;
      this.arrive({ withText: !box?.node.isConnected }); // a box sends its own
    } else if (this.lacksText) {
      this.lacksText = false;
      this.arrive();
    } else if (data.visit !== this.visit) {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.tell(), AGAIN);
    } else if (unheard !== null) {
      send("typed", { text: unheard, revision: data.revision, paused: false, at: box.now() });
    } else {
      clearTimeout(this.timer);
      if (pageAt(location.pathname, data.pages) === data.page) this.write(data);
    }
  }

  arrive({ withText = true } = {}) {
    const { text, kept, ...parameters } = Object.fromEntries(new URLSearchParams(location.search));
    const whole = kept ? (history.state?.kept ?? "") : text;
    this.parameters = withText && whole !== undefined ? { ...parameters, text: whole } : parameters;
    this.visit = String(Math.random());
    this.arriving = true;
    this.tell();
  }

  tell() {
    const { session, visit, parameters } = this;
    this.send("arrived", { session, visit, parameters, at: Date.now() });
  }

  /** A run of the whole page: after a pause, or for a session that has lost its fragments. */
  wake() {
    this.send("woken", Date.now());
  }

  /** A text that is too long for a link is `kept` in its own entry of the history. */
  write({ parameters, kept }) {
    const url = new URL(location.href);
    const entry = history.state;
    let changed = kept !== (entry?.kept ?? null);
    for (const [name, value] of Object.entries(parameters)) {
      changed ||= url.searchParams.get(name) !== value;
      if (value === null) url.searchParams.delete(name);
      else url.searchParams.set(name, value);
    }
    const completes = this.arriving || !entry?.written;
    try {
      if (completes) history.replaceState({ written: true, kept }, "", url);
      else if (changed) history.pushState({ written: true, kept }, "", url);
      this.arriving = false;
    } catch {
      // A browser limits how often and how much. The next pause tries again.
    }
  }
}

function pageAt(path, pages) {
  const name = path.split("/").filter(Boolean).at(-1);
  return pages.includes(name) ? name : pages[0];
}

function watchConnection(reconnected) {
  const app = document.querySelector("[data-test-connection-state]");
  if (!app) return;
  const changed = () => app.dataset.testConnectionState === "CONNECTED" && reconnected();
  new MutationObserver(changed).observe(app, { attributeFilter: ["data-test-connection-state"] });
}

/** Streamlit keeps the choice of light or dark for the path that was loaded alone. */
function shareTheme(pages) {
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
