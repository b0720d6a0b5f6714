"""Copies of the runs at a few moments of training, from which it can be replayed."""

from collections.abc import Callable

from ssa_core.store.checkpoint import Checkpoint
from ssa_core.training.fit import Copies, Progress

SHARES = (1 / 16, 1 / 8, 1 / 4)  # of the epochs, besides the start and the end: hops part early
NEAR = 0.02  # of an epoch, whose reports fall between batches


class SnapshotSchedule:
    """Give `begun` and `report` to `fit`. `take` gets a run's index, the epoch and a copy."""

    def __init__(self, epochs: int, take: Callable[[int, float, Checkpoint], None]) -> None:
        self._take, self._epochs = take, epochs
        self._due: dict[int, list[float]] = {}  # by run

    def begun(self, copies: Copies) -> None:
        """The runs share their start, so only the first one's is taken."""
        starts = copies()
        due = [*(share * self._epochs - NEAR for share in SHARES), self._epochs]
        self._due = dict.fromkeys(range(len(starts)), due)
        self._take(0, 0.0, starts[0])

    def report(self, progress: Progress) -> None:
        run, epoch = progress.run, progress.point.epoch
        if self._due[run] and self._due[run][0] <= epoch:
            self._due[run] = [due for due in self._due[run] if due > epoch]
            self._take(run, _rounded(epoch), progress.copies()[run])


def _rounded(epoch: float) -> float:
    eighth = round(8 * epoch) / 8
    return eighth if abs(eighth - epoch) < NEAR else round(epoch, 2)
