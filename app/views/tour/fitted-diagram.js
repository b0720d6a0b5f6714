// What the Tour's diagrams share: they follow each key, and fill the room under the caption.
import { decodeArrays } from "../../../ssa_core/render/web/data.js";
import { componentRoot, onResize } from "../../../ssa_core/render/web/dom.js";
import { withPreviews } from "../../widgets/web/with-previews.js";

/** Make a component of `build`, which draws decoded data in a root element. */
export function fittedDiagram(build) {
  return withPreviews(({ parentElement, data, isPreview }) => {
    const root = componentRoot(parentElement);
    root.classList.toggle("large", data.large);
    root.draw = () => build(root, decodeArrays(data));
    // After a run, the first drawing waits for a frame, in which the rest of the page is laid out.
    if (isPreview) root.draw();
    else root.stopResizing = onResize(root, () => root.draw());
    return root.stopResizing;
  });
}
