"""The progress of training, as a user watches it."""

from ssa_core.common.formatting import truncate
from ssa_core.common.progress import ProgressBar
from ssa_core.store.card import HistoryPoint


class TrainingBar(ProgressBar):
    """A live bar, and a line for each epoch."""

    def reading(self, done: float) -> None:
        self.update(done, "The encoder reads the texts")

    def show(self, name: str, point: HistoryPoint, done: float) -> None:
        line = f"{truncate(name, 40)}  epoch {point.epoch:4.1f}"
        line += f"  loss {point.loss:.3f}  P {point.penalty:.2f}"
        self.update(done, line)
        if point.accuracy is not None:
            self.log(f"{line}  dev accuracy {point.accuracy:.1%}  {self.time_left}".rstrip())
