"""Tour: how does it work, one step at a time?"""

import streamlit as st

from ssa_core import library
from ssa_core.analysis.tour import STEPS, Step, step_of
from ssa_core.render.browser import plain
from ssa_core.render.lessons import Matrix
from ssa_core.render.scene import Scene
from ssa_core.text.tokens import is_blank
from widgets import address, examples, share, shelf, text_box
from widgets.component import component
from widgets.hop_view import hop_view
from widgets.messages import literal, plain_errors

TITLES = list(STEPS)


def tour() -> None:
    presenting = share.corner()
    text_box.follow_address(examples.first(library.DEFAULT))
    examples.follow_checkpoint(library.DEFAULT)
    if (asked := address.incoming("step")) is not None:
        _go_to(asked)
    number = st.session_state.setdefault("step", 1)
    text_box.write_address(step=str(number), present=presenting)
    _live(number)


@st.fragment
def _live(number: int) -> None:
    text = text_box.text_box()
    data = {"titles": TITLES, "step": number, "large": st.session_state["present"]}
    component("steps")(key="steps", data=data, on_wanted_change=_on_wanted)
    with plain_errors():
        if is_blank(text):
            st.info("Type or paste a sentence above, and each step will be worked out on it.")
            return
        step = step_of(TITLES[number - 1], text, shelf.model)
        with st.container(key="lesson"):
            caption, formula = st.columns([3, 2], vertical_alignment="center")
            caption.markdown(literal(step.caption))
            formula.latex(step.formula)
        _picture(step, number)


def _picture(step: Step, number: int) -> None:
    if isinstance(step.picture, Scene):
        parts = step.parts.split()
        options = {"map": "evidence" if "evidence" in parts else "attention", "parts": parts}
        hop_view(step.picture, f"step_{number}", "bare", pageKeys=False, fit=True, **options)
        return
    name = "matrix" if isinstance(step.picture, Matrix) else "toy"
    component(name)(key=name, data=plain(step.picture) | {"large": st.session_state["present"]})


def _on_wanted() -> None:
    if wanted := st.session_state["steps"].get("wanted"):
        _go_to(str(wanted["step"]))
        st.session_state["paused"] = True  # reruns the page, which writes the address


def _go_to(asked: str) -> None:
    """Anything that is not a step's number means the first."""
    numbers = [str(number) for number in range(1, len(TITLES) + 1)]
    st.session_state["step"] = int(asked) if asked in numbers else 1
