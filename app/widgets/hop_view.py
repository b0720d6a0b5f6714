"""The hop view, alone or under the sliders of a replay.

`options` are those of `showScene` in render/web/view.js, and of `showReplay` in replay.js. The
option `answerable` lets a click on one of several answers choose the visitor's target, and
`advises` shows the picture's line of advice.
"""

import json
from collections.abc import Callable
from typing import Any

import memory_quota
import recent_results
import state
from picture import Picture
from ssa_core import Analysis, Replay
from ssa_core.render.replay_scene import ReplayScene, SingleFrame
from ssa_core.render.scene import Scene
from ssa_core.render.web.bundling import to_jsonable
from ssa_core.store import registry
from ssa_core.tour.steps import Step
from widgets.component import component

JSON = dict[str, Any]


def picture_view(picture: Picture, key: str, source: JSON | None, **options: Any) -> None:
    """With a `source` from `tab_sync.preview_source`, the view follows each key with no run."""
    visitor, result = state.visitor(), picture.result
    assert not isinstance(result, Step | SingleFrame)
    if isinstance(result, Analysis):
        memory_quota.reserve("patterns", recent_results.size_of(result))
    visitor.result = result
    if isinstance(result, Replay) and visitor.presenting:
        options["parts"] = ["text", "rows", "square"]  # the answers would leave the rows no room
    data = json.loads(picture.to_json()) | {"source": source}
    _draw(data, key, visitor.presenting, {"fit": True} | options)


def hop_view(
    scene: Scene | JSON,
    key: str = "hop_view",
    classes: str = "",
    large: bool = False,
    on_stage: Callable[[str], None] | None = None,
    source: JSON | None = None,
    **options: Any,
) -> None:
    """`large` is for presenting. With `on_stage`, the titles of the flow's stages are links."""
    data = {"scene": to_jsonable(scene), "source": source}
    _draw(data, key, large, options | {"classes": classes}, on_stage)


def replay_view(
    scene: ReplayScene | JSON,
    key: str,
    large: bool = False,
    source: JSON | None = None,
    **options: Any,
) -> None:
    """The option `linked`, which is on by default, keeps the sliders' places in the address."""
    _draw({"replay": to_jsonable(scene), "source": source}, key, large, options)


def _draw(
    data: JSON, key: str, large: bool, options: JSON, on_stage: Callable[[str], None] | None = None
) -> None:
    def choose_target() -> None:
        if answer := state.widget_value(key).get("answer"):
            state.visitor().target = str(answer["target"])
            state.visitor().needs_page_run = True

    def choose_stage() -> None:
        if on_stage and (stage := state.widget_value(key).get("stage")):
            on_stage(str(stage))
            state.visitor().needs_page_run = True

    def choose_checkpoint() -> None:
        if (name := state.widget_value(key).get("checkpoint")) in list(registry.built_in()):
            state.visitor().choose_models(name)
            state.visitor().needs_page_run = True

    classes = options.get("classes", "bare" if "replay" in data else "")
    options = {"pageKeys": True, "linked": True, "hasStageLinks": bool(on_stage)} | options
    options["classes"] = f"{classes} large" if large else classes
    component("hop-view")(
        key=key,
        data=data | {"options": options},
        on_answer_change=choose_target,
        on_stage_change=choose_stage,
        on_checkpoint_change=choose_checkpoint,
    )
