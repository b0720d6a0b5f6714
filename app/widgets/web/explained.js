// A sentence whose terms are explained on pointing.
import { componentRoot, el } from "../../../ssa_core/render/web/dom.js";
import { explained } from "../../../ssa_core/render/web/glossary.js";

export default function ({ parentElement, data }) {
  const paragraph = el("p", { class: "meaning" }, ...explained(data.sentence));
  componentRoot(parentElement).replaceChildren(paragraph);
}
