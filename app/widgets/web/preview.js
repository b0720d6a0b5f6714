// Asking previews.py for the picture of each key, ahead of Streamlit.

import { same } from "../../../ssa_core/render/web/dom.js";

const PATIENCE = 5000; // ms for an answer, and between two tries to connect

/** One for the tab, whichever text box it has. */
export class Previews {
  constructor() {
    this.asked = null; // one at a time
    this.next = null; // and only the newest waits
    this.latest = null; // the last that was drawn
    this.connect();
  }

  connect() {
    const address = new URL("preview", location.href).href.replace(/^http/, "ws");
    this.triedAt = Date.now();
    this.socket = new WebSocket(address);
    this.socket.onmessage = ({ data }) => this.receive(JSON.parse(data));
    this.socket.onclose = () => this.lose();
  }

  /** Whether the picture can follow this way. If it turns out not to, `typed.giveUp` is called. */
  ask(typed) {
    if (!this.socket && Date.now() - this.triedAt > PATIENCE) this.connect();
    const subject = window.ssaView?.live?.subject;
    const isPossible = Boolean(subject) && this.socket?.readyState === WebSocket.OPEN;
    this.next = isPossible ? { ...typed, subject } : null;
    if (!this.asked) this.sendNext();
    return isPossible;
  }

  sendNext() {
    clearTimeout(this.timer);
    [this.asked, this.next] = [this.next, null];
    if (!this.asked) return;
    this.socket.send(JSON.stringify({ subject: this.asked.subject, text: this.asked.text }));
    this.timer = setTimeout(() => this.lose(), PATIENCE);
  }

  receive(content) {
    const { asked } = this;
    this.sendNext();
    const live = window.ssaView?.live;
    if (content && live && isAhead(asked, live)) {
      this.latest = { ...asked, content };
      live.show(content);
    } else if (!this.asked) {
      asked.giveUp();
    }
  }

  lose() {
    const unanswered = this.next ?? this.asked;
    Object.assign(this.socket, { onmessage: null, onclose: null }).close();
    this.socket = this.next = null;
    this.sendNext();
    unanswered?.giveUp();
  }

  /** What to show in place of a drawing of Streamlit's, if that is of an earlier text. */
  aheadOf(live) {
    return this.latest && isAhead(this.latest, live) ? this.latest.content : null;
  }
}

function isAhead({ subject, revision, at }, live) {
  return same(subject, live.subject) && revision === live.revision && at > live.heard;
}
