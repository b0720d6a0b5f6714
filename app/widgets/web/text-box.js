// The text box. A key goes to a preview if the picture has one, and otherwise to Streamlit.
// What the box holds is the truth, whatever the server does.
import { el, fitToText, meaning, rootIn } from "../../../ssa_core/render/web/dom.js";
import { Previews } from "./preview.js";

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

addEventListener("pagehide", () => window.ssaBox?.remember());
for (const reaching of ["pointermove", "pointerdown"]) {
  addEventListener(reaching, () => window.ssaBox?.catchUp(), true);
}

export default function ({ parentElement, data, setStateValue }) {
  const root = rootIn(parentElement);
  root.classList.toggle("large", data.large);
  root.box ??= new TextBox(root, data);
  root.box.update(data, (typed) => setStateValue("typed", typed));
}

class TextBox {
  constructor(root, data) {
    this.node = el("textarea", BOX);
    this.note = meaning();
    this.note.role = "status";
    this.node.oninput = () => this.typed();
    this.node.onblur = () => this.left();
    this.stamp = 0; // of the last text that Streamlit was sent
    this.typedAt = 0;
    this.typedOn = location.href;
    root.append(this.node, this.note);
    const before = window.ssaBox;
    this.lost = before ? before.unheard(data) : typedBeforeReload();
    this.previews = before?.previews ?? new Previews();
    window.ssaBox = this;
  }

  /** Its text, if Streamlit lacks some. For whatever outlasts it: the next box, or the address. */
  unheard({ session, revision, heard }) {
    const isSameText = session === this.data.session && revision === this.data.revision;
    return isSameText && this.typedAt > heard ? this.node.value : null;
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
      this.typedAt = 0;
      this.node.value = this.lost ?? data.text;
      this.answered();
      fitToText(this.node);
      if (this.lost !== null) this.send(true);
    } else if (data.heard === this.stamp) {
      this.lost = null;
      this.isUnusual = false;
      this.answered();
    } else if (data.heard !== before.heard) {
      this.answered(); // it is only a little behind
      this.await();
    }
  }

  typed() {
    this.lost = null;
    this.isUnwritten = true;
    fitToText(this.node);
    this.typedAt = this.now();
    const typed = { text: this.node.value, revision: this.data.revision, at: this.typedAt };
    const giveUp = () => this.giveUpPreviews();
    if (this.isUnusual || !this.previews.ask({ ...typed, giveUp })) this.send(false);
    this.typedOn = location.href;
    clearTimeout(this.pause);
    this.pause = setTimeout(() => this.node.isConnected && this.paused(), PAUSE);
  }

  /** Streamlit is to have the text by the time that a control is used. */
  catchUp() {
    if (this.typedAt > this.stamp && this.node.isConnected) this.send(false);
  }

  /** Until the page has answered, since it may have a message to show in the picture's place. */
  giveUpPreviews() {
    this.isUnusual ||= this.typedAt > this.stamp;
    this.catchUp();
  }

  /** A link may be clicked before the pause is over, and Back is to find the text. */
  left() {
    this.catchUp();
    const text = this.node.value;
    const fits = String(new URLSearchParams({ text })).length <= this.data.longest;
    const parameters = fits ? { text, kept: null } : { text: null, kept: "1" };
    if (this.isUnwritten) window.ssaAddress?.write({ parameters, kept: fits ? null : text });
    this.isUnwritten = false;
  }

  /** If the text has been sent, straight to a run of the page, with none of the fragment first. */
  paused() {
    this.isUnwritten = false;
    if (window.ssaAddress && this.stamp >= this.typedAt) window.ssaAddress.wake();
    else this.send(true);
  }

  now() {
    return Math.max(Date.now(), this.stamp + 1, this.typedAt + 1);
  }

  send(paused) {
    this.stamp = this.now();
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

  /** The address lags behind the box, by a pause or for as long as the server is away. */
  remember() {
    const text = this.typedAt ? this.node.value : this.lost;
    try {
      sessionStorage.setItem(LATEST, JSON.stringify({ text, address: this.typedOn }));
    } catch {
      // Storage can be switched off or full. A reload then has what the address has.
    }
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
