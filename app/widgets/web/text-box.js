// The text box, which reports every keystroke. What it holds is the truth, whatever the server does.
import { el, meaning, rootIn } from "../../../ssa_core/render/web/dom.js";

const PAUSE = 500; // ms without a keystroke, after which the address and the charts catch up
const PATIENCE = 2000; // ms without an answer, after which the box says so and sends its text again
const BEHIND = "Waiting for the server. The picture is not yet of this text.";
const LATEST = "ssa-explorer-text";
const BOX = {
  rows: 1,
  dir: "auto",
  spellcheck: false,
  "aria-label": "Text",
  placeholder: "Type or paste a text",
};

export default function ({ parentElement, data, setStateValue }) {
  const root = rootIn(parentElement);
  root.classList.toggle("large", data.large);
  root.box ??= new TextBox(root);
  root.box.update(data, (typed) => setStateValue("typed", typed));
}

class TextBox {
  constructor(root) {
    this.node = el("textarea", BOX);
    this.note = meaning();
    this.note.role = "status";
    this.node.oninput = () => this.typed();
    this.node.onblur = () => this.left();
    this.stamp = 0;
    root.append(this.node, this.note);
    this.lost = window.ssaBox ? null : typedBeforeReload();
    window.ssaBox = this.node;
  }

  update(data, report) {
    const before = this.data;
    Object.assign(this, { data, report });
    // Writing the value back on every rerun would lose the keystrokes that are still on their way.
    if (before && before.session !== data.session) {
      this.send(true);
    } else if (before?.revision !== data.revision) {
      clearTimeout(this.pause);
      this.isUnwritten = false;
      this.node.value = this.lost ?? data.text;
      this.answered();
      this.fit();
      if (this.lost === null) remember(null);
      else this.send(true);
    } else if (data.heard === this.stamp) {
      this.lost = null;
      this.answered();
    } else if (data.heard !== before.heard) {
      this.answered(); // it is only a little behind
      this.await();
    }
  }

  typed() {
    this.lost = null;
    this.isUnwritten = true;
    this.fit();
    this.send(false);
    remember(this.node.value);
    clearTimeout(this.pause);
    this.pause = setTimeout(() => this.node.isConnected && this.paused(), PAUSE);
  }

  /** A link may be clicked before the pause is over, and Back is to find the text. */
  left() {
    const text = this.node.value;
    const fits = String(new URLSearchParams({ text })).length <= this.data.longest;
    const parameters = fits ? { text, kept: null } : { text: null, kept: "1" };
    if (this.isUnwritten) window.ssaAddress?.write({ parameters, kept: fits ? null : text });
    this.isUnwritten = false;
  }

  /** Straight to a run of the page, which saves a run of the fragment on the way. */
  paused() {
    this.isUnwritten = false;
    if (window.ssaAddress) window.ssaAddress.wake();
    else this.send(true);
  }

  send(paused) {
    this.stamp = Math.max(Date.now(), this.stamp + 1);
    this.report({ text: this.node.value, revision: this.data.revision, paused, at: this.stamp });
    this.await();
  }

  await() {
    this.waiting ??= setTimeout(() => {
      this.waiting = null;
      this.say(this.node.isConnected);
      if (!this.node.isConnected) return;
      this.send(true);
      window.ssaAddress?.wake();
    }, PATIENCE);
  }

  answered() {
    clearTimeout(this.waiting);
    this.waiting = null;
    this.say(false);
  }

  say(isBehind) {
    const words = isBehind ? BEHIND : this.data.note;
    if (this.note.textContent !== words) this.note.textContent = words;
    this.note.className = isBehind ? "note" : "meaning";
    document.body.classList.toggle("ssa-behind", isBehind);
  }

  /** Grow with the text, where the style sheet cannot see to that. */
  fit() {
    if (CSS.supports("field-sizing", "content")) return;
    this.node.style.height = "auto";
    this.node.style.height = `${this.node.scrollHeight + 2}px`;
  }
}

/** The address lags behind the box, by a pause or for as long as the server is away. */
function remember(text) {
  try {
    sessionStorage.setItem(LATEST, JSON.stringify({ text, address: location.href }));
  } catch {
    // Storage can be switched off or full. A reload then has what the address has.
  }
}

function typedBeforeReload() {
  if (performance.getEntriesByType("navigation")[0]?.type !== "reload") return null;
  try {
    const { text, address } = JSON.parse(sessionStorage.getItem(LATEST));
    return address === location.href ? text : null;
  } catch {
    return null;
  }
}
