"""Explore: what does each hop read in this text?"""

import re
from dataclasses import replace

import streamlit as st

import routes
import state
from picture import PictureRequest, picture_for
from ssa_core import View
from ssa_core.common import phrases
from ssa_core.results.exports import interactive_scene
from ssa_core.text.tokens import is_blank
from tab_sync import preview_source
from views.explore.details import details
from widgets import device, example_picker, model_cache, opened_files, picker, share, slides
from widgets.hop_view import hop_view, picture_view
from widgets.line_list import line_list
from widgets.switch import switch
from widgets.text_box import reading, text_box

TRANSFORMER_INTRODUCTION = (
    "In a transformer every token attends to the others, once in each of its heads. Click a word "
    "to see where its attention goes."
)


def explore() -> None:
    presenting = share.present_and_share()
    with st.container():
        picker.ensure_models_exist()
        state.visitor().take_selection_from_heads()
        opened_files.report_problems()
        target = picker.target_among(state.visitor().model)
    name, file = state.visitor().model, state.visitor().file_on(state.visitor().left)
    example_picker.suit_text_to(name)
    _introduction(is_transformer=file is None and model_cache.has_heads(name))
    with st.container(key="controls", horizontal=True, vertical_alignment="center", gap="medium"):
        picker.picker("Checkpoint", "left", alone=True)
        if file is None:
            example_picker.example_buttons(name)
        by_line = file is None and switch("One text a line", "by_line")
        opened_files.open_file_button()
    state.add_to_address(target=target, file=file is not None)
    if file:
        _opened_file(file)
    else:
        _text_and_picture(name, by_line)
    if isinstance(result := state.visitor().result, View) and not presenting:
        details(result)
        if file is None and name not in model_cache.own_models():
            device.caption()


def _introduction(is_transformer: bool) -> None:
    with st.container(
        key="introduction", horizontal=True, vertical_alignment="center", gap="xsmall"
    ):
        sentence = TRANSFORMER_INTRODUCTION if is_transformer else phrases.INTRODUCTION
        emphasised = re.sub(r"(?<=its )(attention|hops|heads)", r"**\1**", sentence)
        st.markdown(emphasised, width="content")
        st.page_link(routes.page("tour"), label="Take the tour →")


def _opened_file(file: View) -> None:
    state.visitor().result = file
    opened_files.caption("This is your file, which cannot read a new text.")
    picture = interactive_scene(file, state.visitor().selection)
    hop_view(picture, "file_view", large=state.visitor().presenting, fit=True)


@st.fragment
def _text_and_picture(name: str, by_line: bool) -> None:
    state.visitor().result = None
    text = text_box()
    if slides.draw_other_slide(slides.EXPLORE, text):
        return
    with reading(text, model_cache.slowness(name)):
        model = model_cache.model(name)
        if is_blank(text):
            st.info("Type or paste a text above, or try an example, to see what each hop reads.")
            return
        target, selection = state.visitor().target, state.visitor().selection
        request = PictureRequest("explore", text, [name], target, selection=selection)
        source = preview_source(request, by_line)
        if by_line:
            request = replace(request, text=line_list(model, text, source))
        picture = picture_for(request)
        picture_view(picture, "hop_view", source, answerable=True, advises=True, fit=not by_line)
