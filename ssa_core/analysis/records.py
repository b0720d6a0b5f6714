"""Results as plain data."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ssa_core.analysis.result import Analysis
    from ssa_core.analysis.survey import Survey
    from ssa_core.text.tables.table import Table


def record_of(result: "Analysis") -> dict[str, Any]:
    """What JSON and NPZ files hold."""
    return {
        "checkpoint": result.checkpoint,
        "text": result.text,
        "tokens": result.tokens,
        "unknown": result.unknown,
        "label": result.label,
        "probabilities": result.probabilities,
        "overlap": result.overlap,
        "penalty": result.penalty,
        "focus": result.focus,
        "shared": result.shared,
        "notes": result.notes,
        "A": result.A,
        "M": result.M,
        "redundancy": result.redundancy,
        "evidence": result.evidence,
    }


def token_rows(results: Sequence["Analysis"]) -> Iterator[list[object]]:
    """A header, then a row for each token of each result."""
    r = max(len(result.A) for result in results)
    hops = [f"hop {hop + 1}" for hop in range(r)]
    yield [
        "position",
        "token",
        "known",
        *hops,
        "mean",
        "evidence",
        "checkpoint",
        "prediction",
        "probability",
    ]
    for result in results:
        unknown, missing = set(result.unknown), [None] * (r - len(result.A))
        about = result.checkpoint, result.label, result.probabilities[result.label]
        totals = zip(
            result.A.mean(axis=0).tolist(), result.evidence.sum(axis=0).tolist(), strict=True
        )
        for i, (token, total) in enumerate(zip(result.tokens, totals, strict=True)):
            yield [i, token, i not in unknown, *result.A[:, i].tolist(), *missing, *total, *about]


def survey_rows(table: "Table", surveys: dict[str, "Survey"]) -> Iterator[list[object]]:
    """A header, then the table's own cells with each checkpoint's results after them."""
    header, columns = list[object](table.columns), []
    for name, survey in surveys.items():
        found = survey.texts.drop(columns=["text", "label"], errors="ignore")
        header += [f"{column} ({name})" for column in found]
        columns += [found[c].astype(object).where(found[c].notna(), None).tolist() for c in found]
    yield header
    for row, *results in zip(table.rows, *columns, strict=True):
        yield [*row.cells, *results]
