"""A table with a model's answers beside its own columns."""

import pandas as pd

from ssa_core.common.progress import ProgressBar
from ssa_core.corpus.survey import Survey
from ssa_core.corpus.survey_run import SurveyRun
from ssa_core.models.model import Model, backend_of
from ssa_core.tables.table import Sheet, Table
from ssa_core.tables.with_predictions import TableWithPredictions

_ANSWER = ["prediction", "confidence"]


def prediction_rows(
    model: Model, sheet: Sheet, table: Table, bar: ProgressBar
) -> TableWithPredictions:
    """A header, then every row of the sheet with its prediction and confidence, or its problem."""
    run, lines = SurveyRun(model, table.texts), [row.line for row in table.rows]
    backend_of(model).require_targets()
    while not run.finished:
        run.step()
        bar.update(run.texts_done / len(table.texts), "Reading the texts")
    added: list[str] = []
    answers: dict[int, list[object]] = {
        line: [] for row, line in enumerate(lines) if row not in run.problems
    }
    for i, (target, labels) in enumerate(model.targets.items()):
        added += [f"{target} {column}" if i else column for column in _ANSWER]
        found = run.predictions[:, i].tolist(), run.confidences[:, i].tolist()
        for line, label, confidence in zip(lines, *found, strict=True):
            if line in answers:
                answers[line] += labels[label], round(confidence, 6)
    problems = dict(table.skipped) | {lines[row]: why for row, why in run.problems.items()}
    return TableWithPredictions(sheet, added, answers, problems)


def survey_rows(sheet: Sheet, table: Table, surveys: dict[str, Survey]) -> TableWithPredictions:
    """A header, then every row of the sheet with each checkpoint's results, or its problem."""
    lines, problems = [row.line for row in table.rows], dict(table.skipped)
    added: list[str] = []
    columns = []
    for name, survey in surveys.items():
        found = _every_answer(survey)
        whys = zip(lines, found.pop("problem"), strict=True)
        problems |= {line: why for line, why in whys if isinstance(why, str)}
        added += [f"{column} ({name})" for column in found]
        columns += [found[c].astype(object).where(found[c].notna(), None).tolist() for c in found]
    by_line = zip(lines, zip(*columns, strict=True), strict=True)
    figures = {line: own for line, own in by_line if line not in problems}
    return TableWithPredictions(sheet, added, figures, problems)


def _every_answer(survey: Survey) -> pd.DataFrame:
    """The columns of the first target, then those of the others with their names in front."""
    first, *others = survey.answers.values() or [survey]
    own = [*_ANSWER, "correct"]
    more = [each.texts.filter(own).add_prefix(f"{each.target} ") for each in others]
    return pd.concat([first.texts.drop(columns=["text", "label"], errors="ignore"), *more], axis=1)
