"""The table with its results beside it, as a file."""

from weakref import WeakKeyDictionary

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import memory_quota
from ssa_core import Survey
from ssa_core.corpus.prediction_run import PredictionRun
from ssa_core.corpus.predictions import survey_rows
from ssa_core.corpus.survey_run import SurveyRun
from ssa_core.models.model import backend_of
from ssa_core.tables import with_predictions
from views.dataset.stepped_job import SteppedJob
from views.dataset.table_state import persistent_widget, table_state
from widgets.messages import literal, show_errors
from widgets.table_input import ChosenTable

KEY_WORDS = 3  # of each text
QUICK_CHARACTERS = 5_000_000  # a checkpoint reads so many while a download starts, with no bar
WIDTH = 260
CSV_NOTE = (
    "CSV puts a ' before a cell that a spreadsheet would run as a formula, such as @user or =1+1."
)

Job = SteppedJob[PredictionRun]


def downloads(corner: DeltaGenerator, chosen: ChosenTable, surveys: dict[str, Survey]) -> None:
    """Put the menu in `corner`. Long work for it shows its progress on the page itself."""
    runs = {name: table_state().jobs[name].run for name in surveys if surveys[name].answers}
    menu = corner.popover("Download results", type="tertiary").container(width=WIDTH)
    menu.caption("Every row of your table, in its order, with the results beside it.")
    with st.container(), show_errors():
        with menu:
            jobs, place = _jobs_for_extras(runs), st.empty()
        is_ready = all(job.run.finished for job in jobs.values())
        if not (is_ready or _is_quick([runs[name] for name in jobs])):
            place.caption("The files are ready once the texts have been read again.")
            for side, job in enumerate(jobs.values()):
                if not job.finish_with_progress("Preparing the download", f"extras_{side}"):
                    return
        with place.container():
            _buttons(chosen, surveys, jobs)


def _is_quick(runs: list[SurveyRun]) -> bool:
    work = sum(sum(map(len, run.texts)) * backend_of(run.model).slowness for run in runs)
    return work <= QUICK_CHARACTERS


def _jobs_for_extras(runs: dict[str, SurveyRun]) -> dict[str, Job]:
    """Offer what a survey does not keep, and give a job for each model that has any of it to do."""
    with_evidence = [name for name in runs if table_state().jobs[name].has_key_words]
    is_quick = _is_quick([runs[name] for name in with_evidence])
    wants_words = bool(with_evidence) and st.checkbox(
        f"Up to {KEY_WORDS} key words of each text",
        **persistent_widget(f"key_words_{is_quick}", is_quick),
    )
    wants_probabilities = bool(runs) and st.checkbox(
        "Every label's probability", **persistent_widget("probabilities", False)
    )
    wanted = {
        name: (KEY_WORDS if wants_words and name in with_evidence else 0, wants_probabilities)
        for name in runs
    }
    wanted = {name: extras for name, extras in wanted.items() if any(extras)}
    memory_quota.reserve("download", sum(_size(runs[name], *wanted[name]) for name in wanted))
    kept: WeakKeyDictionary[SurveyRun, tuple[object, Job]]
    kept = table_state().tab_data.setdefault("download_jobs", WeakKeyDictionary())
    for name, run in runs.items():
        if (extras := wanted.get(name)) is None:
            kept.pop(run, None)
        elif run not in kept or kept[run][0] != extras:
            kept[run] = extras, SteppedJob(PredictionRun(run.model, run.texts, *extras))
    return {name: kept[runs[name]][1] for name in wanted}


def _size(run: SurveyRun, key_words: int, probabilities: bool) -> int:
    """Roughly the bytes that those take."""
    targets = run.model.targets.values()
    by_text = sum(30 * key_words + (4 * len(labels) if probabilities else 0) for labels in targets)
    return len(run.texts) * by_text


def _buttons(chosen: ChosenTable, surveys: dict[str, Survey], jobs: dict[str, Job]) -> None:
    def content(suffix: str) -> bytes:
        runs = {name: job.finish() for name, job in jobs.items()}
        return survey_rows(*chosen, surveys, runs).as_file(suffix).content

    fits = with_predictions.fits_xlsx(chosen.sheet)
    st.download_button("CSV", lambda: content(".csv"), "results.csv", on_click="ignore")
    st.caption(literal(f"{CSV_NOTE} The formats below keep every text exactly."))
    st.download_button(
        "xlsx",
        lambda: content(".xlsx"),
        "results.xlsx",
        on_click="ignore",
        disabled=not fits,
        help=None if fits else "A text is longer than a cell of xlsx can hold. Choose another.",
    )
    st.download_button(
        "JSON Lines",
        lambda: content(".jsonl"),
        "results.jsonl",
        on_click="ignore",
        help="JSON has no NaN or infinity: the first becomes null, and the second a text.",
    )
