"""Compare: what does the penalty, or any other difference, change?"""

from dataclasses import replace
from typing import Any

import streamlit as st

import state
from picture import PictureRequest, analyze, picture_for
from ssa_core import Comparison, View
from ssa_core.models.transformer_backend import TransformerBackend
from ssa_core.models.transformer_heads import HeadsView
from ssa_core.render.charts import heatmaps
from ssa_core.results.exports import scene
from ssa_core.store import registry
from ssa_core.store.twins import off_name, twin_of
from ssa_core.text import subwords
from ssa_core.text.tokens import is_blank
from tab_sync import preview_source
from views.compare import transformer_side
from views.compare.head_by_head import head_by_head
from widgets import device, example_picker, model_cache, opened_files, picker, share, slides
from widgets.explained import explained
from widgets.hop_view import hop_view, picture_view
from widgets.line_list import line_list, open_line
from widgets.messages import show_errors, small_table
from widgets.plotly_charts import numbers_chart, theme
from widgets.switch import switch
from widgets.text_box import reading, text_box

ON_AND_OFF = "Penalty on and off"
PAIRINGS = {
    ON_AND_OFF: (registry.APP_DEFAULT, off_name(registry.APP_DEFAULT)),
    "Hops find roles": ("aspects", off_name("aspects")),
    "Too much penalty": ("sentiment", "sentiment-strong"),
    "One hop or many": ("sentiment-single", "sentiment"),
    "KL or Frobenius": ("sentiment-kl", "sentiment"),
    "The paper's 30 hops": ("sentiment-30", off_name("sentiment-30")),
}

Pair = Comparison[View, View]


def compare() -> None:
    presenting = share.present_and_share()
    with st.container():
        picker.ensure_models_exist(both=True)
        opened_files.report_problems()
        transformer_side.ensure_transformers_exist()
        target = picker.target_among(state.visitor().model, str(state.visitor().right.model))
    visitor = state.visitor()
    left, right = visitor.model, str(visitor.right.model)
    opened = visitor.file_on(visitor.left), visitor.file_on(visitor.right)
    are_models = not any([*opened, visitor.left.heads, visitor.right.heads])
    example_picker.suit_text_to(left)
    with st.container(key="controls", horizontal=True, vertical_alignment="center", gap="xsmall"):
        _pairings((left, right) if are_models else None)
        picker.picker("Left checkpoint", "left")
        picker.picker("Right checkpoint", "right")
        if not any(opened):
            example_picker.example_menu(left)
        # It is switched on in Explore, where there is room for the switch.
        by_line = visitor.by_line and switch("One text a line", "by_line")
        opened_files.open_file_button(beside=True)
    state.add_to_address(model=None, left=left, right=right, target=target, file=any(opened))
    if any(opened):
        _with_files(*opened)
    else:
        _text_and_picture((left, right) if are_models else None, by_line)
    if isinstance(comparison := state.visitor().result, Comparison) and not presenting:
        if are_models:
            _differences(comparison)
        _head_by_head(comparison, opened)
        _exact_numbers(comparison)
        if not all(opened) and model_cache.own_models().keys().isdisjoint([left, right]):
            device.caption()


def _pairings(current: tuple[str, str] | None) -> None:
    """The penalty goes on and off for the left checkpoint, if it has a twin and no pairing yet."""
    own = registry.pair_or_default(state.visitor().model)
    pairings = PAIRINGS if own in PAIRINGS.values() else PAIRINGS | {ON_AND_OFF: own}

    def choose() -> None:
        state.visitor().choose_models(*pairings[state.widget_value("pairing")])

    label = next((name for name in pairings if pairings[name] == current), "Pairings")
    st.menu_button(label, list(PAIRINGS), key="pairing", on_click=choose)


