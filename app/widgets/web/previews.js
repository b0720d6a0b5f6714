// Previews: asking for the picture of each key, and handing it to the components that draw it.
//
// A run gives such a component its `source`: the request for its picture, and the version of the
// text. A preview takes the place of a run's picture only if it is of the same request, and later.
import { deepEqual } from "../../../ssa_core/render/web/dom.js";
import { askByLine } from "./changed-lines.js";
import { PreviewSocket } from "./preview-socket.js";

export class Previews {
  components = new Map(); // by element, in the order in which they were drawn
  latest = null; // what was `asked`, and its `picture`
  lineList = null; // line-list.js leaves what it last drew here

  /** `onMissed` gets what was asked, if its answer shows nothing. */
  constructor(onMissed) {
    this.connection = new PreviewSocket((asked, answer) => {
      if (answer && isLater(asked, this.source)) this.show(asked, answer);
      else onMissed(asked);
    });
  }

  /** A run drew a component. Returns the picture to show in its place, if there is a later one. */
  drawn(element, component) {
    for (const other of this.components.keys()) {
      if (other === element || !other.isConnected) this.components.delete(other);
    }
    if (component.source) this.components.set(element, component);
    return this.latestAfter(component.source)?.picture;
  }

  get onPage() {
    return [...this.components].filter(([element]) => element.isConnected).map(([, each]) => each);
  }

  /** The source of the page's main picture, if that can be previewed. */
  get source() {
    return this.onPage.findLast(({ isMain }) => isMain)?.source;
  }

  latestAfter(source) {
    return this.latest && isLater(this.latest.asked, source) ? this.latest : null;
  }

  /** Ask for the picture of an edit. Returns false if only a run can draw it. */
  ask(change) {
    const { source, lineList } = this;
    if (!source) return false;
    let asked = { ...source, ...change, selection: change.selection ?? source.selection };
    if (source.lines) {
      const hasList = lineList?.root.isConnected && deepEqual(lineList.request, source.request);
      asked = askByLine(asked, hasList ? lineList : null, this.latestAfter(source));
    }
    return asked !== null && this.connection.ask(asked);
  }

  show(asked, answer) {
    const picture = asked.complete?.(answer) ?? answer;
    this.latest = { asked, picture };
    // The main picture comes last, since it fits itself into the room that the others leave.
    const mainLast = this.onPage.sort((first, second) => first.isMain - second.isMain);
    for (const { source, show } of mainLast) if (isLater(asked, source)) show(picture);
  }
}

function isLater(asked, source) {
  const isSame = deepEqual([asked.request, asked.lines], [source?.request, source?.lines]);
  return isSame && asked.revision === source.revision && asked.edit > source.edit;
}
