"""Checks of users' paths, and atomic writes, which leave a file either complete or untouched."""

import contextlib
import os
import shutil
import uuid
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from ssa_core.common.errors import SSAError, quoted


def as_path(value: object) -> Path:
    """Convert a user's value to a path, with ~ expanded."""
    try:
        path = Path(value).expanduser()  # type: ignore[arg-type]
        if b"\0" in os.fsencode(path):
            raise ValueError
    except RuntimeError:
        raise SSAError(
            f"{quoted(value, 200)} begins with a home folder that is not on this machine. "
            "Write the path in full."
        ) from None
    except (TypeError, ValueError):
        raise SSAError(
            f"{quoted(value)} is not a path. Check the path, and give it as a str or a Path."
        ) from None
    return path


def require_format(suffix: str, known: Sequence[str]) -> None:
    if suffix not in known:
        raise SSAError(f"There is no format {quoted(suffix)}. End the name in {', '.join(known)}.")


def require_different_file(out: Path, source: Path | None, what: str) -> None:
    """Refuse to write a result over the file that it comes from."""
    with contextlib.suppress(OSError):
        if source and out.samefile(source):
            raise SSAError(f"{quoted(out, 200)} is {what} itself. Choose another file to write.")


def write_atomically(path: Path, content: bytes) -> None:
    """Write to a temporary name beside `path`, then rename."""
    write_all_atomically({path: content})


def write_all_atomically(contents: Mapping[Path, bytes]) -> None:
    """Write all the files or none: each gets a temporary name before any is renamed."""
    with contextlib.ExitStack() as temporaries:
        staged = {path: temporaries.enter_context(_temporary_path(path)) for path in contents}
        for path, temporary in staged.items():
            with _explain_write_errors(path), temporary.open("wb") as file:
                file.write(contents[path])
                file.flush()
                os.fsync(file.fileno())
        with contextlib.ExitStack() as undo:
            for number, (path, temporary) in enumerate(staged.items(), start=1):
                with _explain_write_errors(path):
                    if number < len(staged):  # a later rename can still fail
                        backup = temporary.with_stem(f"{temporary.stem}-old")
                        undo.callback(_prepare_rollback(path, backup))
                    temporary.replace(path)
            undo.pop_all()


def _prepare_rollback(path: Path, backup: Path) -> Callable[[], object]:
    if not path.exists():
        return partial(path.unlink, missing_ok=True)
    shutil.copy2(path, backup)
    return partial(backup.replace, path)


def require_writable(path: Path) -> None:
    """Check that `path` can be written, before the long work whose result goes there."""
    with _temporary_path(path) as temporary, _explain_write_errors(path):
        temporary.write_bytes(b" ")
        with contextlib.suppress(FileNotFoundError):
            path.stat()  # refuses a name that is too long


@contextlib.contextmanager
def _temporary_path(path: Path) -> Iterator[Path]:
    """Yield a temporary path beside `path`. Then remove it, and any that a killed writer left."""
    prefix = f".{zlib.crc32(os.fsencode(path.name)):08x}"
    try:
        with _explain_write_errors(path):
            path.parent.mkdir(parents=True, exist_ok=True)
        yield path.parent / f"{prefix}-{uuid.uuid4().hex}.partial"
    finally:
        with contextlib.suppress(OSError):
            for leftover in path.parent.glob(f"{prefix}-*.partial"):
                leftover.unlink()


@contextlib.contextmanager
def _explain_write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SSAError(
            f"Could not write {quoted(path, 200)}: {error.strerror}. Nothing was overwritten. "
            "Check the name, the folder's permissions and its free space, or choose another place."
        ) from error
