// The text that a search starts from, with the words that matched.
import { componentRoot, el } from "../../../ssa_core/render/web/dom.js";
import { segmentOf } from "./text-list.js";

export default function ({ parentElement, data }) {
  const text = el("bdi", {}, ...data.segments.map(segmentOf));
  const line = el("p", { class: "query-text" }, el("small", {}, data.title), " ", text);
  componentRoot(parentElement).replaceChildren(line);
}
