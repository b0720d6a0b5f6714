"""CPU threads: a core for each batch, without changing the host program's thread count.

Threads that share one LSTM wait for one another at every token, and lose a fifth of their time.
"""

import ctypes
import multiprocessing
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

import torch

Item = TypeVar("Item")
Result = TypeVar("Result")

# torch.set_num_threads also sets the count that every new thread of the process starts with. The
# setters of OpenMP and MKL, which torch's library is linked with, affect the calling thread alone.
_torch_library = ctypes.CDLL(torch._C.__file__)
_set_openmp_threads = getattr(_torch_library, "omp_set_num_threads", None)
_set_mkl_threads = getattr(_torch_library, "MKL_Set_Num_Threads_Local", lambda count: 0)


@contextmanager
def using_threads(count: int) -> Iterator[None]:
    """Run the calling thread's kernels on so many threads, where this build of torch allows it."""
    if _set_openmp_threads is None:
        yield
        return
    openmp_threads, mkl_threads = torch.get_num_threads(), _set_mkl_threads(count)
    _set_openmp_threads(count)
    try:
        yield
    finally:
        _set_openmp_threads(openmp_threads)
        _set_mkl_threads(mkl_threads)


single_threaded = partial(using_threads, 1)


def parallel_map(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """`map`, on as many threads as torch may use. Only a few results are computed ahead."""
    threads = torch.get_num_threads()
    if _set_openmp_threads is None or not 1 < threads <= len(items):
        yield from map(work, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(single_threaded()(work), item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _after_fork() -> None:
    """OpenMP's threads do not survive a fork, so a parallel kernel would hang."""
    torch.set_num_threads(1)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
    if multiprocessing.parent_process() and multiprocessing.get_start_method() == "fork":
        _after_fork()  # this module is being imported in a worker that is already forked
