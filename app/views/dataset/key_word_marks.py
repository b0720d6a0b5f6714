"""The shading of each listed text's own key words."""

from collections.abc import Callable

from ssa_core import Survey
from ssa_core.render.marked_text import Mark


def key_word_marks(
    surveys: dict[str, Survey],
) -> tuple[Callable[[list[int]], list[list[Mark]]], str]:
    return lambda rows: [[] for _ in rows], ""
