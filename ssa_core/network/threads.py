"""Giving each batch a core of its own.

Threads that share one LSTM wait for one another at every token, and lose a fifth of their time.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import torch

Item = TypeVar("Item")
Result = TypeVar("Result")

# Only under OpenMP can torch's number of threads be changed and put back.
_HAS_OPENMP: bool = torch.backends.openmp.is_available()  # type: ignore[no-untyped-call]


def parallel_map(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """`map`, on as many threads as torch may use. Only a few results are worked out ahead."""
    threads = torch.get_num_threads()
    if not (1 < threads <= len(items) and _HAS_OPENMP):
        yield from map(work, items)
        return
    torch.set_num_threads(1)  # for the caller too, whose helpers would spin on the workers' cores
    try:
        # A thread takes up that number when it first asks for it.
        with ThreadPoolExecutor(threads, initializer=torch.get_num_threads) as pool:
            ahead: deque[Future[Result]] = deque()
            for item in items:
                ahead.append(pool.submit(work, item))
                if len(ahead) > 2 * threads:
                    yield ahead.popleft().result()
            while ahead:
                yield ahead.popleft().result()
    finally:
        torch.set_num_threads(threads)
