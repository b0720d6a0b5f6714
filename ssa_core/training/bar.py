"""The progress of training, as a user watches it."""

from ssa_core.progress import Bar
from ssa_core.store.card import Point
from ssa_core.wording import short


class TrainingBar(Bar):
    """A live bar, and a line for each epoch."""

    def reading(self, done: float) -> None:
        self.update(done, "The encoder reads the texts")

    def show(self, name: str, point: Point, done: float) -> None:
        line = f"{short(name, 40)}  epoch {point.epoch:4.1f}"
        line += f"  loss {point.loss:.3f}  P {point.penalty:.2f}"
        self.update(done, line)
        if point.accuracy is not None:
            self.log(f"{line}  dev accuracy {point.accuracy:.1%}  {self.time_left}".rstrip())
