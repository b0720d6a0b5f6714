"""Watch: how do the hops part, as λ rises and as training goes on?"""

from dataclasses import dataclass

import streamlit as st

import state
from picture import Picture, PictureRequest, picture_for
from ssa_core.text.tokens import is_blank
from tab_sync import preview_source
from widgets import example_picker, model_cache, picker, share, slides
from widgets.hop_view import picture_view
from widgets.text_box import reading, text_box
from workload import REPLAY_SLOWNESS

BUILT_IN_TASK = "aspects"  # the checkpoint whose task the built-in frames share
FRAMES = {False: "Built-in frames", True: "Your models"}


@dataclass
class _LastPicture:
    picture: Picture | None = None  # so that a rerun on the same text runs no network again


def watch() -> None:
    share.present_and_share()
    names = list(model_cache.own_models())
    with st.container():
        if model_cache.is_transformer(state.visitor().model):  # which a slide would open
            picker.ensure_models_exist()
        if state.visitor().user_frames and len(names) < 2:
            st.warning(
                "The server has fewer than two models of your own, so these are the built-in "
                "frames. Start it with `ssa app --models FILE.py`."
            )
            state.visitor().user_frames = False
    user_frames = state.visitor().user_frames
    examples_for = names[0] if user_frames else BUILT_IN_TASK
    example_picker.suit_text_to(examples_for)
    with st.container(key="controls", horizontal=True, vertical_alignment="center", gap="medium"):
        if len(names) >= 2:
            _frames_control()
        example_picker.example_buttons(examples_for)
    state.add_to_address(frames="own" if user_frames else None)
    _text_and_picture(user_frames)


def _frames_control() -> None:
    key = state.key_showing("frames", FRAMES[state.visitor().user_frames])

    def choose() -> None:
        state.visitor().user_frames = state.widget_value(key) == FRAMES[True]

    st.segmented_control(
        "Frames",
        list(FRAMES.values()),
        key=key,
        required=True,
        on_change=choose,
        label_visibility="collapsed",
    )


@st.fragment
def _text_and_picture(user_frames: bool) -> None:
    state.visitor().result = None
    text = text_box()
    if slides.draw_other_slide(slides.WATCH, text, FRAMES[True] if user_frames else None):
        return
    with reading(text, REPLAY_SLOWNESS):
        if is_blank(text):
            kind = "a text" if user_frames else "a restaurant review"
            st.info(f"Type or paste {kind} above, to watch the hops part on it.")
            return
        request = PictureRequest("watch", text, user_frames=user_frames)
        last = state.session_object(_LastPicture)
        if last.picture is None or last.picture.request != request:
            last.picture = picture_for(request)
        picture_view(last.picture, "replay", preview_source(request))
