"""Reading each line of a text as a text of its own."""

import re
from itertools import islice

from ssa_core import limits
from ssa_core.analysis.model import Model
from ssa_core.analysis.result import Analysis
from ssa_core.errors import SSAError
from ssa_core.text.normalise import mend
from ssa_core.text.tables.grid import Grid
from ssa_core.text.tables.table import Sheet, Table
from ssa_core.text.tokens import Tokens, is_blank, tokenise

_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")


def lines_in(text: str) -> list[str]:
    """The lines that have something to read. Refuses more than the limit."""
    found = (match[0] for match in _LINE.finditer(text) if not is_blank(match[0]))
    lines = list(islice(found, limits.LINES + 1))
    if len(lines) > limits.LINES:
        raise SSAError(
            f"There are more than the limit of {limits.LINES} lines. "
            "Remove some, or read them as a table."
        )
    return lines


def analyze_lines(model: Model, text: str) -> list[Analysis | SSAError]:
    """A result for each line, or the reason why that line could not be read."""
    results: dict[int, Analysis | SSAError] = {}
    readable: dict[int, Tokens] = {}
    for index, line in enumerate(lines_in(text)):
        try:
            readable[index] = tokenise(line, model.card.language)
        except SSAError as error:
            results[index] = error
    indices = list(readable)
    results |= {indices[row]: result for row, result in model.read(list(readable.values()))}
    return [results[index] for index in sorted(results)]


def table_of_lines(text: str) -> Table | None:
    """Pasted lines as a table with no labels, or None if there are none."""
    grid = Grid("The pasted text", "one text a line", header=["text"])
    for number, line in enumerate(lines_in(mend(text)), start=1):
        grid.add(number, [line])
    return Sheet(grid).table("text", None) if grid.rows else None
