"""Reading each line of a text as a text of its own."""

from ssa_core.analysis.model import Model
from ssa_core.attention import Attention
from ssa_core.errors import SSAError
from ssa_core.text.lines import lines_in
from ssa_core.text.tokens import Tokens


def analyze_lines(model: Model, text: str, target: str | None = None) -> list[Attention | SSAError]:
    """Each line's outline, or why it could not be read. Whole results would keep every H."""
    results: dict[int, Attention | SSAError] = {}
    readable: dict[int, Tokens] = {}
    for index, line in enumerate(lines_in(text)):
        try:
            readable[index] = model.tokenise(line)
        except SSAError as error:
            results[index] = error
    indices = list(readable)
    for row, result in model.read(list(readable.values())):
        results[indices[row]] = result.about(target).outline
    return [results[index] for index in sorted(results)]
