import { showScene } from "../../../ssa_core/render/web/view.js";

export default function ({ parentElement, data }) {
  const view = showScene(parentElement, data.scene, data.options);
  return () => view.close();
}
