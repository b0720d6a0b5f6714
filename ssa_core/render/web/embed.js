// Making exported scenes interactive. Each gets a shadow root, which hides its static HTML.
import { el } from "./dom.js";
import { showHeads } from "./heads-view.js";
import { showReplay } from "./replay.js";
import { showScene } from "./view.js";

export function embed(style) {
  for (const host of document.querySelectorAll("[data-ssa-scene]")) {
    if (host.shadowRoot) continue;
    const { scene, replay, options } = JSON.parse(host.dataset.ssaScene);
    host.style.width = "100%";
    host.style.contain = "inline-size";
    host.attachShadow({ mode: "open" }).append(el("style", {}, style));
    if (replay) showReplay(host.shadowRoot, replay, options);
    else if (scene.heads && options.state.view !== "flow")
      showHeads(host.shadowRoot, scene, { ...options, classes: "named" });
    else showScene(host.shadowRoot, scene, { ...options, classes: "named" });
  }
}
