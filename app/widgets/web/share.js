import { el, rootIn } from "../../../ssa_core/render/web/dom.js";

const FORMATS = {
  svg: ["SVG", "a figure for a paper"],
  png: ["PNG", "the figure at 300 dpi"],
  html: ["HTML", "interactive, works offline"],
  tex: ["LaTeX", "the shaded text"],
  json: ["JSON", "tokens and matrices"],
  npz: ["NPZ", "the same for NumPy"],
  csv: ["CSV", "a row for each token"],
};
const PRINT_SCALE = 300 / 96;
const LARGEST_CANVAS = 16_000; // pixels a side

export default function ({ parentElement, data, setTriggerValue }) {
  const root = rootIn(parentElement);
  if (!root.firstChild) build(root, data, (order) => setTriggerValue("order", order));
  const { file } = data;
  if (!file || file.id !== root.order?.id) return;
  const { format } = root.order;
  root.order = null;
  root.say(file.error ?? "");
  if (file.error) return;
  const bytes = Uint8Array.from(atob(file.content), (c) => c.charCodeAt(0));
  const ready = format === "png" ? rasterised(bytes) : Promise.resolve(new Blob([bytes]));
  ready.then(
    (blob) => {
      const href = URL.createObjectURL(blob);
      el("a", { href, download: `ssa-explorer.${format}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    },
    () => root.say("This browser could not draw the PNG. Choose SVG."),
  );
}

function build(root, { exports, longest }, send) {
  const status = el("p", { class: "meaning", role: "status" });
  root.say = (...parts) => status.replaceChildren(...parts);
  const item = (name, meaning, onclick) => el("button", { type: "button", onclick }, el("b", {}, name), " ", el("span", { class: "meaning" }, meaning));
  const order = (format) => {
    root.order = { id: String(Math.random()), format };
    root.say("Making the file…");
    send({ id: root.order.id, suffix: format === "png" ? ".svg" : `.${format}`, view: window.ssaView?.state ?? {} });
  };
  const copy = async () => {
    const [link, whole] = linkToView(longest);
    const note = whole ? "" : " The text is too long for a link, so it is left out.";
    try {
      await navigator.clipboard.writeText(link);
      root.say(`Copied.${note}`);
    } catch {
      // Browsers keep the clipboard from pages that come over plain HTTP from another machine.
      const field = el("input", { value: link, readonly: "", "aria-label": "Link" });
      root.say(`Copy this link.${note}`, field);
      field.select();
    }
  };
  const files = Object.entries(exports ? FORMATS : {}).map(([format, words]) => item(...words, () => order(format)));
  const menu = el("div", { id: "menu", popover: "" }, item("Copy link", "to this view", copy), ...files, status);
  const opener = el("button", { type: "button", class: "chip", popovertarget: "menu" }, "Share");
  menu.onbeforetoggle = () => {
    const { bottom, right } = opener.getBoundingClientRect();
    menu.style.inset = `${bottom + 6}px ${innerWidth - right}px auto auto`;
    root.say();
  };
  root.append(opener, menu);
}

/** The address, with the text as it is this instant and what is chosen in the hop view. */
function linkToView(longest) {
  const url = new URL(location.href);
  const text = window.ssaText?.() ?? "";
  const whole = String(new URLSearchParams({ text })).length <= longest;
  const { map, square, hops = [] } = window.ssaView?.state ?? {};
  const [hop, hop2] = hops.map((pinned) => pinned.map((index) => index + 1).join());
  const parameters = { text: whole && text, kept: "", show: map !== "attention" && map, square: square !== "product" && square, hop, hop2 };
  for (const [name, value] of Object.entries(parameters)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  return [url.href, whole];
}

async function rasterised(svg) {
  const image = el("img", { src: URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" })) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const scale = Math.min(PRINT_SCALE, LARGEST_CANVAS / image.height);
  const canvas = el("canvas", { width: Math.round(image.width * scale), height: Math.round(image.height * scale) });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve, reject) => canvas.toBlob((blob) => (blob ? resolve(blob) : reject())));
}
