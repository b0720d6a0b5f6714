"""A progress bar for a terminal or a notebook. It never writes to a program's standard output."""

import time
from collections.abc import Iterator, Sequence
from html import escape
from importlib import import_module
from typing import Any, Self, TypeVar

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from ssa_core.common.arguments import require_type
from ssa_core.common.formatting import printable

T = TypeVar("T")
_REDRAW_SECONDS = 0.25  # in a notebook; work that is over by then shows no bar at all


def console(stderr: bool = False) -> Console:
    """Make a console that does not interpret markup in a user's text."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


class ProgressBar:
    """A progress bar that is shown inside a `with` block, and cleared at its end."""

    def __init__(self, shown: bool = True) -> None:
        require_type(shown, bool, "progress", "Give True or False.")
        self._console = console(stderr=True)
        self._console.quiet = not shown
        self._in_notebook = shown and self._console.is_jupyter
        self._bar = Progress(
            BarColumn(),
            TimeRemainingColumn(compact=True),
            TextColumn("{task.description}", markup=False),
            console=self._console,
            transient=True,
            speed_estimate_period=600,
            redirect_stdout=False,
        )
        self._task = self._bar.add_task("", total=1)
        self._drawn_at = time.monotonic()
        self._display: Any = None

    def __enter__(self) -> Self:
        if self._console.is_terminal and not self._in_notebook:  # there rich needs ipywidgets
            self._bar.start()
        return self

    def __exit__(self, *exc_info: object) -> None:
        if self._bar.live.is_started:
            self._bar.stop()
        if self._display:
            self._display.update({"text/plain": "", "text/html": ""}, raw=True)

    @property
    def time_left(self) -> str:
        seconds = self._bar.tasks[0].time_remaining
        return f"{seconds:.0f} s left" if seconds else ""

    def update(self, done: float, description: str) -> None:
        """Set the fraction that is done, from 0 to 1, and the description beside the bar."""
        if done < self._bar.tasks[0].completed:  # a new stage, with a pace of its own
            self._bar.reset(self._task)
        self._bar.update(self._task, completed=done, description=printable(description))
        if self._in_notebook and time.monotonic() - self._drawn_at > _REDRAW_SECONDS:
            self._draw_in_notebook(done, f"{description}  {self.time_left}")

    def track(self, items: Sequence[T], description: str) -> Iterator[T]:
        for index, item in enumerate(items):
            self.update(index / len(items), description)
            yield item

    def say(self, line: str) -> None:
        """Print a line that remains after the bar is cleared."""
        self._console.print(printable(line), soft_wrap=not self._in_notebook)

    def log(self, line: str) -> None:
        """Print a line of the run's log, except in a notebook. A log file gets these and no bar."""
        if not self._in_notebook:
            self.say(line)

    def _draw_in_notebook(self, done: float, description: str) -> None:
        ipython = import_module("IPython.display")  # a notebook has it, and nothing else needs it
        label = f'<span class="tex2jax_ignore mathjax_ignore">{escape(description)}</span>'
        data = {"text/html": f'<progress value="{done:.3f}"></progress> {label}'}
        data["text/plain"] = f"{done:.0%}  {description}"
        if self._display:
            self._display.update(data, raw=True)
        else:
            self._display = ipython.DisplayHandle()
            self._display.display(data, raw=True)
        self._drawn_at = time.monotonic()
