import { showScene } from "../../../ssa_core/render/web/view.js";

export default function ({ parentElement, data }) {
  const view = showScene(parentElement, data.scene, { ...data.options, state: linkedState() });
  window.ssaView = view; // for the Share menu
  return () => {
    view.close();
    if (window.ssaView === view) window.ssaView = null;
  };
}

/** What a link from the Share menu had chosen. */
function linkedState() {
  const asked = new URLSearchParams(location.search);
  const hops = (name) => [...new Set(asked.get(name)?.match(/[1-9]\d*/g))].slice(0, 2).map((hop) => hop - 1);
  return {
    map: asked.get("show") === "evidence" ? "evidence" : "attention",
    square: ["identity", "cosine"].find((mode) => mode === asked.get("square")) ?? "product",
    hops: [hops("hop"), hops("hop2")],
  };
}
