"""The hop view, alone or under the sliders of a replay."""

from typing import Any

import state
from previews import Subject
from ssa_core.render.replay_scene import ReplayScene
from ssa_core.render.scene import Scene
from ssa_core.render.web.bundling import to_jsonable
from widgets.component import component

Plain = dict[str, Any]  # as it comes from the process that trains


def hop_view(
    scene: Scene | Plain,
    key: str = "hop_view",
    classes: str = "",
    large: bool = False,
    answerable: bool = False,
    subject: Subject | None = None,
    **options: object,
) -> None:
    """`large` is for presenting. `classes` and `options` are those of `showScene` in view.js.

    With `answerable`, a click on one of several answers makes it the visitor's `target`.
    With a `subject`, it follows the text box through previews, and the page runs only at a pause.
    """

    def choose() -> None:
        if asked := state.widget(key).get("answer"):
            state.visitor().target = str(asked["target"])
            state.visitor().paused = True

    usual = {"pageKeys": True, "classes": f"{classes} large" if large else classes}
    data = {"scene": to_jsonable(scene), "options": usual | options, "answerable": answerable}
    component("hop-view")(key=key, data=data | _live(subject), on_answer_change=choose)


def replay_view(
    scene: ReplayScene | Plain,
    key: str,
    large: bool = False,
    subject: Subject | None = None,
    **options: object,
) -> None:
    """`options` are those of `showReplay` in replay.js. `linked` puts sliders in the address."""
    usual = {"pageKeys": True, "linked": True, "classes": "bare large" if large else "bare"}
    data = {"replay": to_jsonable(scene), "options": usual | options}
    component("hop-view")(key=key, data=data | _live(subject))


def _live(subject: Subject | None) -> dict[str, object]:
    """With the text that the picture is of, so that the browser can tell which is the newer."""
    visitor = state.visitor()
    live = {"subject": to_jsonable(subject), "revision": visitor.revision, "heard": visitor.heard}
    return {"live": live} if subject else {}
