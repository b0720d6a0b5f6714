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

export default function ({ parentElement, data, setTriggerValue }) {
  const root = componentRoot(parentElement);
  root.menu ??= new Menu(root, data, (request) => setTriggerValue("request", request));
  root.querySelector("[data-format=site]")?.toggleAttribute("hidden", !data.has_live_page);
  if (data.file) root.menu.receive(data.file);
}

class Menu {
  constructor(root, { exports }, send) {
    this.send = send;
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
    list.onbeforetoggle = () => {
      const { bottom, right } = opener.getBoundingClientRect();
      list.style.inset = `${bottom + 6}px ${innerWidth - right}px auto auto`;
      this.say();
    };
    root.append(opener, list);
  }

  say(...parts) {
    this.status.replaceChildren(...parts);
  }

  requestFile(format) {
    this.awaited = { id: String(Math.random()), format };
    this.say("Making the file…");
    this.send({ id: this.awaited.id, suffix: `.${format}`, view_state: tab.view?.state ?? {} });
  }

  /** A file that could not be made comes with a note alone. */
  receive({ id, content, note }) {
    if (id !== this.awaited?.id) return;
    const { format } = this.awaited;
    const name = format === "site" ? "ssa-explorer-live.html" : `ssa-explorer.${format}`;
    this.awaited = null;
    this.say(note);
    if (!content) return;
    const href = URL.createObjectURL(new Blob([decodeBase64(content)]));
    el("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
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

function item(name, use, onclick) {
  return button({ onclick }, el("b", {}, name), " ", el("span", { class: "meaning" }, use));
}

/** This page's address, which has what is chosen in the hop view, with a text. */
function linkTo(text) {
  const url = new URL(location.href);
  url.searchParams.delete("kept");
  if (text) url.searchParams.set("text", text);
  else url.searchParams.delete("text");
  return url.href;
}
