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
) -> tuple[TableWithPredictions, list[str]]:
    """Every row of the sheet with its prediction and confidence, or its problem; and the notes."""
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
    return TableWithPredictions(sheet, added, answers, problems), run.notes.summary(table)


def survey_rows(sheet: Sheet, table: Table, surveys: dict[str, Survey]) -> TableWithPredictions:
    """Every row of the sheet with the results of each model that read it, and any problem."""
    lines = [row.line for row in table.rows]
    added: list[str] = []
    columns = []
    for name, survey in surveys.items():
        found = _every_answer(survey).drop(columns="problem")
        added += [f"{column} ({name})" for column in found]
        columns += [found[c].astype(object).where(found[c].notna(), None).tolist() for c in found]
    figures = dict(zip(lines, zip(*columns, strict=True), strict=True))
    problems = {lines[row]: why for row, why in problems_of(surveys).items()}
    return TableWithPredictions(sheet, added, figures, dict(table.skipped) | problems)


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