@st.fragment
def _text_and_picture(pair: tuple[str, str] | None, by_line: bool) -> None:
    """`pair` is None if a side is a transformer."""
    state.visitor().result = None
    text = text_box()
    names = (name for name, each in PAIRINGS.items() if each == pair)
    usual = ON_AND_OFF if pair and pair[1] == twin_of(pair[0]) else "Side by side"
    if slides.draw_other_slide(slides.COMPARE, text, next(names, usual)):
        return
    with reading(text, model_cache.slowness(*map(_reader_of, state.SIDES))):
        models = [model_cache.model(name) for name in _model_names()]
        if is_blank(text):
            st.info("Type or paste a text above, or try an example, to compare the two on it.")
            return
        target = state.visitor().target
        if pair:
            request = PictureRequest("compare", text, list(pair), target)
            source = preview_source(request, by_line)
            if by_line:
                request = replace(request, text=line_list(models[0], text, source))
            picture_view(picture_for(request), "hop_view", source, answerable=True, fit=not by_line)
        else:
            if by_line:
                text = line_list(models[0], text) if models else open_line(text)
            left, right = (_result_of(which, text, target) for which in state.SIDES)
            _show(left.against(right), "hop_view", answerable=True, fit=not by_line)


def _model_names() -> list[str]:
    sides = map(state.visitor().side, state.SIDES)
    return [str(side.model) for side in sides if not side.heads]


def _reader_of(which: str) -> str:
    side = state.visitor().side(which)
    return side.heads.name if side.heads else str(side.model)


def _result_of(which: str, text: str, target: str | None = None) -> View:
    if (side := state.visitor().side(which)).heads:
        return transformer_side.heads_view(side.heads, text)
    return analyze(str(side.model), text, target)


def _with_files(*opened: View | None) -> None:
    """A file cannot read a new text, so a model beside it reads the file's."""
    state.visitor().result = None
    file, sides = next(filter(None, opened)), list(zip(state.SIDES, opened, strict=True))
    readers = [_reader_of(which) for which, own in sides if not own]
    if not readers:
        opened_files.caption("Both are from your files.")
    elif file.text == subwords.detokenise(file.tokens):
        opened_files.caption(
            f"{readers[0]} reads the text as put together from your file's tokens."
        )
    else:
        opened_files.caption(f"{readers[0]} reads the text of your file.")
    with show_errors():
        left, right = (own or _result_of(which, file.text) for which, own in sides)
        _show(left.against(right), "file_view", fit=True)


def _show(comparison: Pair, key: str, **options: Any) -> None:
    state.visitor().result = comparison
    sides = comparison.left, comparison.right
    for which, own, other in zip(state.SIDES, sides, reversed(sides), strict=True):
        if isinstance(own, HeadsView):
            transformer_side.layer_slider(which, own, other)
    hop_view(scene(comparison), key, large=state.visitor().presenting, **options)


def _differences(comparison: Pair) -> None:
    if not (comparison.left.attention.settings and comparison.right.attention.settings):
        return  # a wrapped model has none
    st.subheader("Settings that differ", anchor=False)
    if not comparison.differences:
        st.caption("None: the two were trained with the same settings.")
        return
    rows = [("", comparison.left.attention.name, comparison.right.attention.name)]
    rows += [(name, *values) for name, values in comparison.differences.items()]
    small_table(rows)
    explained("In training, λ weighs the penalty, whose term is the paper's P or else KL.", "terms")


def _head_by_head(comparison: Pair, opened: tuple[View | None, View | None]) -> None:
    """Offered where each side is a transformer, or a file with all of one's heads."""
    sides = list(zip(state.SIDES, opened, strict=True))
    results = comparison.left, comparison.right
    if not all(own.attention.patterns or isinstance(own, HeadsView) for own in results):
        return
    section = st.expander("Head by head: where do the two differ?", key="heads", on_change="rerun")
    if section.open:
        text = comparison.left.text
        with section, reading(text, 2 * TransformerBackend.slowness):
            left, right = (file or analyze(_reader_of(which), text, None) for which, file in sides)
            head_by_head(left.against(right))


def _exact_numbers(comparison: Pair) -> None:
    section = st.expander("Exact numbers: the two AAᵀ", key="squares", on_change="rerun")
    if not section.open:
        return
    panes = scene(comparison).panes
    for side, (column, pane) in enumerate(zip(section.columns(2), panes, strict=True)):
        with column:
            st.text(pane.name)
            figure = heatmaps.gram_heatmap(pane.gram["product"], theme(), pane.row)
            numbers_chart(figure, f"square_{side}", f"The product of each pair of {pane.row}s")
