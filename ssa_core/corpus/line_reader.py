"""Reading each line of a text as a text of its own."""

import weakref
from collections.abc import Sequence

from ssa_core.common.errors import SSAError
from ssa_core.models.model import Model
from ssa_core.render.line_rows import Line, line_of
from ssa_core.text.tokens import Tokens


class LineReader:
    """It remembers its last lines, so that a key reads only the one that it changed."""

    def __init__(self) -> None:
        self._by: tuple[weakref.ref[Model], str | None] | None = None
        self._known: dict[str, Line] = {}

    def read(self, model: Model, texts: Sequence[str], target: str | None = None) -> list[Line]:
        by = weakref.ref(model), target
        known = {t: self._known[t] for t in texts if t in self._known and by == self._by}
        new: dict[str, Tokens] = {}
        for text in (text for text in texts if text not in known):
            try:
                new[text] = model.tokenise(text)
            except SSAError as error:
                known[text] = line_of(error)
        order = list(new)
        for row, result in model.read(list(new.values())):
            known[order[row]] = line_of(result.about(target).outline)
        self._by, self._known = by, known
        return [known[text] for text in texts]
