// How alike a transformer's heads are over a table.
import { decodeArrays } from "../../../ssa_core/render/web/data.js";
import { componentRoot, redraw } from "../../../ssa_core/render/web/dom.js";
import { similarHeads } from "../../../ssa_core/render/web/similar-heads.js";

export default function ({ parentElement, data }) {
  const root = componentRoot(parentElement);
  redraw(root, similarHeads(root, decodeArrays(data)));
}
