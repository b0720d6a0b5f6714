// The library's hop view, as a component of the app. What is chosen in it is kept in the address.
import { parametersOf, replaceAddress, stateIn } from "../../../ssa_core/render/web/choices.js";
import { showReel } from "../../../ssa_core/render/web/reel.js";
import { showScene } from "../../../ssa_core/render/web/view.js";

export default function ({ parentElement, data, setTriggerValue }) {
  const onAnswer = (target) => setTriggerValue("answer", { target });
  const onChange = (state) => link(parametersOf(state, data.options));
  const options = { ...data.options, onChange, onAnswer: data.answerable && onAnswer };

  function show() {
    const asked = Object.fromEntries(new URLSearchParams(location.search));
    const state = stateIn(asked);
    if (!data.reel) return showScene(parentElement, data.scene, { ...options, state });
    const sliders = options.linked && { place: asked, onPlace: link };
    return showReel(parentElement, data.reel, { ...options, state, ...sliders });
  }

  const view = show();
  window.ssaView = view; // for the Share menu
  // Back can change the pins and nothing else, and then the server has nothing new to draw.
  removeEventListener("popstate", view.onArrival);
  view.onArrival = show;
  addEventListener("popstate", show);
  return () => {
    removeEventListener("popstate", view.onArrival);
    view.close();
    if (window.ssaView === view) window.ssaView = null;
  };
}

function link(parameters) {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(parameters)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  replaceAddress(url);
}
