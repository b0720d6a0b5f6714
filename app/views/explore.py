"""Explore: what does each hop read in this text?"""

import streamlit as st

from ssa_core import SSAError
from ssa_core.analysis.lines import analyze_lines
from ssa_core.render.scene import scene_of
from ssa_core.text.tokens import is_blank
from widgets import address, device, examples, share, shelf, text_box
from widgets.details import details
from widgets.hop_view import hop_view, line_list
from widgets.messages import plain_errors


def explore() -> None:
    presenting = share.corner("result")
    with st.container():
        shelf.follow_address({"model": "model"})
    name = st.session_state["model"]
    text_box.follow_address(examples.first(name))
    examples.follow_checkpoint(name)
    with st.container(key="controls", horizontal=True, vertical_alignment="center", gap="medium"):
        shelf.picker("Checkpoint", "model", alone=True)
        examples.example_buttons(name)
        by_line = address.switch("One text a line", "lines")
    text_box.write_address(model=name, lines=by_line, present=presenting)
    _live(name, by_line)
    if (result := st.session_state["result"]) and not presenting:
        details(result)
        device.caption()


@st.fragment
def _live(name: str, by_line: bool) -> None:
    """All that follows each keystroke."""
    st.session_state["result"] = None
    text = text_box.text_box()
    with plain_errors():
        model = shelf.model(name)
        if is_blank(text):
            st.info("Type or paste a text above, or try an example, to see what each hop reads.")
            return
        results = analyze_lines(model, text) if by_line else [model.analyze(text)]
        result = results[line_list(results) if by_line else 0]
        if isinstance(result, SSAError):
            raise result
        st.session_state["result"] = result
        if (better := result.suggestion) and st.button(f"Switch to {better}", type="primary"):
            st.session_state.update(model=better, other=None)
            st.rerun()
        hop_view(scene_of([result]), fit=not by_line)
