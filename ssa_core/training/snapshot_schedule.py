"""When to take the snapshots from which a training run is replayed."""

from collections.abc import Callable

from ssa_core.store.checkpoint import Checkpoint
from ssa_core.training.fit import CopyCheckpoints, Progress

# Shares of the epochs, besides the start and the end. They are early, as the hops separate early.
_SNAPSHOT_SHARES = (1 / 16, 1 / 8, 1 / 4)
_EPOCH_TOLERANCE = 0.02  # reports fall between batches, and so not exactly on those shares


class SnapshotSchedule:
    """Pass `on_start` and `report` to `fit`. `take` gets a run's index, the epoch and a copy."""

    def __init__(self, epochs: int, take: Callable[[int, float, Checkpoint], None]) -> None:
        self._take, self._epochs = take, epochs
        self._due: dict[int, list[float]] = {}  # by run

    def on_start(self, copy_checkpoints: CopyCheckpoints) -> None:
        """Take one snapshot for all the runs, which share their initial weights."""
        initial = copy_checkpoints()
        early = [share * self._epochs - _EPOCH_TOLERANCE for share in _SNAPSHOT_SHARES]
        self._due = {run: [*early, self._epochs] for run in range(len(initial))}
        self._take(0, 0.0, initial[0])

    def report(self, progress: Progress) -> None:
        run, epoch = progress.run, progress.point.epoch
        if self._due[run] and self._due[run][0] <= epoch:
            self._due[run] = [due for due in self._due[run] if due > epoch]
            self._take(run, _round_epoch(epoch), progress.copy_checkpoints()[run])


def _round_epoch(epoch: float) -> float:
    eighth = round(8 * epoch) / 8
    return eighth if abs(eighth - epoch) < _EPOCH_TOLERANCE else round(epoch, 2)
