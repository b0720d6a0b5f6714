"""Naming, adding and removing the user's own checkpoints."""

import itertools
import re
import tempfile
import threading
from pathlib import Path, PurePath

from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.files import write_atomically
from ssa_core.common.folders import home
from ssa_core.store import checkpoint, registry
from ssa_core.store.reservation import Destination, is_reserved, reserve
from ssa_core.store.twins import off_name

_MAX_NAME_LENGTH = 60
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)
_add_lock = threading.Lock()


def paths_for(name: str, pair: bool) -> list[Path]:
    """Return the path for a new checkpoint, and its twin's if `pair`. Refuses an unusable name."""
    if reason := _why_unusable(name, pair):
        raise SSAError(f"{quoted(name)} cannot be a checkpoint's name: {reason}. Choose another.")
    return [_path(name), _path(off_name(name))] if pair else [_path(name)]


def free_name(file_name: str, pair: bool = True) -> str:
    """Derive an unused checkpoint name from a file's name."""
    stem = PurePath(re.sub(r"\.(gz|bz2|xz|zip)$", "", file_name)).stem
    stem = re.sub(r"[^\w+-]+", "-", stem)[:48].strip("+-") or "mine"
    names = (f"{stem}-{i}" if i > 1 else stem for i in itertools.count(1))
    return next(n for n in names if not _why_unusable(n, pair))


def add(file_name: str, content: bytes) -> tuple[str, str]:
    """Validate and store an upload. Returns its name, and the reason if it had to be renamed."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        write_atomically(upload := Path(folder, "upload"), content)
        checkpoint.read(upload, file_name)
    with _add_lock:
        wanted = PurePath(file_name).stem
        reason = _why_unusable(wanted, pair=False)
        destination = Destination([_path(free_name(file_name, pair=False) if reason else wanted)])
        with reserve(destination.paths):
            destination.write([content])
    return destination.paths[0].stem, reason


def remove(name: str) -> None:
    if name in registry.built_in():
        raise SSAError(f"{quoted(name)} is built in. Only your own checkpoints can be removed.")
    try:
        registry.path_of(name).unlink()
    except OSError as error:
        message = f"Could not remove {quoted(name)}: {error.strerror}. Check its permissions."
        raise SSAError(message) from error


def _path(name: str) -> Path:
    return home() / f"{name}{registry.SUFFIX}"


def _why_invalid(name: str) -> str:
    if not name.strip():
        return "it is empty"
    if stray := re.search(r"[^\w .+-]", name):
        return f"it has {quoted(stray[0])}, and may have letters, digits, spaces and . + - _"
    if not re.match(r"\w", name):
        return f"it begins with {quoted(name[0])}, and not a letter or a digit"
    if name.endswith(" "):
        return "it ends in a space"
    if len(name) > _MAX_NAME_LENGTH:
        return f"it has {len(name)} characters, and the limit is {_MAX_NAME_LENGTH}"
    return "Windows keeps it for a device" if _WINDOWS_DEVICE.fullmatch(name) else ""


def _why_taken(name: str) -> str:
    for other in registry.files():
        if other.casefold() == name.casefold():
            kind = "a built-in checkpoint" if other in registry.built_in() else "a checkpoint"
            case = "" if other == name else ", and some disks do not tell capitals apart"
            return f"there is already {kind} {quoted(other)}{case}"
    if name in registry.names_in_use:
        return f"the file of models already has one called {quoted(name)}"
    if is_reserved(_path(name)):
        return f"a run that is still training will be {quoted(name)}"
    return ""


def _why_unusable(name: str, pair: bool) -> str:
    if reason := _why_invalid(name) or _why_taken(name):
        return reason
    if pair and (reason := _why_taken(off_name(name))):
        return f"its twin needs a name too, and {reason}"
    return ""
