"""Queues for slow work, so that one visitor's long text or large export delays nobody's typing."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

# Work has a slowness: about how many BiLSTM checkpoints would take as long to read the same text.
REPLAY_SLOWNESS = 20  # about as many networks as read a text for Watch
MAX_QUICK_CHARACTERS = 15_000  # at a slowness of 1


class WorkQueue:
    """Work that is done one at a time, in order of arrival."""

    def __init__(self) -> None:
        self._tickets: deque[object] = deque()
        self._changed = threading.Condition()

    @contextmanager
    def turn(self, check_wanted: Callable[[], object]) -> Iterator[None]:
        """Wait for the earlier work. `check_wanted` is polled meanwhile, and raises to give up."""
        ticket, is_first = object(), False
        self._tickets.append(ticket)
        try:
            while not is_first:
                with self._changed:
                    is_first = self._changed.wait_for(lambda: self._tickets[0] is ticket, 0.1)
                check_wanted()
            yield
        finally:
            with self._changed:
                self._tickets.remove(ticket)
                self._changed.notify_all()


exports = WorkQueue()  # making a file takes far more memory than the file does
_long_texts = WorkQueue()


def is_slow(text: str, slowness: int) -> bool:
    return len(text) * slowness > MAX_QUICK_CHARACTERS


def turn_to_read(
    text: str, slowness: int, check_wanted: Callable[[], object]
) -> AbstractContextManager[None]:
    """Enter this to read a text and draw it. Only a long one has to wait."""
    return _long_texts.turn(check_wanted) if is_slow(text, slowness) else nullcontext()
