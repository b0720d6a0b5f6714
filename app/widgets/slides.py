"""The demo's slides. In Present, Page Down and Page Up turn through them, on the text in the box.

They are drawn on whichever page is open, so that the box and the keys are never interrupted.
"""

from collections.abc import Callable
from functools import partial

import streamlit as st

import state
from picture import Picture, PictureRequest, analyze, picture_for
from ssa_core import Analysis
from ssa_core.store import registry
from ssa_core.store.twins import off_name
from ssa_core.text.tokens import is_blank
from tab_sync import preview_source
from widgets import model_cache
from widgets.deletion_chart import deletion_chart
from widgets.hop_view import picture_view
from widgets.line_list import open_line
from widgets.messages import literal
from widgets.stepper import stepper
from widgets.text_box import reading
from widgets.what_if import strongest_word, what_if
from workload import REPLAY_SLOWNESS


def _request(page: str, text: str) -> PictureRequest:
    visitor = state.visitor()
    return PictureRequest(page, text, [visitor.model], visitor.target, selection=visitor.selection)


def _source(request: PictureRequest) -> dict[str, object]:
    return preview_source(request, state.visitor().by_line)


def _show(picture: Picture, key: str, **options: str) -> None:
    picture_view(picture, f"slide_{key}", _source(picture.request), **options)


def _analyze(text: str) -> Analysis:
    return analyze(state.visitor().model, text, state.visitor().target)


def _one_model(text: str, shown: str) -> None:
    picture, model = picture_for(_request("explore", text)), state.visitor().model
    if shown == "evidence" and not hasattr(picture.result, "evidence"):
        st.info(literal(f"{model} gives no gradient, so it has no evidence to show."))
    else:
        _show(picture, shown, map=shown, view="hops")


def _flow(text: str) -> None:
    request = PictureRequest("explore", text, [state.visitor().model], state.visitor().target)
    _show(picture_for(request), "flow", view="flow")


def _pair(text: str, left: str, right: str) -> None:
    request = PictureRequest("compare", text, [left, right], state.visitor().target)
    _show(picture_for(request), str(hash((left, right))))


def _on_and_off(text: str) -> None:
    _pair(text, *registry.pair_or_default(state.visitor().model))


def _play(text: str, slider: str) -> None:
    _show(picture_for(PictureRequest("watch", text)), slider, play=slider)


def _what_if(text: str) -> None:
    """The strongest word comes struck out, since a clicker could not do that."""
    result, source = _analyze(text), _source(_request("what-if", text))
    what_if(result, strongest_word(result), takes_focus=True, source=source)


SLIDES: dict[str, Callable[[str], None]] = {
    "Where it looks": partial(_one_model, shown="attention"),
    "What counts": partial(_one_model, shown="evidence"),
    "Penalty on and off": _on_and_off,
    "Hops find roles": partial(_pair, left="aspects", right=off_name("aspects")),
    "As training goes on": partial(_play, slider="epoch"),
    "As λ rises": partial(_play, slider="penalty"),
    "Too much penalty": partial(_pair, left="sentiment", right="sentiment-strong"),
    "Do the top words matter?": lambda text: deletion_chart(_analyze(text)),
    "What if": _what_if,
    "The whole network": _flow,
}
EXPLORE, COMPARE, WATCH = 1, 3, 5  # the slide for which each page shows its own picture


def draw_other_slide(page_slide: int, text: str, title: str | None = None) -> bool:
    """Draw the current slide and return True, unless it is the page's own, which has `title`."""
    if not state.visitor().presenting:
        state.visitor().slide = None
        return False
    titles, number = list(SLIDES), state.visitor().slide or page_slide
    if number > len(titles):
        number = page_slide
    draw = SLIDES[titles[number - 1]]
    titles[page_slide - 1] = title or titles[page_slide - 1]
    stepper("slides", titles, number, _turn_to, arrows=False, compact=True)
    if number == page_slide:
        return False
    with reading(text, max(REPLAY_SLOWNESS, model_cache.slowness(state.visitor().model))):
        if is_blank(text):
            st.info("Type or paste a text above.")
        else:
            draw(open_line(text) if state.visitor().by_line else text)
    return True


def _turn_to(number: int) -> None:
    state.visitor().slide = number
