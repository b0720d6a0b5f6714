"""Naming, adding and removing the user's own checkpoints on the shelf."""

import itertools
import re
import tempfile
import threading
from pathlib import Path, PurePath

from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.files import write_atomically
from ssa_core.common.folders import home
from ssa_core.store import checkpoint, registry
from ssa_core.store.reservation import Destination, is_reserved, reserved
from ssa_core.store.twins import off_name

LONGEST_NAME = 60
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)
_adding = threading.Lock()


def paths_for(name: str, pair: bool) -> list[Path]:
    """Where a new checkpoint goes, with its twin if it has one."""
    if obstacle := _unfit(name) or _taken(name) or (pair and _twin_taken(name)):
        raise SSAError(f"{quoted(name)} cannot be a checkpoint's name: {obstacle}. Choose another.")
    return [_path(name), _path(off_name(name))] if pair else [_path(name)]


def free_name(file_name: str, pair: bool = True) -> str:
    """A name that comes from a file's, and is not taken."""
    stem = PurePath(re.sub(r"\.(gz|bz2|xz|zip)$", "", file_name)).stem
    stem = re.sub(r"[^\w+-]+", "-", stem)[:48].strip("+-") or "mine"
    names = (f"{stem}-{i}" if i > 1 else stem for i in itertools.count(1))
    return next(n for n in names if not (_unfit(n) or _taken(n) or (pair and _twin_taken(n))))


def add(file_name: str, content: bytes) -> tuple[str, str]:
    """Put an uploaded checkpoint on the shelf, if sound. Gives its name, and why that is new."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        write_atomically(trial := Path(folder, "upload"), content)
        checkpoint.read(trial, file_name)
    with _adding:
        wanted = PurePath(file_name).stem
        obstacle = _unfit(wanted) or _taken(wanted)
        destination = Destination([_path(free_name(file_name, pair=False) if obstacle else wanted)])
        with reserved(destination.paths):
            destination.write([content])
    return destination.paths[0].stem, obstacle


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


def _unfit(name: str) -> str:
    """What is wrong with a name in itself, if anything is."""
    if not name.strip():
        return "it is empty"
    if stray := re.search(r"[^\w .+-]", name):
        return f"it has {quoted(stray[0])}, and may have letters, digits, spaces and . + - _"
    if not re.match(r"\w", name):
        return f"it begins with {quoted(name[0])}, and not a letter or a digit"
    if name.endswith(" "):
        return "it ends in a space"
    if len(name) > LONGEST_NAME:
        return f"it has {len(name)} characters, and the limit is {LONGEST_NAME}"
    return "Windows keeps it for a device" if _DEVICE.fullmatch(name) else ""


def _taken(name: str) -> str:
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


def _twin_taken(name: str) -> str:
    return f"its twin needs a name too, and {why}" if (why := _taken(off_name(name))) else ""
