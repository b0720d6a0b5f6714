// The text box. It shows the tab's text and reports keys, and tab.js does the rest.
import {
  button,
  componentRoot,
  el,
  fitToText,
  smallPrint,
} from "../../../ssa_core/render/web/dom.js";
import { tab } from "./tab.js";

const WAITING = "Waiting for the server. The picture is not yet of this text.";
const ATTRIBUTES = {
  rows: 1,
  dir: "auto",
  spellcheck: false,
  "aria-label": "Text",
  placeholder: "Type or paste a text",
};

export default function ({ parentElement, data, setStateValue }) {
  const root = componentRoot(parentElement);
  root.classList.toggle("large", data.large);
  root.box ??= new TextBox(root);
  root.box.note = data.note;
  tab.boxDrawn(root.box, data.status, (message) => setStateValue("message", message));
  root.box.showWaiting(root.box.isWaiting);
}

class TextBox {
  isWaiting = false;

  constructor(root) {
    this.textarea = el("textarea", ATTRIBUTES);
    this.textarea.onblur = () => tab.boxLeft();
    // A letter is reported ahead, so that the server works while the browser lays the box out.
    this.textarea.onbeforeinput = ({ inputType, data }) => {
      const { value, selectionStart: start, selectionEnd: end } = this.textarea;
      const isLetter = inputType === "insertText" && data?.length === 1 && start === end;
      if (isLetter) this.report(value.slice(0, start) + data + value.slice(end));
    };
    this.textarea.oninput = () => {
      if (this.textarea.value !== this.text) this.report(this.textarea.value);
      fitToText(this.textarea);
    };
    this.status = smallPrint();
    this.status.role = "status";
    const more = button({ class: "chip more", "aria-expanded": false }, "Show all");
    more.onclick = () => {
      more.ariaExpanded = root.classList.toggle("expanded");
      more.textContent = more.ariaExpanded === "true" ? "Show less" : "Show all";
      fitToText(this.textarea);
    };
    root.append(this.textarea, more, this.status);
  }

  get isConnected() {
    return this.textarea.isConnected;
  }

  report(text) {
    this.text = text;
    tab.typed(text);
  }

  showText(text) {
    if (text === this.text) return; // setting it again would move the caret
    this.text = this.textarea.value = text;
    fitToText(this.textarea);
  }

  showWaiting(isWaiting) {
    this.isWaiting = isWaiting;
    const words = isWaiting ? WAITING : this.note;
    if (this.status.textContent !== words) this.status.textContent = words;
    this.status.className = isWaiting ? "note" : "meaning";
    document.body.classList.toggle("ssa-waiting", isWaiting);
  }
}
