"""The demo's slides. In Present, Page Down and Page Up turn through them, on the text in the box.

They are drawn on whichever page is open, so that the box and the keys are never interrupted.
"""

from collections.abc import Callable
from functools import partial

import streamlit as st

import state
from ssa_core import Analysis
from ssa_core.results.analysis import for_target
from ssa_core.results.exports import scene
from ssa_core.store import registry
from ssa_core.store.twins import off_name
from ssa_core.text.tokens import is_blank
from widgets import model_cache, pictures
from widgets.hop_view import hop_view
from widgets.line_list import open_line
from widgets.messages import plain_errors
from widgets.stepper import steps


def _read(text: str, name: str | None = None) -> Analysis:
    visitor = state.visitor()
    return for_target(model_cache.model(name or visitor.checkpoint).analyze(text), visitor.target)


def _alone(text: str, shown: str) -> None:
    hop_view(scene(_read(text)), f"slide_{shown}", large=True, map=shown, fit=True)


def _pair(text: str, left: str, right: str) -> None:
    comparison = _read(text, left).against(_read(text, right))
    hop_view(scene(comparison), f"slide_{hash((left, right))}", large=True, fit=True)


def _on_and_off(text: str) -> None:
    _pair(text, *registry.pair_with(state.visitor().checkpoint))


def _what_if(text: str) -> None:
    """The strongest word comes struck out, since a clicker could not do that."""
    result = _read(text)
    strongest = int(result.evidence.sum(axis=0).argmax())
    pictures.what_if(result, [strongest] if len(result.tokens) > 1 else [])


SLIDES: dict[str, Callable[[str], None]] = {
    "Where it looks": partial(_alone, shown="attention"),
    "What counts": partial(_alone, shown="evidence"),
    "Penalty on and off": _on_and_off,
    "Hops find roles": partial(_pair, left="aspects", right=off_name("aspects")),
    "As training goes on": partial(pictures.watched, key="slide_epoch", play="epoch"),
    "As λ rises": partial(pictures.watched, key="slide_penalty", play="penalty"),
    "Too much penalty": partial(_pair, left="sentiment", right="sentiment-strong"),
    "Do the top words matter?": lambda text: pictures.deletion(_read(text)),
    "What if": _what_if,
}
HOPS, PAIR, TRAINING = 1, 3, 5  # those for which Explore, Compare and Watch show their own picture


def draw_other_slide(own: int, text: str, title: str | None = None) -> bool:
    """Whether a slide other than the page's `own` has been drawn. That one may have a `title`."""
    if not state.visitor().presenting:
        state.visitor().slide = None
        return False
    titles, number = list(SLIDES), state.visitor().slide or own
    number = number if number <= len(titles) else own
    shown = [title or each if i == own else each for i, each in enumerate(titles, start=1)]
    steps("slides", shown, number, _turn_to, arrows=False, compact=True)
    if number == own:
        return False
    with plain_errors():
        if is_blank(text):
            st.info("Type or paste a text above.")
        else:
            by_line = state.visitor().switches.get("lines")
            SLIDES[titles[number - 1]](open_line(text) if by_line else text)
    return True


def _turn_to(number: int) -> None:
    state.visitor().slide = number
