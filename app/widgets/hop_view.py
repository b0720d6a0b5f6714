"""The hop view, alone or under the sliders of a reel."""

from typing import Any

import state
from ssa_core.render.reel import Reel
from ssa_core.render.scene import Scene
from ssa_core.render.web.browser import plain
from widgets.component import component


def hop_view(
    scene: Scene | dict[str, Any],
    key: str = "hop_view",
    classes: str = "",
    large: bool = False,
    answerable: bool = False,
    **options: object,
) -> None:
    """`large` is for presenting. `classes` and `options` are those of `showScene` in view.js.

    With `answerable`, a click on one of several answers makes it the visitor's `target`.
    """

    def choose() -> None:
        if asked := state.widget(key).get("answer"):
            state.visitor().target = str(asked["target"])
            state.visitor().paused = True

    usual = {"pageKeys": True, "classes": f"{classes} large" if large else classes}
    data = {"scene": plain(scene), "options": usual | options, "answerable": answerable}
    component("hop-view")(key=key, data=data, on_answer_change=choose)


def reel_view(
    reel: Reel | dict[str, Any], key: str, large: bool = False, **options: object
) -> None:
    """`options` are those of `showReel` in reel.js. If `linked`, the address has the sliders."""
    usual = {"pageKeys": True, "linked": True, "classes": "bare large" if large else "bare"}
    component("hop-view")(key=key, data={"reel": plain(reel), "options": usual | options})
