// The state of Streamlit's connection, and what the page says while there is none.
import { el } from "../../../ssa_core/render/web/dom.js";

const OFFLINE = "The server cannot be reached. This page catches up when it is back.";

/** Call `onReconnection` each time that the connection returns. */
export function watchConnection(onReconnection) {
  const app = document.querySelector("[data-test-connection-state]");
  if (!app) return;
  const notice = el("p", { class: "ssa-offline", role: "alert" }, OFFLINE);
  let dialogWatcher;
  const changed = () => {
    if (app.dataset.testConnectionState !== "CONNECTED") {
      dialogWatcher ??= replaceDialogWith(notice);
      return;
    }
    dialogWatcher?.disconnect();
    dialogWatcher = null;
    notice.remove();
    onReconnection();
  };
  new MutationObserver(changed).observe(app, { attributeFilter: ["data-test-connection-state"] });
}

/** Streamlit's dialog takes the focus and swallows keys. Once closed, it stays closed. */
function replaceDialogWith(notice) {
  const dialogs = () => [...document.querySelectorAll("[role=dialog]")];
  const earlier = dialogs();
  let focused = focusedElement();
  const observer = new MutationObserver(() => {
    const dialog = dialogs().find((each) => !earlier.includes(each));
    const close = dialog?.querySelector("button[aria-label=Close]");
    if (!close) return;
    close.click();
    document.body.append(notice);
    queueMicrotask(() => focused?.focus()); // after React has removed the dialog
  });
  observer.observe(document.body, { childList: true, subtree: true });
  const listening = new AbortController();
  const onFocus = () => {
    if (!focusedElement().closest("[role=dialog]")) focused = focusedElement();
  };
  addEventListener("focusin", onFocus, { signal: listening.signal });
  return {
    disconnect() {
      observer.disconnect();
      listening.abort();
    },
  };
}

function focusedElement(root = document) {
  const node = root.activeElement;
  return node?.shadowRoot?.activeElement ? focusedElement(node.shadowRoot) : node;
}
