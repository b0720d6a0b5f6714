"""A table with a model's answers beside its own columns."""

from collections.abc import Iterator

from ssa_core.analysis.model import Model
from ssa_core.analysis.survey import Survey, Surveyor
from ssa_core.progress import Bar
from ssa_core.tables import results
from ssa_core.tables.table import Sheet, Table


def prediction_rows(model: Model, sheet: Sheet, table: Table, bar: Bar) -> results.Rows:
    """A header, then every row of the sheet with its prediction and confidence, or its problem."""
    surveyor, labels = Surveyor(model, table.texts), model.labels
    while not surveyor.finished:
        surveyor.step()
        bar.update(surveyor.read / len(table.texts), "Reading the texts")
    lines = [row.line for row in table.rows]
    found = zip(lines, surveyor.predictions.tolist(), surveyor.figures[:, 0].tolist(), strict=True)
    answers = {line: (labels[i], round(confidence, 6)) for line, i, confidence in found if i >= 0}
    problems = dict(table.skipped) | {lines[row]: why for row, why in surveyor.problems.items()}
    return results.beside(sheet, ("prediction", "confidence"), answers, problems)


def survey_rows(table: Table, surveys: dict[str, Survey]) -> Iterator[list[object]]:
    """A header, then the table's own cells with each checkpoint's results after them."""
    header, columns = list[object](table.columns), []
    for name, survey in surveys.items():
        found = survey.texts.drop(columns=["text", "label"], errors="ignore")
        header += [f"{column} ({name})" for column in found]
        columns += [found[c].astype(object).where(found[c].notna(), None).tolist() for c in found]
    yield header
    for row, *figures in zip(table.rows, *columns, strict=True):
        yield [*row.cells, *figures]
