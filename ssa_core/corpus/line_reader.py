"""Reading each line of a text as a text of its own."""

import weakref
from collections.abc import Sequence

from ssa_core.common.errors import SSAError
from ssa_core.models.model import Model, backend_of
from ssa_core.render.line_rows import LineRow, build_line_row
from ssa_core.results.analysis import attention_without_evidence, for_target


class LineReader:
    """Analyses lines and caches the last results, so that a keystroke reruns only one line."""

    def __init__(self) -> None:
        self._cached_for: tuple[weakref.ref[Model], str | None] | None = None
        self._known: dict[str, LineRow] = {}

    def read(self, model: Model, texts: Sequence[str], target: str | None = None) -> list[LineRow]:
        key = weakref.ref(model), target
        known = {t: self._known[t] for t in texts if t in self._known and key == self._cached_for}
        new = [text for text in dict.fromkeys(texts) if text not in known]
        for start in range(0, len(new), at_once := backend_of(model).texts_at_once):
            some = new[start : start + at_once]
            known |= zip(some, _read(model, some, target), strict=True)
        self._cached_for, self._known = key, known
        return [known[text] for text in texts]


def _read(model: Model, texts: list[str], target: str | None) -> list[LineRow]:
    """Analyse texts in one batch. If that fails, retry each alone, to give it its own error."""
    try:
        results = model.analyze_many(texts) if len(texts) != 1 else [model.analyze(texts[0])]
    except SSAError as error:
        if len(texts) == 1:
            return [build_line_row(error)]
        return [line for text in texts for line in _read(model, [text], target)]
    return [
        build_line_row(attention_without_evidence(for_target(each, target))) for each in results
    ]
