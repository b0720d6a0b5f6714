"""Tour: how does it work, one step at a time?"""

from dataclasses import dataclass
from pathlib import Path

import streamlit as st

import state
from ssa_core.render.replay_scene import ReplayScene
from ssa_core.render.scene import Scene
from ssa_core.render.web.bundling import to_jsonable
from ssa_core.store import registry
from ssa_core.text.tokens import is_blank
from ssa_core.tour.steps import STEPS, Step, step_of
from widgets import example_picker, model_cache, share
from widgets.component import component
from widgets.hop_view import hop_view, replay_view
from widgets.messages import literal, plain_errors
from widgets.stepper import steps
from widgets.text_box import text_box

HERE = Path(__file__).parent
TITLES = list(STEPS)
_PLACES = {
    str(n): place for place, entry in enumerate(STEPS.values(), start=1) for n in entry.numbers
}


@dataclass
class _Place:
    step: int = 1  # as on screen, which is not its number in an address


def tour() -> None:
    share.corner(exports=False)
    state.begin_text(example_picker.first(registry.DEFAULT))
    example_picker.follow_checkpoint(registry.DEFAULT)
    if (asked := state.incoming("step")) is not None:
        _go_to(_PLACES.get(asked, 1))
    number = state.own(_Place).step
    state.add_to_address(step=str(STEPS[TITLES[number - 1]].numbers[0]))
    _live(number)


@st.fragment
def _live(number: int) -> None:
    text = text_box()
    steps("steps", TITLES, number, _go_to)
    with plain_errors():
        if is_blank(text):
            st.info("Type or paste a sentence above, and each step will be worked out on it.")
            return
        step = step_of(TITLES[number - 1], text, model_cache.model)
        with st.container(key="lesson"):
            caption, formula = st.columns([2, 1], vertical_alignment="center")
            caption.markdown(literal(step.caption))
            formula.latex(step.formula)
        _picture(step, number)


def _picture(step: Step, number: int) -> None:
    picture, parts, large = step.picture, step.parts.split(), state.visitor().presenting
    if isinstance(picture, Scene):
        key, shown = f"step_{number}", "evidence" if "evidence" in parts else "attention"
        hop_view(picture, key, "bare", large, pageKeys=False, fit=True, map=shown, parts=parts)
    elif isinstance(picture, ReplayScene):
        replay_view(
            picture, "step_replay", large, pageKeys=False, fit=True, brief=True, parts=parts
        )
    else:
        name = type(picture).__name__.lower()  # each kind has its component beside this file
        component(name, HERE)(key=name, data=to_jsonable(picture) | {"large": large})


def _go_to(place: int) -> None:
    state.own(_Place).step = place
