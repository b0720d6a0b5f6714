// The library's hop view, as a component of the app.
import { showScene } from "../../../ssa_core/render/web/view.js";

export default function ({ parentElement, data, setTriggerValue }) {
  const onAnswer = (target) => setTriggerValue("answer", { target });
  const options = { ...data.options, state: linkedState(), onAnswer: data.answerable && onAnswer };
  const view = showScene(parentElement, data.scene, options);
  window.ssaView = view; // for the Share menu
  return () => {
    view.close();
    if (window.ssaView === view) window.ssaView = null;
  };
}

/** What a link from the Share menu had chosen. */
function linkedState() {
  const asked = new URLSearchParams(location.search);
  const square = asked.get("square");
  return {
    map: asked.get("show") === "evidence" ? "evidence" : "attention",
    square: ["identity", "cosine"].includes(square) ? square : "product",
    hops: [hopsIn(asked.get("hop")), hopsIn(asked.get("hop2"))],
  };
}

/** An address counts from 1, and may name two. */
function hopsIn(parameter) {
  const numbers = new Set(parameter?.match(/[1-9]\d*/g));
  return [...numbers].slice(0, 2).map((number) => Number(number) - 1);
}
