// Letting a component follow each key, with no run of Streamlit.
import { tab } from "./tab.js";

/**
 * Wrap a component, so that it is drawn again with each preview laid over its data. That takes a
 * `source` in the data, which `preview_source` in tab_sync.py makes.
 *
 * The tab asks for previews only while the page's main picture is there. `isMain` is false for what
 * stands beside that, such as a caption. `render` gets `isPreview`: whether a key has called it,
 * and not a run.
 */
export function withPreviews(render, { isMain = true } = {}) {
  return (component) => {
    const { parentElement, data } = component;
    let cleanUp;
    const draw = (picture, isPreview) => {
      cleanUp = render({ ...component, data: { ...data, ...picture }, isPreview });
    };
    const show = (picture) => draw(picture, true);
    draw(tab.previews.drawn(parentElement, { source: data.source, show, isMain }), false);
    return () => cleanUp?.();
  };
}
