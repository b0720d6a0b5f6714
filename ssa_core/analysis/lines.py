"""Reading each line of a text as a text of its own."""

from ssa_core.analysis.model import Model
from ssa_core.analysis.result import Analysis
from ssa_core.errors import SSAError
from ssa_core.text.lines import lines_in
from ssa_core.text.tokens import Tokens


def analyze_lines(model: Model, text: str) -> list[Analysis | SSAError]:
    """A result for each line, or the reason why that line could not be read."""
    results: dict[int, Analysis | SSAError] = {}
    readable: dict[int, Tokens] = {}
    for index, line in enumerate(lines_in(text)):
        try:
            readable[index] = model.tokenise(line)
        except SSAError as error:
            results[index] = error
    indices = list(readable)
    results |= {indices[row]: result for row, result in model.read(list(readable.values()))}
    return [results[index] for index in sorted(results)]
