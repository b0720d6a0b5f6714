// The WebSocket to previews.py. One request is in flight at a time, and only the newest waits.

const TIMEOUT = 5000; // ms for an answer, and between two tries to connect

export class PreviewSocket {
  inFlight = null;
  waiting = null;
  connectedAt = 0;

  /** `onAnswer` gets what was asked, and its picture or null. */
  constructor(onAnswer) {
    this.onAnswer = onAnswer;
  }

  /** Connect, unless there is a connection or one was tried a moment ago. */
  open() {
    if (this.socket || Date.now() - this.connectedAt < TIMEOUT) return;
    this.connectedAt = Date.now();
    const url = new URL("preview", window.ssaCodeUrl); // under the same prefix as the code
    this.socket = new WebSocket(url.href.replace(/^http/, "ws"));
    this.socket.onmessage = ({ data }) => this.receive(JSON.parse(data));
    this.socket.onclose = () => this.disconnect();
  }

  /** Ask for the picture of `asked.request` with `asked.text`. Returns false with no connection. */
  ask(asked) {
    this.open();
    const isOpen = this.socket?.readyState === WebSocket.OPEN;
    this.waiting = isOpen ? asked : null;
    if (!this.inFlight) this.sendNext();
    return isOpen;
  }

  sendNext() {
    clearTimeout(this.timer);
    [this.inFlight, this.waiting] = [this.waiting, null];
    if (!this.inFlight) return;
    const { request, text, selection, frame, changed } = this.inFlight;
    this.socket.send(
      JSON.stringify({ ...request, text, selection, frame, changed_lines: changed }),
    );
    this.timer = setTimeout(() => this.disconnect(), TIMEOUT);
  }

  receive(picture) {
    const asked = this.inFlight;
    this.sendNext();
    this.onAnswer(asked, picture);
  }

  disconnect() {
    const unanswered = this.waiting ?? this.inFlight;
    Object.assign(this.socket, { onmessage: null, onclose: null }).close();
    this.socket = this.waiting = null;
    this.sendNext();
    if (unanswered) this.onAnswer(unanswered, null);
  }
}
