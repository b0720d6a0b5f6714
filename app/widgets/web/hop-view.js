// The library's hop view, as a component of the app. What is chosen in it is kept in the address.
import {
  parseState,
  setParameters,
  stateToParameters,
} from "../../../ssa_core/render/web/choices.js";
import { showHeads } from "../../../ssa_core/render/web/heads-view.js";
import { showReplay } from "../../../ssa_core/render/web/replay.js";
import { showScene } from "../../../ssa_core/render/web/view.js";
import { showAdvice } from "./advice.js";
import { tab } from "./tab.js";
import { withPreviews } from "./with-previews.js";

export default withPreviews(render);

function render({ parentElement, data, setTriggerValue, isPreview }) {
  const onAnswer = data.options.answerable && ((target) => setTriggerValue("answer", { target }));
  const onChange = (state) => setParameters(stateToParameters(state, data.options));
  const onStage = data.options.hasStageLinks && ((stage) => setTriggerValue("stage", stage));
  const options = { ...data.options, onChange, onAnswer, onStage };
  const onSwitch = (checkpoint) => setTriggerValue("checkpoint", checkpoint);
  const advising = { onSwitch, hasWhatIf: !options.classes.includes("large") };

  function show() {
    const parameters = Object.fromEntries(new URLSearchParams(location.search));
    const state = parseState(parameters);
    const scene = options.advises ? showAdvice(parentElement, data, advising) : data.scene;
    const hasHeads = Boolean(data.scene?.heads) && options.view !== "flow";
    if (hasHeads !== (parentElement.hasHeads ?? hasHeads)) {
      const root = parentElement.querySelector(".ssa"); // each kind of view has its own structure
      (root.explorer ?? root.view)?.close();
      root.remove();
    }
    parentElement.hasHeads = hasHeads;
    if (hasHeads) {
      const heads = { selection: tab.selection, onSelect: (...choice) => tab.selected(...choice) };
      return showHeads(parentElement, scene, { ...options, state, ...heads });
    }
    if (scene) return showScene(parentElement, scene, { ...options, state });
    const sliders = options.linked && { place: parameters, onPlace: setParameters };
    const singleFrame = data.single_frame;
    return showReplay(parentElement, data.replay, { ...options, state, ...sliders, singleFrame });
  }

  // With one text a line, a key in another line than the open one leaves the scene as it is.
  const isUnchanged = isPreview && data.scene && data.scene === parentElement.scene;
  parentElement.scene = data.scene;
  const view = isUnchanged ? parentElement.view : show();
  parentElement.view = view;
  if (!options.miniature) tab.view = view; // Share reads its pins and modes
  if (data.source && !isPreview) tab.dropLostPin();
  // Back can change the pins and nothing else, and then the server has nothing new to draw.
  removeEventListener("popstate", parentElement.onNavigation);
  parentElement.onNavigation = show;
  addEventListener("popstate", show);
  return () => {
    removeEventListener("popstate", parentElement.onNavigation);
    view.close();
    if (tab.view === view) tab.view = null;
  };
}
