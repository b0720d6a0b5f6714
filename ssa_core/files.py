"""Writing a file so that it is either whole or untouched."""

import contextlib
import os
import uuid
import zlib
from collections.abc import Iterator
from pathlib import Path

from ssa_core.errors import SSAError, quoted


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
