// The library's hop view, as a component of the app. What is chosen in it is kept in the address.
import { parametersOf, setParameters, stateIn } from "../../../ssa_core/render/web/choices.js";
import { showReplay } from "../../../ssa_core/render/web/replay.js";
import { showScene } from "../../../ssa_core/render/web/view.js";

export default function ({ parentElement, data, setTriggerValue }) {
  const onAnswer = (target) => setTriggerValue("answer", { target });
  const onChange = (state) => setParameters(parametersOf(state, data.options));
  const options = { ...data.options, onChange, onAnswer: data.answerable && onAnswer };

  let { scene, replay } = (data.live && window.ssaBox?.previews.aheadOf(data.live)) ?? data;

  function show() {
    const asked = Object.fromEntries(new URLSearchParams(location.search));
    const state = stateIn(asked);
    if (!replay) return showScene(parentElement, scene, { ...options, state });
    const sliders = options.linked && { place: asked, onPlace: setParameters };
    return showReplay(parentElement, replay, { ...options, state, ...sliders });
  }

  function showPreview(content) {
    ({ scene, replay } = content);
    show();
  }

  const view = show();
  window.ssaView = view; // for the Share menu and the text box
  view.live = data.live && { ...data.live, show: showPreview };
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
