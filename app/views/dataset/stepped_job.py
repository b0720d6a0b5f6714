"""Work that a page does in steps, with a progress bar. A rerun goes on from where it stopped."""

import threading
import time
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

import streamlit as st

REDRAW_SECONDS = 0.2  # work that is over by then shows no bar


class Stepped(Protocol):
    @property
    def finished(self) -> bool: ...
    @property
    def progress(self) -> float: ...
    def step(self) -> None: ...


Run = TypeVar("Run", bound=Stepped)


@dataclass
class SteppedJob(Generic[Run]):
    run: Run
    cancelled: bool = False
    # A new run of the page starts before the one that it overtakes has finished its step.
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def finish(self) -> Run:
        """Do the rest of the work, and show nothing."""
        while not self.run.finished:
            self._step()
        return self.run

    def finish_with_progress(self, description: str, key: str) -> bool:
        """Do the rest of the work, unless the visitor cancels. Tell whether it is done."""
        place, bar, drawn_at = st.empty(), None, time.monotonic()
        if self.cancelled and not self.run.finished:
            with place.container(horizontal=True, vertical_alignment="center"):
                st.info(f"{description}: cancelled at {self.run.progress:.0%}.")
                st.button("Go on", f"{key}_go_on", on_click=self._set_cancelled, args=(False,))
            return False
        while not self.run.finished:
            if time.monotonic() - drawn_at > REDRAW_SECONDS:
                if bar is None:
                    row = place.container(horizontal=True, vertical_alignment="center")
                    bar = row.progress(0)
                    row.button(
                        "Cancel", f"{key}_cancel", on_click=self._set_cancelled, args=(True,)
                    )
                bar.progress(self.run.progress, description)  # a click stops it here
                drawn_at = time.monotonic()
            self._step()
        place.empty()
        return True

    def _step(self) -> None:
        with self._lock:
            if not self.run.finished:
                self.run.step()

    def _set_cancelled(self, cancelled: bool) -> None:
        self.cancelled = cancelled
