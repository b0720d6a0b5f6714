"""The progress of training, on standard error."""

from types import TracebackType

from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from ssa_core.card import Point
from ssa_core.cli.output import console
from ssa_core.render.wording import short


class TrainingBar:
    """A live bar, and a line for each epoch, which is all that a log file gets."""

    def __init__(self) -> None:
        text = TextColumn("{task.description}", markup=False)
        left = TimeRemainingColumn(compact=True)
        self._bar = Progress(
            BarColumn(),
            left,
            text,
            console=console(stderr=True),
            transient=True,
            speed_estimate_period=600,
        )
        self._task = self._bar.add_task("", total=1)

    def __enter__(self) -> "TrainingBar":
        self._bar.start()
        return self

    def __exit__(self, *raised: type[BaseException] | BaseException | TracebackType | None) -> None:
        self._bar.stop()

    def show(self, name: str, point: Point, done: float) -> None:
        line = f"{short(name, 24)}  epoch {point.epoch:4.1f}"
        line += f"  loss {point.loss:.3f}  P {point.penalty:.2f}"
        self._bar.update(self._task, completed=done, description=line)
        if point.accuracy is not None:
            seconds = self._bar.tasks[0].time_remaining
            left = f"  {seconds:.0f} s left" if seconds else ""
            self._bar.console.print(f"{line}  dev accuracy {point.accuracy:.1%}{left}")
