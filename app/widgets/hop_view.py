"""The hop view."""

from typing import Any

from ssa_core.render.scene import Scene
from ssa_core.render.web.browser import plain
from widgets.component import component


def hop_view(
    scene: Scene | dict[str, Any],
    key: str = "hop_view",
    classes: str = "",
    large: bool = False,
    **options: object,
) -> None:
    """`large` is for presenting. `classes` and `options` are those of `showScene` in view.js."""
    usual = {"pageKeys": True, "classes": f"{classes} large" if large else classes}
    component("hop-view")(key=key, data={"scene": plain(scene), "options": usual | options})
