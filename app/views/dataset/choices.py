"""What a visitor has chosen on the Dataset page, and the reading that is under way."""

from dataclasses import dataclass, field

import state
from ssa_core import Survey
from ssa_core.analysis.survey import Surveyor
from ssa_core.tables.table import Table


@dataclass
class Job:
    """Kept between runs, so that a rerun goes on from where the last one stopped."""

    table: Table
    surveyor: Surveyor
    mappings: dict[str, dict[str, str | None]] | None = None  # by target
    survey: Survey | None = None


@dataclass
class Choices:
    pasted: str = ""
    pasted_table: Table | None = None
    jobs: dict[str, Job] = field(default_factory=dict)  # by checkpoint
    cancelled: bool = False
    cell: list[str] | None = None  # of a confusion matrix: the checkpoint, label and prediction
    row: int | None = None  # whose neighbours the Map shows


def choices() -> Choices:
    return state.own(Choices)
