// The browser's end of the protocol with the server (tab_sync.py and previews.py), as told in
// docs/background/architecture.md. The tab owns the text and the address, and components only
// report to it.
//
// Either end can change the text, and each counts its own changes: `edit` here, and `revision` on
// the server, as when an example is clicked. The server drops an edit made to an older revision.
// A choice of a transformer's layer or query is an edit too, and travels with the text.
import { setParameters } from "../../../ssa_core/render/web/choices.js";
import { deepEqual } from "../../../ssa_core/render/web/dom.js";
import {
  fitsAddress,
  keepForReload,
  readAddress,
  selectionParameters,
  textBeforeReload,
  writeAddress,
} from "./address.js";
import { Previews } from "./previews.js";

const TYPING_PAUSE = 500; // ms without a key, after which the address and the charts catch up
const RETRY = 1000; // ms, after a run that missed Back or Forward
const TIMEOUT = 2000; // ms without an answer, after which the box says so and the tab sends again

class Tab {
  text = "";
  selection = null; // of a transformer's heads, where it has been changed in this revision
  edit = 0;
  sentEdit = 0; // the last one that went to Streamlit
  server = null; // its latest status: session, revision, text, and the last edit that it received
  written = null; // the status whose text the address has
  arrival = null; // the address of the last Back, Forward or new session
  isRestoring = false; // the tab's text outranks any revision, until the server has received it
  isNewEntry = true; // the next address completes this entry of the history, and adds none
  skipsPreviews = false; // until a run has answered, since it may have a message to show
  previews = new Previews((asked) => this.previewMissed(asked));
  box = null; // the text box
  view = null; // the main hop view

  constructor() {
    addEventListener("popstate", () => {
      this.arrive(readAddress().text ?? this.text);
      this.runPage();
    });
    addEventListener("pagehide", () => this.edit && keepForReload(this.text));
    // Streamlit must have the text by the time that any control is used.
    addEventListener("pointermove", () => this.flush(), true);
    addEventListener("pointerdown", () => this.flush(), true);
    // Streamlit drops a click if another run starts before it has been handled.
    for (const event of ["pointerup", "keydown"]) {
      addEventListener(event, () => this.pauseTimer && this.runPageAfterPause(), true);
    }
  }

  /** The text box was drawn. Its `send` reruns only the fragment that holds the picture. */
  boxDrawn(box, status, send) {
    Object.assign(this, { box, sendToFragment: send });
    this.previews.connection.open();
    this.receive(status);
    box.showText(this.text);
  }

  /** A run of the whole page has ended. Its `send` asks for another. */
  pageDrawn(status, parameters, send) {
    this.sendToPage = send;
    clearTimeout(this.retryTimer);
    const isCurrent = this.receive(status);
    const isTyping = this.pauseTimer && this.box?.isConnected;
    if (this.edit > this.sentEdit && !isTyping) this.runPage();
    else if (this.isRestoring) this.retryTimer = setTimeout(() => this.runPage(), RETRY);
    else if (isCurrent && parameters) {
      this.write(parameters, parameters.kept && status.text);
      this.written = status;
      this.dropLostPin();
    }
  }

  /**
   * Take a pinned word out of the address if the text no longer has it in that place. Both the
   * address and the picture must be of this text, and either may be the later.
   */
  dropLostPin() {
    const isOfThisText = (version) =>
      version?.edit === this.edit && version.revision === this.server?.revision;
    if (!isOfThisText(this.written) || !isOfThisText(this.previews.source)) return;
    const view = this.view?.view ?? this.view; // a replay and a view of heads each hold a hop view
    if (view?.state.word && view.pinnedGroup === null) setParameters({ word: "", word2: "" });
  }

  typed(text) {
    this.text = text;
    this.edit++;
    const change = {
      revision: this.server.revision,
      edit: this.edit,
      text,
      selection: this.selection,
      frame: this.view?.frameRequest, // of a replay
    };
    const isPreviewed = !this.skipsPreviews && this.previews.ask(change);
    if (!isPreviewed) this.flush();
    this.runPageAfterPause();
  }

  /** A layer, query or head was chosen, which the picture may have already. */
  selected(selection, needsPicture) {
    if (!this.server || this.isRestoring) {
      // The address has the last word, and the view then asks again for what it lacks.
      return setTimeout(() => this.view?.requestMissing?.(), RETRY / 10);
    }
    if (deepEqual(selection, this.selection)) return;
    this.selection = selection;
    setParameters(selectionParameters(selection)); // as a pin does, it adds nothing to the history
    if (needsPicture && this.box?.isConnected) return this.typed(this.text);
    this.edit++;
    if (needsPicture) this.runPage();
    else this.runPageAfterPause();
  }

