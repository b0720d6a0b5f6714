// The library's hop view, as a component of the app. Its pins and modes are kept in the address.
import { showScene } from "../../../ssa_core/render/web/view.js";

export default function ({ parentElement, data, setTriggerValue }) {
  const onAnswer = (target) => setTriggerValue("answer", { target });
  const onChange = (state) => link(state, data.options);
  const options = { ...data.options, onChange, onAnswer: data.answerable && onAnswer };
  const show = () => showScene(parentElement, data.scene, { ...options, state: linkedState() });
  const view = show();
  window.ssaView = view; // for the Share menu
  // Back can change the pins and nothing else, and then the server has nothing new to draw.
  removeEventListener("popstate", view.onArrival);
  view.onArrival = show;
  addEventListener("popstate", show, { signal: view.stop.signal });
  return () => {
    view.close();
    if (window.ssaView === view) window.ssaView = null;
  };
}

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

function link({ map, square, hops }, options) {
  const [hop, hop2] = hops.map((pinned) => pinned.map((index) => index + 1).join());
  const parameters = {
    show: map === "attention" || options.map ? "" : map,
    square: square === "product" ? "" : square,
    hop,
    hop2,
  };
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(parameters)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  try {
    if (url.href !== location.href) history.replaceState(history.state, "", url);
  } catch {
    // A browser limits how often. The next choice writes them all again.
  }
}
