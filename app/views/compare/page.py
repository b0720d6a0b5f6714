"""Compare: what does the penalty, or any other difference, change?"""

import streamlit as st

import state
from ssa_core import Analysis, Comparison, View
from ssa_core.analysis.exports import scene
from ssa_core.render.charts import heatmaps
from ssa_core.store import shelf
from ssa_core.store.twins import off_name, on_name, twin_of
from ssa_core.text import pieces
from ssa_core.text.tokens import is_blank
from widgets import device, examples, files, loaded, picker, share, slides
from widgets.charts import numbers_chart, theme
from widgets.hop_view import hop_view
from widgets.lines import line_list
from widgets.messages import plain_errors, small_table
from widgets.switch import switch
from widgets.text_box import text_box

ON_AND_OFF = "Penalty on and off"
PAIRINGS = {
    ON_AND_OFF: (state.OPENING, off_name(state.OPENING)),
    "Hops find roles": ("aspects", off_name("aspects")),
    "Too much penalty": ("sentiment", "sentiment-strong"),
    "One hop or many": ("sentiment-single", "sentiment"),
    "KL or Frobenius": ("sentiment-kl", "sentiment"),
    "The paper's 30 hops": ("sentiment-30", off_name("sentiment-30")),
}

Pair = Comparison[Analysis | View, Analysis | View]


def compare() -> None:
    presenting = share.corner()
    with st.container():
        picker.settle(both=True)
        files.follow_address()
    visitor = state.visitor()
    left, right = visitor.checkpoint, str(visitor.right.checkpoint)
    opened = visitor.file_on(visitor.left), visitor.file_on(visitor.right)
    state.begin_text(examples.first(left))
    examples.follow_checkpoint(left)
    with st.container(key="controls", horizontal=True, vertical_alignment="center", gap="xsmall"):
        picker.picker("Left checkpoint", "left")
        picker.picker("Right checkpoint", "right")
        _pairings(None if any(opened) else (left, right))
        if not any(opened):
            examples.example_menu(left)
        # It is switched on in Explore, where there is room for the switch.
        by_line = visitor.switches.get("lines", False) and switch("One text a line", "lines")
        files.opener(beside=True)
    target = picker.target_among(left, right)
    state.add_to_address(model=False, left=left, right=right, target=target, file=any(opened))
    if any(opened):
        _with_files(opened[0] or left, opened[1] or right)
    else:
        _live(left, right, by_line)
    if isinstance(comparison := state.visitor().shown, Comparison) and not presenting:
        if not any(opened):
            _differences(comparison)
        _exact_numbers(comparison)
        if not all(opened):
            device.caption()


def _pairings(now: tuple[str, str] | None) -> None:
    """The penalty goes on and off for the left checkpoint, if it has a twin and no pairing yet."""
    on = on_name(state.visitor().checkpoint)
    own = on, off_name(on)
    fits = set(own) <= set(shelf.available()) and own not in PAIRINGS.values()
    pairings = PAIRINGS | {ON_AND_OFF: own} if fits else PAIRINGS

    def choose() -> None:
        if chosen := state.widget("pairing"):
            state.visitor().choose(*pairings[chosen])

    state.set_widget("pairing", next((name for name in pairings if pairings[name] == now), None))
    st.pills(
        "Pairings",
        list(PAIRINGS),
        key="pairing",
        on_change=choose,
        label_visibility="collapsed",
        size="small",
    )


@st.fragment
def _live(left: str, right: str, by_line: bool) -> None:
    """All that follows each keystroke."""
    state.visitor().shown = None
    text = text_box()
    names = (name for name, pair in PAIRINGS.items() if pair == (left, right))
    usual = ON_AND_OFF if right == twin_of(left) else "Side by side"
    if slides.elsewhere(slides.PAIR, text, next(names, usual)):
        return
    with plain_errors():
        models = loaded.model(left), loaded.model(right)
        if is_blank(text):
            st.info("Type or paste a text above, or try an example, to compare the two on it.")
            return
        text = line_list(models[0], text) if by_line else text
        first, second = (model.analyze(text).about(state.visitor().target) for model in models)
        _show(first.against(second), "hop_view", answerable=True, fit=not by_line)


def _with_files(*sides: View | str) -> None:
    """A file cannot read a new text, so a checkpoint beside it reads the file's."""
    state.visitor().shown = None
    file = next(side for side in sides if isinstance(side, View))
    readers = [side for side in sides if isinstance(side, str)]
    if not readers:
        files.caption("Both are from your files.")
    elif file.text == pieces.joined(file.tokens):
        files.caption(f"{readers[0]} reads the text as put together from your file's tokens.")
    else:
        files.caption(f"{readers[0]} reads the text of your file.")
    with plain_errors():
        left, right = (
            loaded.model(side).analyze(file.text) if isinstance(side, str) else side
            for side in sides
        )
        _show(left.against(right), "file_view")


def _show(comparison: Pair, key: str, answerable: bool = False, fit: bool = True) -> None:
    state.visitor().shown = comparison
    hop_view(
        scene(comparison), key, large=state.visitor().presenting, answerable=answerable, fit=fit
    )


def _differences(comparison: Pair) -> None:
    st.subheader("Settings that differ", anchor=False)
    if not comparison.differences:
        st.caption("None: the two were trained with the same settings.")
        return
    rows = [("", comparison.left.attention.name, comparison.right.attention.name)]
    rows += [(name, *values) for name, values in comparison.differences.items()]
    small_table(rows)


def _exact_numbers(comparison: Pair) -> None:
    section = st.expander("Exact numbers: the two AAᵀ", key="squares", on_change="rerun")
    if not section.open:
        return
    panes = scene(comparison).panes
    for side, (column, pane) in enumerate(zip(section.columns(2), panes, strict=True)):
        with column:
            st.text(pane.name)
            figure = heatmaps.square_heatmap(pane.squares["product"], theme())
            numbers_chart(figure, f"square_{side}", "The product of each pair of hops")
