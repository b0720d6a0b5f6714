"""The study's charts."""

import json
from functools import cache

import streamlit as st

from ssa_core.card import from_json
from ssa_core.places import bundled
from ssa_core.render.charts import MEASURES
from ssa_core.render.study import Trial, against_hops, against_penalty
from widgets.charts import chart


@cache
def trials() -> list[Trial]:
    rows = json.loads((bundled("checkpoints") / "study.json").read_text(encoding="utf-8"))
    return list(from_json(list[Trial], rows))


def study() -> None:
    seeds = len({trial.seed for trial in trials()})
    st.caption(
        f"{len(trials())} small models, trained on the sentences of sst2 and scored on its test "
        f"split. A point is the mean of {seeds} seeds, and its bar runs from the lowest to the "
        "highest. A hop is on an edge when it peaks on the first or last token, as one does that "
        "follows a position and not the words. Max pooling is the paper's baseline, with no hops."
    )
    sections = {"More penalty": against_penalty, "More hops": against_hops}
    for title, figure_of in sections.items():
        st.subheader(title, anchor=False)
        for column, measure in zip(st.columns(3), ("accuracy", "overlap", "edge"), strict=True):
            with column:
                description = f"{MEASURES[measure][0]} with {title.lower()}"
                chart(figure_of(trials(), measure), f"{title} {measure}", description)
