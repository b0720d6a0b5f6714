"""Reserving a checkpoint's name for a training run, and saving without overwriting a newer file."""

import hashlib
import itertools
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.files import write_all_atomically
from ssa_core.common.folders import cache
from ssa_core.store.twins import off_path


class PathReserved(SSAError):
    """A run, in this process or another, is going to write that file."""


@contextmanager
def reserve(paths: Sequence[Path]) -> Iterator[None]:
    """Lock these paths against other runs. The system frees them however the process ends."""
    from filelock import FileLock, Timeout

    folder = cache() / "locks"
    with ExitStack() as locks:
        for path in paths:
            key = hashlib.sha256(os.fsencode(os.path.realpath(path).casefold())).hexdigest()
            with suppress(OSError, NotImplementedError):  # `Destination` still protects the file
                try:
                    lock = FileLock(folder / key[:32], thread_local=False, blocking=False)
                    locks.enter_context(lock)
                except Timeout:
                    raise PathReserved(
                        f"A run that is still training is going to write {quoted(path.name)}. "
                        "Choose another name, or stop that run."
                    ) from None
        yield


def is_reserved(path: Path) -> bool:
    try:
        with reserve([path]):
            return False
    except PathReserved:
        return True


def checksum_of(path: Path) -> str | None:
    """Return a file's SHA-256, or None if there is no such file."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable" if os.path.lexists(path) else None


@dataclass
class Destination:
    """The paths that a training run is saved to: one file, or two for a pair."""

    paths: list[Path]
    replaceable: list[str] = field(default_factory=list)  # checksums of what may be overwritten
    written: bool = False
    note: str = ""  # why the run was saved under another name, if it was

    def conflicting_paths(self) -> list[Path]:
        return [path for path in self.paths if checksum_of(path) not in (None, *self.replaceable)]

    def write(self, contents: Sequence[bytes]) -> None:
        """Save the run. If another file has taken its name meanwhile, use the next free name."""
        if taken := self.conflicting_paths():
            self.paths = next(filter(_are_free, _numbered_paths(self.paths)))
            self.note = (
                f"{quoted(taken[0].name)} was written by something else during the run, and is "
                f"left as it is. The run is saved as {quoted(self.paths[0].name)}."
            )
        write_all_atomically(dict(zip(self.paths, contents, strict=True)))
        self.replaceable = [hashlib.sha256(content).hexdigest() for content in contents]
        self.written = True


def _numbered_paths(paths: list[Path]) -> Iterator[list[Path]]:
    for number in itertools.count(2):
        first = paths[0].with_stem(f"{paths[0].stem}-{number}")
        yield [first, off_path(first)] if len(paths) > 1 else [first]


def _are_free(paths: list[Path]) -> bool:
    return not any(os.path.lexists(path) or is_reserved(path) for path in paths)
