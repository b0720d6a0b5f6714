// A step's caption, whose terms are explained on pointing.
import { componentRoot, el } from "../../../ssa_core/render/web/dom.js";
import { explained } from "../../../ssa_core/render/web/glossary.js";
import { withPreviews } from "../../widgets/web/with-previews.js";

export default withPreviews(render, { isMain: false });

function render({ parentElement, data }) {
  const root = componentRoot(parentElement);
  if (root.textContent !== data.caption) {
    root.replaceChildren(el("p", { class: "lesson" }, ...explained(data.caption)));
  }
  // Only a run can typeset the formula, so it is dimmed while its shapes are of an earlier text.
  const lesson = parentElement.host.closest(".st-key-lesson");
  lesson.toggleAttribute("data-stale-formula", data.formula !== data.typeset_formula);
}
