"""The progress bar of a training run."""

from ssa_core.common.formatting import truncate
from ssa_core.common.progress import ProgressBar
from ssa_core.store.card import HistoryPoint


class TrainingProgressBar(ProgressBar):
    """A live bar, and a line for each epoch."""

    def show_encoding(self, fraction_done: float) -> None:
        self.update(fraction_done, "The encoder reads the texts")

    def show(self, name: str, point: HistoryPoint, fraction_done: float) -> None:
        line = f"{truncate(name, 40)}  epoch {point.epoch:4.1f}"
        line += f"  loss {point.loss:.3f}  P {point.penalty:.2f}"
        self.update(fraction_done, line)
        if point.accuracy is not None:
            line += f"  dev accuracy {point.accuracy:.1%}"
            if point.macro_recall is not None:
                line += f"  mean recall {point.macro_recall:.1%}"
            self.log(f"{line}  {self.time_left}".rstrip())
