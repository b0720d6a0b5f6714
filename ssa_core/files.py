"""Paths as users give them, and writing a file so that it is either whole or untouched."""

import contextlib
import os
import uuid
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from ssa_core.errors import SSAError, quoted


def as_path(value: object) -> Path:
    """A user's path, with ~ expanded."""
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


def require_another(out: Path, source: Path | None, what: str) -> None:
    """Refuse to write a result over the file that it comes from."""
    with contextlib.suppress(OSError):
        if source and out.samefile(source):
            raise SSAError(f"{quoted(out, 200)} is {what} itself. Choose another file to write.")


def write_whole(path: Path, content: bytes) -> None:
    """Write to a temporary name beside `path`, then rename."""
    with _beside(path) as temporary:
        with temporary.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)


def require_writable(path: Path) -> None:
    """Fail now, and not after the long work whose result goes to `path`."""
    with _beside(path) as temporary:
        temporary.write_bytes(b" ")
        with contextlib.suppress(FileNotFoundError):
            path.stat()  # refuses a name that is too long


@contextlib.contextmanager
def _beside(path: Path) -> Iterator[Path]:
    """A temporary name. It is removed afterwards, with any that a killed writer left."""
    prefix = f".{zlib.crc32(os.fsencode(path.name)):08x}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield path.parent / f"{prefix}-{uuid.uuid4().hex}.partial"
    except OSError as error:
        raise SSAError(
            f"Could not write {quoted(path, 200)}: {error.strerror}. Nothing was overwritten. "
            "Check the folder's permissions and free space, or choose another place."
        ) from error
    finally:
        with contextlib.suppress(OSError):
            for leftover in path.parent.glob(f"{prefix}-*.partial"):
                leftover.unlink()
