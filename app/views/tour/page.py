"""Tour: how does it work, one step at a time?"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import streamlit as st

import state
from ssa_core.render.scene import Scene
from ssa_core.render.web.browser import plain
from ssa_core.store import shelf
from ssa_core.text.tokens import is_blank
from ssa_core.tour.pictures import Matrix
from ssa_core.tour.steps import STEPS, Step, step_of
from widgets import examples, loaded, share
from widgets.component import component
from widgets.hop_view import hop_view
from widgets.messages import literal, plain_errors
from widgets.text_box import text_box

HERE = Path(__file__).parent
TITLES = list(STEPS)


@dataclass
class _Place:
    step: int = 1


def tour() -> None:
    share.corner(exports=False)
    state.begin_text(examples.first(shelf.DEFAULT))
    examples.follow_checkpoint(shelf.DEFAULT)
    if (asked := state.incoming("step")) is not None:
        _go_to(asked)
    number = state.own(_Place).step
    state.add_to_address(step=str(number))
    _live(number)


@st.fragment
def _live(number: int) -> None:
    text = text_box()
    data = {"titles": TITLES, "step": number, "large": state.visitor().presenting}
    component("steps", HERE)(key="steps", data=data, on_wanted_change=_on_wanted)
    with plain_errors():
        if is_blank(text):
            st.info("Type or paste a sentence above, and each step will be worked out on it.")
            return
        step = step_of(TITLES[number - 1], text, loaded.model)
        with st.container(key="lesson"):
            caption, formula = st.columns([3, 2], vertical_alignment="center")
            caption.markdown(literal(step.caption))
            formula.latex(step.formula)
        _picture(step, number)


def _picture(step: Step, number: int) -> None:
    large = state.visitor().presenting
    if isinstance(step.picture, Scene):
        parts = step.parts.split()
        options: dict[str, Any] = {
            "map": "evidence" if "evidence" in parts else "attention",
            "parts": parts,
        }
        hop_view(step.picture, f"step_{number}", "bare", large, pageKeys=False, fit=True, **options)
        return
    name = "matrix" if isinstance(step.picture, Matrix) else "toy"
    component(name, HERE)(key=name, data=plain(step.picture) | {"large": large})


def _on_wanted() -> None:
    if wanted := state.widget("steps").get("wanted"):
        _go_to(str(wanted["step"]))
        state.visitor().paused = True  # reruns the page, which writes the address


def _go_to(asked: str) -> None:
    """Anything that is not a step's number means the first."""
    numbers = [str(number) for number in range(1, len(TITLES) + 1)]
    state.own(_Place).step = int(asked) if asked in numbers else 1
