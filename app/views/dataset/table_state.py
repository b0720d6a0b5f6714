"""What a visitor has chosen on the Dataset page, and the surveys that are under way."""

import itertools
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import memory_quota
import state
from ssa_core import Survey
from ssa_core.corpus.key_words import has_key_words
from ssa_core.corpus.survey_run import SurveyRun
from ssa_core.tables.table import Table
from views.dataset.stepped_job import SteppedJob
from widgets.table_input import ChosenTable

LabelMapping = dict[str, str | None]  # the model's label for each of the table's
_serials = itertools.count()


class Scoring(NamedTuple):
    """Where the true labels of one target come from."""

    column: str
    mapping: LabelMapping


@dataclass
class SurveyJob(SteppedJob[SurveyRun]):
    """One model reading the table, and what has been worked out from that."""

    scorings: dict[str, Scoring] | None = None  # by target
    survey: Survey | None = None
    training_table_notes: dict[str, str] | None = None  # by target, once they are worked out

    @cached_property
    def has_key_words(self) -> bool:
        """Finding this out runs a wrapped model, so it is done once for a table."""
        return has_key_words(self.run.model, self.run.texts)


@dataclass
class TableState:
    """The choices made about one table. They are forgotten when the table changes."""

    table: Table | None = None
    serial: int = field(default_factory=lambda: next(_serials))
    jobs: dict[str, SurveyJob] = field(default_factory=dict)  # by model
    question: str | None = None  # the title of the one that was last chosen
    row: int | None = None  # whose hops or neighbours are shown
    chosen_in: str = ""  # the key of the list in which that row was clicked, if any
    # By list: a hash of its rows, and the place among them at which its open page starts.
    first_rows: dict[str, tuple[int, int]] = field(default_factory=dict)
    search_rows: dict[str, int] = field(default_factory=dict)  # by list: the row searched from
    clicked_map: str = ""  # the model whose map was last clicked
    clicked_word: tuple[str, str] | None = None  # on the Words tab: a label, and one of its words
    widget_values: dict[str, Any] = field(default_factory=dict)  # see `persistent_widget`
    tab_data: dict[str, Any] = field(default_factory=dict)  # jobs and results of a tab's own types

    def choose(self, row: int, in_list: str = "") -> None:
        self.row, self.chosen_in = row, in_list


@dataclass
class PageState:
    pasted: tuple[str, ChosenTable | None] = ("", None)
    table_state: TableState = field(default_factory=TableState)


def table_state() -> TableState:
    return state.session_object(PageState).table_state


def set_table(table: Table | None) -> None:
    if table_state().table is not table:
        state.session_object(PageState).table_state = TableState(table)
        for kept in ("surveys", "words", "download"):
            memory_quota.reserve(kept, 0)
        memory_quota.reserve_disk(0)


def persistent_widget(name: str, default: object) -> dict[str, Any]:
    """The arguments for a widget whose value lasts as long as the table, on other pages too."""
    serial, values = table_state().serial, table_state().widget_values
    key = state.key_showing(f"dataset_{serial}_{name}", values.get(name, default))
    return {"key": key, "on_change": lambda: values.update({name: state.widget_value(key)})}