  /** A link may be clicked before the pause is over, and Back must then find the text. */
  boxLeft() {
    this.flush();
    if (!this.pauseTimer) return;
    if (this.fitsAddress) this.write({ text: this.text, kept: null }, null);
    else this.write({ text: null, kept: "1" }, this.text);
  }

  get fitsAddress() {
    return fitsAddress(this.text, this.server?.max_bytes);
  }

  /** The page has a message to show in place of a picture, or the socket has failed. */
  previewMissed({ edit }) {
    if (edit !== this.edit) return;
    this.skipsPreviews ||= this.edit > this.sentEdit;
    this.flush();
  }

  /** Take in the server's status. Returns false if a later one has come already. */
  receive(status) {
    const last = this.server;
    const isSameSession = status.session === last?.session;
    if (isSameSession && (status.revision < last.revision || status.edit < last.edit)) return false;
    this.server = status;
    if (isSameSession && status.edit > last.edit) this.answered();
    // Once the server has the selection and no view of heads is open, the server's own counts.
    const showsHeads = this.view?.root.isConnected && this.view.forgetSelection;
    if (!showsHeads && status.edit >= this.edit) this.selection = null;

    if (!last) {
      this.text = textBeforeReload() ?? readAddress().text ?? status.text;
      if (this.text !== status.text) this.restore(this.text);
    } else if (!isSameSession) {
      this.arrive(this.text);
    } else if (status.revision > last.revision) {
      if (this.isRestoring) this.restore(this.text);
      else this.takeServerText();
    }
    return true;
  }

  answered() {
    this.stopWaiting();
    if (this.server.edit < this.sentEdit) this.awaitAnswer();
    else this.skipsPreviews = false;
    if (this.server.edit >= this.edit) this.isRestoring = false;
  }

  takeServerText() {
    Object.assign(this, { text: this.server.text, sentEdit: this.edit, skipsPreviews: false });
    if (this.selection) this.view?.forgetSelection?.();
    this.selection = null;
    this.cancelPause();
    this.stopWaiting();
    this.box?.showText(this.text);
  }

  /** Put back a text that the server lacks: from the history, or from a session that has ended. */
  restore(text) {
    Object.assign(this, { text, edit: this.edit + 1, isRestoring: true });
    this.box?.showText(text);
  }

  /** Streamlit cannot tell Back from its own lagging copy of the address, so the tab tells it. */
  arrive(text) {
    this.restore(text);
    this.selection = null;
    this.arrival = location.search ? { edit: this.edit, parameters: readAddress().others } : null;
    this.isNewEntry = true;
  }

  write(parameters, keptText) {
    const chosen = this.selection && selectionParameters(this.selection); // the server may lag
    if (writeAddress({ ...parameters, ...chosen }, keptText, this.isNewEntry))
      this.isNewEntry = false;
  }

  /** Send any unsent edits through a rerun of the fragment. */
  flush() {
    const canSend = this.box?.isConnected && !this.isRestoring;
    if (canSend && this.edit > this.sentEdit) this.send(this.sendToFragment);
  }

  runPage() {
    this.cancelPause();
    if (this.sendToPage) this.send(this.sendToPage);
    else this.runPageAfterPause();
  }

  runPageAfterPause() {
    this.cancelPause();
    // A run would repeat the work of a preview that is still to come, and hold up the next key.
    const paused = () =>
      this.previews.connection.inFlight ? this.runPageAfterPause() : this.runPage();
    this.pauseTimer = setTimeout(paused, TYPING_PAUSE);
  }

  cancelPause() {
    clearTimeout(this.pauseTimer);
    this.pauseTimer = null;
  }

  send(channel) {
    const { edit, text, selection, arrival } = this;
    const { session, revision } = this.server;
    // The time makes a repeated message differ, or Streamlit would not pass it on.
    channel({ session, revision, edit, text, selection, arrival, time: Date.now() });
    this.sentEdit = edit;
    if (this.server.edit < edit) this.awaitAnswer();
  }

  /** Send again after a timeout, but only with a text box: elsewhere it would restart a slow run. */
  awaitAnswer() {
    this.answerTimer ??= setTimeout(() => {
      this.answerTimer = null;
      this.box?.showWaiting(this.box.isConnected);
      if (this.box?.isConnected) this.runPage();
    }, TIMEOUT);
  }

  stopWaiting() {
    clearTimeout(this.answerTimer);
    this.answerTimer = null;
    this.box?.showWaiting(false);
  }
}

export const tab = new Tab();
window.ssaTab = tab; // for the tests and the benchmarks
