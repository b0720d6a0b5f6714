"""Explore: what does each hop read in this text?"""

import streamlit as st

import state
from previews import Subject
from ssa_core import Analysis, View
from ssa_core.results.analysis import for_target
from ssa_core.results.exports import scene
from ssa_core.text.tokens import is_blank
from views.explore.details import details
from widgets import device, example_picker, model_cache, opened_files, picker, share, slides
from widgets.hop_view import hop_view
from widgets.line_list import line_list
from widgets.messages import plain_errors
from widgets.switch import switch
from widgets.text_box import text_box


def explore() -> None:
    presenting = share.corner()
    with st.container():
        picker.settle()
        opened_files.follow_address()
    name, file = state.visitor().checkpoint, state.visitor().file_on(state.visitor().left)
    state.begin_text(example_picker.first(name))
    example_picker.follow_checkpoint(name)
    with st.container(key="controls", horizontal=True, vertical_alignment="center", gap="medium"):
        picker.picker("Checkpoint", "left", alone=True)
        if file is None:
            example_picker.example_buttons(name)
        by_line = file is None and switch("One text a line", "lines")
        opened_files.opener()
    state.add_to_address(target=picker.target_among(name), file=file is not None)
    if file:
        _opened(file)
    else:
        _live(name, by_line)
    if isinstance(shown := state.visitor().shown, Analysis | View) and not presenting:
        details(shown)
        if file is None:
            device.caption()


def _opened(file: View) -> None:
    state.visitor().shown = file
    opened_files.caption("This is your file, which cannot read a new text.")
    hop_view(scene(file), "file_view", large=state.visitor().presenting, fit=True)


@st.fragment
def _live(name: str, by_line: bool) -> None:
    """All that follows each keystroke."""
    state.visitor().shown = None
    text = text_box()
    if slides.draw_other_slide(slides.HOPS, text):
        return
    with plain_errors():
        model = model_cache.model(name)
        if is_blank(text):
            st.info("Type or paste a text above, or try an example, to see what each hop reads.")
            return
        text = line_list(model, text) if by_line else text
        result = for_target(model.analyze(text), state.visitor().target)
        state.visitor().shown = result
        if (better := result.attention.suggested_checkpoint) and st.button(
            f"Switch to {better}", type="primary"
        ):
            state.visitor().choose(better)
            st.rerun()
        large, target = state.visitor().presenting, state.visitor().target
        subject = None if by_line or better else Subject([name], target)
        hop_view(scene(result), large=large, answerable=True, subject=subject, fit=not by_line)
