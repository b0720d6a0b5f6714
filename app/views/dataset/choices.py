"""What a visitor has chosen on the Dataset page, and the reading that is under way."""

import itertools
import threading
from dataclasses import dataclass, field
from typing import Any

import memory_quota
import state
from ssa_core import Survey
from ssa_core.corpus.survey_run import SurveyRun
from ssa_core.tables.table import Table
from widgets.table_input import Chosen

Mapping = dict[str, str | None]  # the model's label for each of the table's
_serials = itertools.count()


@dataclass
class Job:
    """Kept between runs, so that a rerun goes on from where the last one stopped."""

    surveyor: SurveyRun
    mappings: dict[str, Mapping] | None = None  # by target
    survey: Survey | None = None
    # A new run starts before the one that it overtakes has finished its step.
    stepping: threading.Lock = field(default_factory=threading.Lock)


@dataclass
class Choices:
    """About one table. The next starts afresh."""

    table: Table | None = None
    serial: int = field(default_factory=lambda: next(_serials))
    jobs: dict[str, Job] = field(default_factory=dict)  # by checkpoint
    cancelled: bool = False
    cell: list[str] | None = None  # of a confusion matrix: the checkpoint, label and prediction
    row: int | None = None  # whose hops or neighbours are shown
    values: dict[str, Any] = field(default_factory=dict)  # of the widgets, by `remembered`


@dataclass
class Page:
    pasted: tuple[str, Chosen | None] = ("", None)
    choices: Choices = field(default_factory=Choices)


def choices() -> Choices:
    return state.own(Page).choices


def turn_to(table: Table | None) -> None:
    if choices().table is not table:
        state.own(Page).choices = Choices(table)
        memory_quota.hold("surveys", 0)


def remembered(name: str, first: object) -> dict[str, Any]:
    """The arguments for a widget whose value lasts as long as the table, on other pages too."""
    own, key = choices(), f"dataset_{choices().serial}_{name}"
    state.set_widget(key, own.values.get(name, first))
    return {"key": key, "on_change": lambda: own.values.update({name: state.widget(key)})}
