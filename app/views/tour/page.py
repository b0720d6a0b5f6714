"""Tour: how does it work, one step at a time?"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import streamlit as st

import state
from ssa_core.render.replay_scene import ReplayScene
from ssa_core.render.scene import Scene
from ssa_core.render.web.bundling import to_jsonable
from ssa_core.store import registry
from ssa_core.text.tokens import is_blank
from ssa_core.tour.steps import STEPS, Step, build_step
from widgets import example_picker, model_cache, share
from widgets.component import component
from widgets.hop_view import hop_view, replay_view
from widgets.messages import literal, show_errors
from widgets.stepper import stepper
from widgets.text_box import text_box

HERE = Path(__file__).parent
TITLES = list(STEPS)
_POSITIONS = {  # on screen, by each number that a step has in an address
    n: position for position, entry in enumerate(STEPS.values(), start=1) for n in entry.numbers
}


@dataclass
class _CurrentStep:
    step: int = 1  # as on screen, which is not its number in an address


def tour() -> None:
    share.present_and_share(exports=False)
    example_picker.suit_text_to(registry.DEFAULT)
    if in_address := state.incoming().step:
        _go_to(_POSITIONS.get(in_address, 1))
    number = state.session_object(_CurrentStep).step
    state.add_to_address(step=STEPS[TITLES[number - 1]].numbers[0])
    _text_and_step(number)


@st.fragment
def _text_and_step(number: int) -> None:
    text = text_box()
    stepper("steps", TITLES, number, _go_to)
    with show_errors():
        if is_blank(text):
            st.info("Type or paste a sentence above, and each step will be worked out on it.")
            return
        step = build_step(TITLES[number - 1], text, model_cache.model)
        with st.container(key="lesson"):
            caption, formula = st.columns([2, 1], vertical_alignment="center")
            caption.markdown(literal(step.caption))
            formula.latex(step.formula)
        _picture(step, number)


def _picture(step: Step, number: int) -> None:
    picture, parts, large = step.picture, step.parts.split(), state.visitor().presenting
    options: dict[str, Any] = {"pageKeys": False, "fit": True, "parts": parts}
    if isinstance(picture, Scene):
        key, shown = f"step_{number}", "evidence" if "evidence" in parts else "attention"
        hop_view(picture, key, "bare", large, map=shown, **options)
    elif isinstance(picture, ReplayScene):
        replay_view(picture, "step_replay", large, brief=True, **options)
    else:
        name = type(picture).__name__.lower()  # each kind has its component beside this file
        component(name, HERE)(key=name, data=to_jsonable(picture) | {"large": large})


def _go_to(position: int) -> None:
    state.session_object(_CurrentStep).step = position
