"""What was measured on public data: the study's charts, and whether attention matters."""

import json
from functools import cache

import streamlit as st

from ssa_core.common.folders import bundled_folder
from ssa_core.common.json_decoding import from_json
from ssa_core.render.card_text import faithfulness_table
from ssa_core.render.charts.style import METRIC_FORMATS
from ssa_core.render.charts.sweep_charts import StudyRun, chart_by_hops, chart_by_penalty
from ssa_core.store import registry
from ssa_core.store.checkpoint import read_card
from ssa_core.store.twins import off_name
from widgets.explained import explained
from widgets.messages import literal, small_table
from widgets.plotly_charts import chart


@cache
def study_runs() -> list[StudyRun]:
    rows = json.loads((bundled_folder("checkpoints") / "study.json").read_text(encoding="utf-8"))
    return list(from_json(list[StudyRun], rows))


def study() -> None:
    runs = study_runs()
    seeds = len({run.seed for run in runs})
    explained(
        f"{len(runs)} small models, trained on the sentences of sst2 and scored on its test "
        f"split. A point is the mean of {seeds} seeds, and its bar runs from the lowest to the "
        "highest. A hop is on an edge when it peaks on the first or last token, as one does that "
        "follows a position and not the words. Max pooling is the paper's baseline, with no hops. "
        "The charts show accuracy and overlap as λ rises.",
        "study_terms",
    )
    sections = {"More penalty": chart_by_penalty, "More hops": chart_by_hops}
    for title, figure_of in sections.items():
        st.subheader(title, anchor=False)
        for column, measure in zip(st.columns(3), ("accuracy", "overlap", "edge"), strict=True):
            with column:
                description = f"{METRIC_FORMATS[measure][0]} with {title.lower()}"
                chart(figure_of(runs, measure), f"{title} {measure}", description)


def faithfulness() -> None:
    st.markdown(
        "Rank the words of a text, delete the top ones, and see how far the predicted label's "
        "probability falls. A ranking that matters beats the random one."
    )
    names = ("sentiment", off_name("sentiment"), "sentiment-strong")
    tests = [
        (name, test) for name in names for test in read_card(registry.path_of(name)).faithfulness
    ]
    for split in dict.fromkeys(test.split for _, test in tests):
        st.subheader(literal(split), anchor=False)
        chosen = [(name, test) for name, test in tests if test.split == split]
        rows = faithfulness_table([test for _, test in chosen])
        first = ["Checkpoint", *(name for name, _ in chosen)]
        small_table([[name, *row] for name, row in zip(first, rows, strict=True)])
    st.caption(
        "Comprehensiveness is the mean drop on deleting the top 1, 5, 10, 20 and 50%: higher is "
        "better. Sufficiency is the drop on keeping only those: lower is better. A rationale is a "
        "passage that people marked as the reason for the label. Each state of the BiLSTM has seen "
        "the whole text, so none of this proves that a word alone is the cause."
    )
