"""A query above its nearest texts, with the words that matched. Search and the Map both show it."""

import weakref
from typing import NamedTuple

import numpy as np
import pandas as pd
import streamlit as st

from ssa_core import Survey
from ssa_core.corpus.search import Search, TokenShares
from ssa_core.corpus.survey_run import SurveyRun
from ssa_core.render.marked_text import Mark, marked_segments
from views.dataset import text_table
from views.dataset.table_state import table_state
from widgets.component import component
from widgets.messages import literal

LEGEND = "The shaded words add most to the cosine, which is 1 for identical embeddings."


class _Results(NamedTuple):
    cosines: pd.Series
    marks: dict[int, list[Mark]]  # by row
    query_marks: list[Mark]
    notes: list[str]


def starting_row(name: str, key: str) -> int:
    """The chosen row, or else the first. A click among the results of `key` does not move it."""
    current, run = table_state(), table_state().jobs[name].run
    if current.row is not None and current.chosen_in != key:
        current.search_rows[key] = current.row
    row = current.search_rows.get(key)
    readable = (row for row in range(len(run.texts)) if row not in run.problems)
    return next(readable) if row is None else row


def nearest_texts(name: str, survey: Survey, query: str | int, hop: int | None, key: str) -> None:
    current = table_state()
    results = _latest_results(current.jobs[name].run, query, hop)
    assert current.table
    if isinstance(query, str):
        title, text = "Nearest to", query
    else:
        title = f"Nearest to {current.table.unit} {current.table.rows[query].line}"
        text = current.table.texts[query]
    data = {"title": title, "segments": marked_segments(text, results.query_marks)}
    component("query-text")(key=f"query_{key}", data=data)
    if results.cosines.empty:
        st.info("The table has no other text to compare it with.")
        return
    if results.notes:
        st.warning("\n\n".join(map(literal, results.notes)))
    table = results.cosines.to_frame().join(survey.texts)
    text_table.browse(
        table, key, {name: survey}, lambda rows: [results.marks[row] for row in rows], LEGEND
    )


def _latest_results(run: SurveyRun, query: str | int, hop: int | None) -> _Results:
    """A click on a result runs the page again, and must not search again."""
    current = table_state()
    asked = weakref.ref(run), query, hop  # so that a model that is put away frees its disk
    latest: tuple[object, _Results] | None = current.tab_data.get("latest_search")
    if latest is None or latest[0] != asked:
        latest = current.tab_data["latest_search"] = asked, _results(Search(run, query, hop))
        if current.row in latest[1].marks:
            current.row = None  # so that the list opens at the nearest text
    return latest[1]


def _results(search: Search) -> _Results:
    cosines = search.nearest(text_table.PAGE_ROWS)
    rows = cosines.index.tolist()
    matches = list(search.matches(rows))
    marks = {row: _marks(match.found) for row, match in zip(rows, matches, strict=True)}
    query_marks = []
    if matches:  # the query is shaded by its shares of the mean cosine
        mean = np.mean([match.query.shares for match in matches], axis=0)
        query_marks = _marks(matches[0].query._replace(shares=mean))
    return _Results(cosines, marks, query_marks, search.notes)


def _marks(text: TokenShares) -> list[Mark]:
    spans, top = text.tokens.spans, text.shares.max()
    return [Mark(*spans[i], float(text.shares[i] / top)) for i in text.matched()]
