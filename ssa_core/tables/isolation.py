"""Parsing in a process of its own, since a library may abort or take any amount of memory."""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import TypeVar

import psutil

from ssa_core.common.errors import SSAError
from ssa_core.tables.grid import TableFile

T = TypeVar("T")
_BASE_MEMORY, _MEMORY_PER_BYTE = 400_000_000, 25  # lxml's tree takes twenty times its HTML
_BASE_SECONDS, _SECONDS_PER_BYTE = 15, 1e-5  # of processor time: ten times what is usual
_LIMIT_MESSAGES = (
    b"MemoryError",
    b"memory allocation of",
    b"Cell limit",
)  # from Python, Rust, calamine


def run_isolated(source: TableFile, kind: str, size: int, parse: Callable[[], T]) -> T:
    """Run `parse`, which must pickle, within what a file of this unpacked size may take."""
    memory = _BASE_MEMORY + _MEMORY_PER_BYTE * size
    seconds = _BASE_SECONDS + _SECONDS_PER_BYTE * size
    command = [sys.executable, "-P", "-m", __name__, str(memory), str(seconds)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    done = subprocess.run(command, input=pickle.dumps(parse), capture_output=True, env=environment)
    if done.returncode and any(sign in done.stderr for sign in _LIMIT_MESSAGES):
        raise SSAError(
            f"{source.name} takes more than the limit of {memory / 1e6:,.0f} MB or {seconds:,.0f} "
            "seconds for its size. Remove any cells far outside the table, or save it as CSV."
        )
    if done.returncode:
        raise SSAError(f"{source.name} is a damaged or locked {kind}. Copy or save it again.")
    outcome: T | SSAError = pickle.loads(done.stdout)
    if isinstance(outcome, SSAError):
        raise outcome
    return outcome


def _exit_above(memory: float, seconds: float) -> None:
    """Poll what this process takes: a resource limit would hold on Linux alone."""
    while psutil.Process().memory_info().rss < memory and time.process_time() < seconds:
        time.sleep(0.01)
    os.write(2, _LIMIT_MESSAGES[0])
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_exit_above, args=[*map(float, sys.argv[1:])], daemon=True).start()
    try:
        pickle.dump(pickle.load(sys.stdin.buffer)(), sys.stdout.buffer)
    except SSAError as error:
        pickle.dump(error, sys.stdout.buffer)
    except ImportError as error:
        pickle.dump(SSAError(f"{error}. Install SSA Explorer again."), sys.stdout.buffer)
