"""Where a model is wrong, as `ssa evaluate` prints it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len

from ssa_core.cli.output import print_table
from ssa_core.common.errors import quoted
from ssa_core.common.formatting import count, printable
from ssa_core.common.progress import console

if TYPE_CHECKING:
    from ssa_core.corpus.confusion_matrix import ConfusionMatrix

_MAX_CONFUSED_PAIRS = 10
_COLUMN_GAP = 2  # as `print_table` leaves it


def print_errors(matrix: "ConfusionMatrix") -> None:
    label, accuracy = matrix.commonest()
    console().print(
        printable(f"Always giving the commonest label, {quoted(label)}, scores {accuracy:.1%}.")
    )
    _print_scores(matrix)
    if len(matrix.labels) > 2:  # with two, the matrix says the same
        _print_pairs(matrix)
    _print_matrix(matrix)


def _print_scores(matrix: "ConfusionMatrix") -> None:
    rows = [
        (
            score.label,
            "never predicted" if score.precision is None else f"{score.precision:.1%}",
            "never true" if score.recall is None else f"{score.recall:.1%}",
            f"{score.f1:.1%}",
            f"{score.support:,}",
        )
        for score in matrix.worst_first()
    ]
    console().print()
    print_table(("Label, worst first", "Precision", "Recall", "F1", "Texts"), rows)
    if unused := len(matrix.labels) - len(rows):
        console().print(f"Neither true nor predicted of any text: {count(unused, 'other label')}.")


def _print_pairs(matrix: "ConfusionMatrix") -> None:
    if pairs := matrix.confused_pairs(_MAX_CONFUSED_PAIRS):
        console().print()
        rows = [(pair.label, pair.prediction, f"{pair.texts:,}") for pair in pairs]
        print_table(("Most confused: label", "Predicted as", "Texts"), rows)


def _print_matrix(matrix: "ConfusionMatrix") -> None:
    """Head the columns by name, or else by number. A matrix that fits neither way is left out."""
    corner, labels = "Label \\ predicted", matrix.labels
    numbers = [f"#{number}" for number in range(1, len(labels) + 1)]
    console().print()
    if _room_beside(labels, matrix) >= max(map(cell_len, [corner, *labels])):
        columns, names = labels, labels
    elif _room_beside(numbers, matrix) >= len(corner):  # a longer name folds
        columns, names = numbers, [f"{n} {label}" for n, label in zip(numbers, labels, strict=True)]
    else:
        console().print("The confusion matrix is too wide for this terminal. --json has it.")
        return
    rows = [(name, *row) for name, row in zip(names, matrix.counts, strict=True)]
    print_table((corner, *columns), rows)


def _room_beside(headings: Sequence[str], matrix: "ConfusionMatrix") -> int:
    """The width that is left for the rows' names, beside columns with these headings."""
    columns = zip(headings, matrix.counts.max(axis=0), strict=True)
    widths = [max(cell_len(heading), len(str(most))) for heading, most in columns]
    return console().width - sum(widths) - _COLUMN_GAP * len(widths)
