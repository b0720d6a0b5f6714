"""The texts with their predictions, the confusion matrix, and where two models disagree."""

from dataclasses import replace
from pathlib import Path

import pandas as pd
import streamlit as st

import recent_results
import state
from ssa_core import Survey
from ssa_core.attention import Attention
from ssa_core.common.formatting import count
from ssa_core.corpus.survey import disagreements_of
from ssa_core.render.confusion import build_confusion_matrix
from ssa_core.render.scene import build_scene
from ssa_core.render.web.bundling import to_jsonable
from views.dataset import text_table
from views.dataset.label_mapping import matched_labels, scoring_of
from views.dataset.table_state import persistent_widget, table_state
from widgets.component import component
from widgets.explained import explained
from widgets.hop_view import hop_view
from widgets.links import open_button
from widgets.messages import literal

ORDERS = {
    "In the file's order": None,
    "Least sure first": ("confidence", True),
    "Most sure first": ("confidence", False),
    "Most overlap first": ("overlap", False),
    "Least overlap first": ("overlap", True),
    "Highest P first": ("penalty", False),
    "Lowest P first": ("penalty", True),
}


def texts(surveys: dict[str, Survey]) -> None:
    listing, *sides = st.columns([3.2, *[1] * len(surveys)], gap="medium")
    for side, (name, survey) in zip(sides, surveys.items(), strict=True):
        with side:
            _scores(name, survey)
    answering = [name for name, survey in surveys.items() if survey.target is not None]
    name, *cell = _chosen_cell(surveys) or (answering or list(surveys))[:1]
    with listing:
        table = _filtered(surveys[name].texts, cell)
        if table.empty:
            st.info("No text matches. Clear the search or a filter.")
            return
        row = text_table.choose(table, "texts")
    _show_hops(row, surveys)


def disagreements(surveys: dict[str, Survey]) -> None:
    (first, ours), (second, theirs) = surveys.items()
    matched = matched_labels({first: ours.target, second: theirs.target})
    table = disagreements_of(ours, theirs, matched).drop(columns=["overlap", "penalty"])
    both_read = ours.texts["problem"].isna() & theirs.texts["problem"].isna()
    share = f"{len(table):,} of {count(int(both_read.sum()), 'text')}"
    st.markdown(literal(f"{first} and the second checkpoint, {second}, disagree on {share}."))
    if not table.empty:
        _show_hops(text_table.choose(table, "disagreements"), surveys)


def _show_hops(row: int, surveys: dict[str, Survey]) -> None:
    """Draw a text for each model that can read it."""
    jobs = table_state().jobs
    names = [name for name in surveys if row not in jobs[name].run.problems]
    for name in surveys.keys() - names:
        st.info(literal(f"Not read by {name}: {jobs[name].run.problems[row]}"))
    text = jobs[names[0]].run.texts[row]
    sides = [_attention(name, text, surveys[name].target) for name in names]
    hop_view(build_scene(sides), classes="bare", view="hops")
    open_button("Open in Compare" if names[1:] else "Open in Explore", text, *names)


def _attention(name: str, text: str, target: str | None) -> Attention:
    """A model's attention, with its answer for that target or else with no answer at all."""
    result = recent_results.analyze(table_state().jobs[name].run.model, text)
    if target is not None:
        return result.answers[target].attention
    return replace(
        result.attention, prediction=None, answers={}, target="", evidence=None, ablation_drops=()
    )


def _scores(name: str, survey: Survey) -> None:
    table = survey.texts
    means = (
        f"Mean overlap {table['overlap'].mean():.2f}, mean penalty {table['penalty'].mean():.2f}"
    )
    if survey.confusion is None:
        st.markdown(f"**{literal(name)}**")
        if survey.target is None and survey.answers:
            st.caption("It has no answer to this question.")
        elif survey.target is None:
            st.caption("It is no classifier, so it has no answer to score.")
        else:
            counts = table["prediction"].value_counts().head(8)
            st.text("\n".join(f"{label}: {count(n, 'text')}" for label, n in counts.items()))
    else:
        scored = count(int(table["correct"].count()), "text")
        st.markdown(f"**{literal(name)}: {survey.accuracy:.1%}** right, of {scored}")
        if (scoring := scoring_of(name, survey.target)) and _has_several_targets():
            st.caption(literal(f"By the column {scoring.column}"))
        chosen = table_state().cell or []
        matrix = build_confusion_matrix(survey.confusion.to_numpy(), list(survey.confusion.columns))
        key = f"confusion_{hash(name)}"

        def on_click() -> None:
            cell = [name, *state.widget_value(key)["clicked"]]
            table_state().cell = None if cell == chosen else cell

        data = to_jsonable(matrix) | {"chosen": chosen[1:] if chosen[:1] == [name] else None}
        component("confusion", Path(__file__).parent)(
            key=key, data=data, on_clicked_change=on_click
        )
    explained(means, f"means_{hash(name)}")


def _has_several_targets() -> bool:
    return any(len(job.run.model.targets) > 1 for job in table_state().jobs.values())


def _chosen_cell(surveys: dict[str, Survey]) -> list[str] | None:
    """The model, label and prediction that were clicked, while they still apply."""
    cell = table_state().cell
    matrix = surveys[cell[0]].confusion if cell and cell[0] in surveys else None
    return cell if cell and matrix is not None and set(cell[1:]) <= set(matrix.columns) else None


def _forget_cell() -> None:
    table_state().cell = None


def _filtered(table: pd.DataFrame, cell: list[str]) -> pd.DataFrame:
    table = table[table["problem"].isna()]
    orders = [name for name, by in ORDERS.items() if by is None or by[0] in table]
    with st.container(horizontal=True, vertical_alignment="center"):
        search = st.text_input(
            "Search",
            placeholder="Search the texts",
            label_visibility="collapsed",
            width=220,
            **persistent_widget("search", ""),
        )
        order = st.selectbox(
            "Order",
            orders,
            label_visibility="collapsed",
            width=190,
            **persistent_widget(f"order_of_{len(orders)}", orders[0]),
        )
        if cell:
            table = table[(table["label"] == cell[0]) & (table["prediction"] == cell[1])]
            label = literal(f"{cell[0]}, predicted {cell[1]} ✕")
            st.button(label, on_click=_forget_cell)
        elif (
            "correct" in table
            and table["correct"].count()
            and st.toggle("Errors only", **persistent_widget("errors", False))
        ):
            table = table[~table["correct"].fillna(True)]
    if search:
        table = table[table["text"].str.contains(search, case=False, regex=False)]
    if by := ORDERS[order]:
        table = table.sort_values(by[0], ascending=by[1], kind="stable")
    return table
