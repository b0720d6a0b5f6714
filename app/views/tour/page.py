"""Tour: how does it work, one step at a time?"""

from dataclasses import dataclass
from typing import Any

import streamlit as st

import routes
import state
from picture import PictureRequest, picture_for
from ssa_core import Analysis
from ssa_core.render.replay_scene import ReplayScene
from ssa_core.render.scene import Scene
from ssa_core.render.web.bundling import to_jsonable
from ssa_core.results.exports import scene
from ssa_core.text.tokens import is_blank
from ssa_core.tour.steps import CHECKPOINT, STEPS, Step
from tab_sync import preview_source
from widgets import access, example_picker, model_cache, share, transformers_list
from widgets.component import component
from widgets.hop_view import hop_view, replay_view
from widgets.stepper import stepper
from widgets.text_box import reading, text_box
from widgets.what_if import strongest_word, what_if

FIRST_TRANSFORMER = "distilbert/distilgpt2"
TITLES = list(STEPS)
_POSITIONS = {  # on screen, by each number that a step has in an address
    n: position for position, entry in enumerate(STEPS.values(), start=1) for n in entry.numbers
}


@dataclass
class _CurrentStep:
    step: int = 1  # as on screen, which is not its number in an address


def tour() -> None:
    share.present_and_share(exports=False)
    example_picker.suit_text_to(CHECKPOINT)
    if in_address := state.incoming().step:
        _go_to(_POSITIONS.get(in_address, 1))
    number = state.session_object(_CurrentStep).step
    state.add_to_address(step=STEPS[TITLES[number - 1]].numbers[0])
    _text_and_step(number)


@st.fragment
def _text_and_step(number: int) -> None:
    text = text_box()
    stepper("steps", TITLES, number, _go_to)
    request = PictureRequest("tour", text, step=TITLES[number - 1])
    with reading(text, request.slowness):
        if is_blank(text):
            st.info("Type or paste a sentence above, and each step will be worked out on it.")
            return
        step, source = picture_for(request).result, preview_source(request)
        assert isinstance(step, Step)
        with st.container(key="lesson", horizontal=True, vertical_alignment="center"):
            if stage := STEPS[request.step].stage:
                _map(text, stage)
            _caption(step, source)
            st.latex(step.formula, width="content")
        _picture(step, number, source)
    if number == len(TITLES):
        _lead_to_transformers()


def _lead_to_transformers() -> None:
    """Open a decoder that is ready, any other transformer, or else the dialog that adds one."""
    offered = transformers_list.offered()
    if not offered and access.read_only():
        return
    if st.button("Next: ask the same of a transformer →", type="primary"):
        if offered:
            state.visitor().choose_models(
                FIRST_TRANSFORMER if FIRST_TRANSFORMER in offered else offered[0]
            )
        else:
            transformers_list.ask("alone")
        st.switch_page(routes.page("explore"))


def _map(text: str, stage: str) -> None:
    """Draw the whole network in miniature, with this step's part marked.

    It has neither words nor numbers, so it waits for the pause, and a key draws one picture only.
    """
    result = model_cache.model(CHECKPOINT).analyze(text)
    options: dict[str, Any] = {"view": "flow", "miniature": stage, "pageKeys": False, "parts": []}
    with st.container(key="map", width=200):
        hop_view(scene(result), "tour_map", "bare", on_stage=_go_to_stage, **options)


def _caption(step: Step, source: dict[str, object]) -> None:
    data = {"caption": step.caption, "formula": step.formula, "typeset_formula": step.formula}
    component("caption")(key="caption", data=data | {"source": source})


def _picture(step: Step, number: int, source: dict[str, object]) -> None:
    picture, parts, large = step.picture, step.parts.split(), state.visitor().presenting
    options: dict[str, Any] = {"pageKeys": False, "fit": True, "parts": parts, "source": source}
    if isinstance(picture, Scene):
        options["map"] = "evidence" if "evidence" in parts else "attention"
        options["view"] = "flow" if "flow" in parts else "hops"
        hop_view(picture, f"step_{number}", "bare", large, on_stage=_go_to_stage, **options)
    elif isinstance(picture, Analysis):
        what_if(picture, strongest_word(picture), source=source)
    elif isinstance(picture, ReplayScene):
        replay_view(picture, "step_replay", large, brief=True, **options)
    else:
        name = type(picture).__name__.lower()  # each kind has its component beside this file
        component(name)(key=name, data=to_jsonable(picture) | {"large": large, "source": source})


def _go_to_stage(stage: str) -> None:
    stages = [entry.stage for entry in STEPS.values()]
    if stage in stages:
        _go_to(stages.index(stage) + 1)


def _go_to(position: int) -> None:
    state.session_object(_CurrentStep).step = position
