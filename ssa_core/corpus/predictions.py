"""A table with a model's answers beside its own columns."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from ssa_core.common.progress import ProgressBar
from ssa_core.corpus.prediction_run import Answers, PredictionRun
from ssa_core.corpus.survey import Survey
from ssa_core.models.chunks import CHUNK_CHARACTERS, LARGE_CHUNK_CHARACTERS
from ssa_core.models.model import Model
from ssa_core.tables.table import Sheet, Table
from ssa_core.tables.with_predictions import TableWithPredictions

_DIGITS = 6  # of a probability
_ANSWER = ["prediction", "confidence"]

NamedCells = tuple[str, np.ndarray]  # its name, and a cell for each text


class _CellsByLine(Mapping[int, list[object]]):
    """Rows that are made when asked for, since a probability for each label is many cells."""

    def __init__(self, columns: Sequence[NamedCells], rows: dict[int, int]) -> None:
        self._columns, self._rows = [cells for _, cells in columns], rows

    def __getitem__(self, line: int) -> list[object]:
        row = self._rows[line]
        return [_cell(cells[row]) for cells in self._columns]

    def __contains__(self, line: object) -> bool:
        return line in self._rows

    def __iter__(self) -> Iterator[int]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)


def prediction_rows(
    model: Model,
    sheet: Sheet,
    table: Table,
    bar: ProgressBar,
    *,
    key_words: int = 0,
    probabilities: bool = False,
) -> tuple[TableWithPredictions, list[str]]:
    """Every row of the sheet with its prediction and confidence, or its problem; and the notes."""
    run = PredictionRun(model, table.texts, key_words, probabilities)
    while not run.finished:
        run.step(LARGE_CHUNK_CHARACTERS if key_words else CHUNK_CHARACTERS)
        bar.update(run.progress, "Reading the texts")
    columns: list[NamedCells] = []
    for i, (target, answers) in enumerate(run.answers.items()):
        predictions = np.array(answers.labels, dtype=object)[answers.predictions]
        found = [*zip(_ANSWER, [predictions, answers.confidences], strict=True), *_extras(answers)]
        columns += [(f"{target} {name}" if i else name, cells) for name, cells in found]
    lines = [row.line for row in table.rows]
    read = {line: row for row, line in enumerate(lines) if row not in run.problems}
    problems = dict(table.skipped) | {lines[row]: why for row, why in run.problems.items()}
    added, results = [name for name, _ in columns], _CellsByLine(columns, read)
    return TableWithPredictions(sheet, added, results, problems), run.notes.summary(table)


def survey_rows(
    sheet: Sheet, table: Table, surveys: dict[str, Survey], runs: Mapping[str, PredictionRun] = {}
) -> TableWithPredictions:
    """Every row of the sheet with the results of each model that read it, and any problem.

    A finished run under a survey's name adds its key words and probabilities.
    """
    columns: list[NamedCells] = []
    for model, survey in surveys.items():
        frame = _every_answer(survey).drop(columns="problem")
        found = [
            (str(name), cells.astype(object).where(cells.notna(), None).to_numpy())
            for name, cells in frame.items()
        ]
        for i, (target, answers) in enumerate(runs[model].answers.items() if model in runs else ()):
            found += [
                (f"{target} {name}" if i else name, cells) for name, cells in _extras(answers)
            ]
        columns += [(f"{name} ({model})", cells) for name, cells in found]
    lines = [row.line for row in table.rows]
    problems = dict(table.skipped) | {lines[row]: why for row, why in problems_of(surveys).items()}
    results = _CellsByLine(columns, {line: row for row, line in enumerate(lines)})
    return TableWithPredictions(sheet, [name for name, _ in columns], results, problems)


def problems_of(surveys: dict[str, Survey]) -> dict[int, str]:
    """By row, why it was not read. A reason that does not hold for every model names its own."""
    reasons: dict[int, dict[str, str]] = {}
    for name, survey in surveys.items():
        unread = survey.texts["problem"].dropna()
        for row, why in zip(unread.index, unread, strict=True):
            reasons.setdefault(row, {})[name] = why
    problems = {}
    for row, by_model in reasons.items():
        first = next(iter(by_model.values()))
        is_common = list(by_model.values()) == [first] * len(surveys)
        named = (f"Not read by {name}: {why}" for name, why in by_model.items())
        problems[row] = first if is_common else " ".join(named)
    return problems


def _every_answer(survey: Survey) -> pd.DataFrame:
    """The columns of the first target, then those of the others with their names in front."""
    first, *others = survey.answers.values() or [survey]
    own = [*_ANSWER, "correct"]
    more = [each.texts.filter(own).add_prefix(f"{each.target} ") for each in others]
    return pd.concat([first.texts.drop(columns=["text", "label"], errors="ignore"), *more], axis=1)


def _extras(answers: Answers) -> Iterator[NamedCells]:
    if answers.key_words is not None:
        yield "keywords", answers.key_words
    if answers.probabilities is not None:
        names = (f"probability of {label}" for label in answers.labels)
        yield from zip(names, answers.probabilities.T, strict=True)


def _cell(value: object) -> object:
    if isinstance(value, np.float32):  # of a run; a survey's figures come as Python's own floats
        return None if np.isnan(value) else round(float(value), _DIGITS)
    return value
