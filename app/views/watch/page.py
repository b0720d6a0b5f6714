"""Watch: how do the hops part, as λ rises and as training goes on?"""

import streamlit as st

import state
from previews import Subject
from ssa_core.text.tokens import is_blank
from widgets import example_picker, share, slides
from widgets.messages import plain_errors
from widgets.pictures import watched
from widgets.text_box import text_box

EXAMPLES = "aspects"  # the frames have its task


def watch() -> None:
    share.corner()
    state.begin_text(example_picker.first(EXAMPLES))
    example_picker.follow_checkpoint(EXAMPLES)
    with st.container(key="controls"):
        example_picker.example_buttons(EXAMPLES)
    _live()


@st.fragment
def _live() -> None:
    """All that follows each keystroke. The sliders need no server."""
    state.visitor().shown = None
    text = text_box()
    if slides.draw_other_slide(slides.TRAINING, text):
        return
    with plain_errors():
        if is_blank(text):
            st.info("Type or paste a restaurant review above, to watch the hops part on it.")
            return
        watched(text, subject=Subject())
