// The text box, which reports every keystroke.
import { el, meaning, rootIn } from "../../../ssa_core/render/web/dom.js";

const PAUSE = 500; // ms without a keystroke, after which the address and the charts catch up
const KEPT = "ssa-explorer-text";
const BOX = {
  rows: 1,
  dir: "auto",
  spellcheck: false,
  "aria-label": "Text",
  placeholder: "Type or paste a text",
};

export default function ({ parentElement, data, setStateValue }) {
  const root = rootIn(parentElement);
  if (!root.firstChild) root.append(el("textarea", BOX), meaning());
  const [box, note] = root.children;
  const send = (paused) =>
    setStateValue("typed", { text: box.value, revision: box.revision, paused });
  window.ssaText = () => box.value; // for the Share menu
  note.textContent = data.note;

  // Writing the value back on every rerun would lose the keystrokes that are still on their way.
  if (box.revision !== data.revision) {
    clearTimeout(box.timer);
    box.revision = data.revision;
    box.value = data.restore ? kept() : data.text;
    if (data.restore) send(true);
    else keep(box.value);
    fit(box);
  }
  box.oninput = () => {
    fit(box);
    send(false);
    keep(box.value);
    clearTimeout(box.timer);
    // No clean-up stops it: Streamlit also runs that when one drawing overtakes another.
    box.timer = setTimeout(() => box.isConnected && send(true), PAUSE);
  };
}

/** Grow with the text, where the style sheet cannot see to that. */
function fit(box) {
  if (CSS.supports("field-sizing", "content")) return;
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight + 2}px`;
}

function keep(text) {
  try {
    sessionStorage.setItem(KEPT, text);
  } catch {
    // Storage can be switched off or full. A long text then lasts only until a reload.
  }
}

function kept() {
  try {
    return sessionStorage.getItem(KEPT) ?? "";
  } catch {
    return "";
  }
}
