// The Share menu: a link to the present view, or a file that the server makes of it.
import { decodeBase64 } from "../../../ssa_core/render/web/data.js";
import { button, componentRoot, el } from "../../../ssa_core/render/web/dom.js";
import { tab } from "./tab.js";

const FORMATS = {
  pdf: ["PDF", "a figure for a paper"],
  svg: ["SVG", "the figure, to edit"],
  png: ["PNG", "the figure at 300 dpi"],
  html: ["HTML", "interactive, works offline"],
  site: ["Live page", "anyone types, with no server"],
  tex: ["LaTeX", "the shaded text"],
  json: ["JSON", "tokens and matrices"],
  npz: ["NPZ", "the same for NumPy"],
  csv: ["CSV", "a row for each token"],
};
const NO_LINK = "A link cannot carry the file that you opened. Choose HTML to pass this view on.";

export default function ({ parentElement, data, setStateValue }) {
  const root = componentRoot(parentElement);
  root.menu ??= new Menu(root, data);
  root.menu.send = () => setStateValue("requests", tab.fileRequests);
  root.querySelector("[data-format=site]")?.toggleAttribute("hidden", !data.has_live_page);
  root.menu.receive(data.files);
}

class Menu {
  notes = [];

  constructor(root, { exports }) {
    tab.fileRequests ??= []; // for files that have not come yet, which may be on a later page
    this.status = el("p", { class: "meaning", role: "status" });

    const link = item("Copy link", "to this view", () => this.copyLink());
    const formats = exports ? Object.entries(FORMATS) : [];
    const files = formats.map(([format, [name, use]]) => {
      const file = item(name, use, () => this.requestFile(format));
      file.dataset.format = format;
      return file;
    });
    const list = el("div", { id: "menu", popover: "" }, link, ...files, this.status);
    const opener = button({ class: "chip", popovertarget: "menu" }, "Share");
    list.onbeforetoggle = ({ newState }) => {
      const { bottom, right } = opener.getBoundingClientRect();
      list.style.inset = `${bottom + 6}px ${innerWidth - right}px auto auto`;
      if (newState === "closed") this.notes = [];
      this.showNotes();
      if (newState === "open") addEventListener("keydown", onKey, true);
      else removeEventListener("keydown", onKey, true);
    };
    // Esc closes the menu, and must not reach the hop view too.
    const onKey = (event) => {
      if (event.key === "Escape" && list.matches(":popover-open")) event.stopPropagation();
    };
    this.list = list;
    root.append(opener, list);
  }

  say(...parts) {
    this.status.replaceChildren(...parts);
  }

  showNotes() {
    const waiting = tab.fileRequests.map(({ format }) => FORMATS[format][0]).join(", ");
    this.say([...this.notes, waiting && `Making: ${waiting}…`].filter(Boolean).join(" "));
  }

  /** The whole list is sent each time, since Streamlit passes on only the last of quick changes. */
  requestFile(format) {
    if (tab.fileRequests.length === 0) this.notes = [];
    const state = structuredClone(tab.view?.state ?? {});
    tab.fileRequests = [...tab.fileRequests, { id: String(Math.random()), format, state }];
    this.showNotes();
    this.send();
  }

  /** `files` are by request. One that could not be made comes with a note alone. */
  receive(files) {
    const answered = tab.fileRequests.filter(({ id }) => files[id]);
    if (answered.length === 0) return;
    tab.fileRequests = tab.fileRequests.filter(({ id }) => !files[id]);
    for (const { id, format } of answered) {
      this.notes.push(files[id].note);
      if (files[id].content) download(format, files[id].content);
      else this.list.togglePopover(true); // so that the reason is seen
    }
    this.showNotes();
    this.send();
  }

  async copyLink() {
    if (new URLSearchParams(location.search).has("file")) {
      this.say(NO_LINK);
      return;
    }
    const link = linkTo(tab.fitsAddress ? tab.text : ""); // the address may lag behind the box
    const note = tab.fitsAddress ? "" : " The text is too long for a link, so it is left out.";
    try {
      await navigator.clipboard.writeText(link);
      this.say(`Copied.${note}`);
    } catch {
      // Browsers keep the clipboard from pages that come over plain HTTP from another machine.
      const field = el("input", { value: link, readonly: "", "aria-label": "Link" });
      this.say(`Copy this link.${note}`, field);
      field.select();
    }
  }
}

function download(format, base64) {
  const name = format === "site" ? "ssa-explorer-live.html" : `ssa-explorer.${format}`;
  const href = URL.createObjectURL(new Blob([decodeBase64(base64)]));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function item(name, use, onclick) {
  return button({ onclick }, el("b", {}, name), " ", el("span", { class: "meaning" }, use));
}

/** This page's address, which has what is chosen in the hop view, with a text. */
function linkTo(text) {
  const url = new URL(location.href);
  for (const name of ["kept", "left_file", "right_file"]) url.searchParams.delete(name);
  if (text) url.searchParams.set("text", text);
  else url.searchParams.delete("text");
  return url.href;
}
