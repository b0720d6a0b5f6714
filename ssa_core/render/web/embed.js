// Bringing exported scenes to life. Each gets a shadow root, which hides its still version.
import { el } from "./dom.js";
import { showReel } from "./reel.js";
import { showScene } from "./view.js";

export function embed(style) {
  for (const host of document.querySelectorAll("[data-ssa-scene]")) {
    if (host.shadowRoot) continue;
    const { scene, reel, options } = JSON.parse(host.dataset.ssaScene);
    host.style.width = "100%";
    host.style.contain = "inline-size";
    host.attachShadow({ mode: "open" }).append(el("style", {}, style));
    if (reel) showReel(host.shadowRoot, reel, options);
    else showScene(host.shadowRoot, scene, { ...options, classes: "named" });
  }
}
