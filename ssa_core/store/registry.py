"""Finding the built-in checkpoints and the user's own."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.files import as_path
from ssa_core.common.folders import bundled_folder, home
from ssa_core.store.twins import off_name, on_name

SUFFIX = ".safetensors"
DEFAULT = "sentiment"
APP_DEFAULT = "everyday"  # the checkpoint that the app opens on

names_in_use: set[str] = set()  # by the models of SSA_MODELS; no new checkpoint may take these


def available() -> list[str]:
    """List the checkpoints on this machine.

    Returns:
        The names that `ssa_core.load` accepts: the built-in checkpoints, then your own.

    Example:
        >>> "sentiment" in ssa_core.available()
        True
    """
    return list(files())


@cache
def built_in() -> Mapping[str, Path]:
    found = _checkpoints_in(bundled_folder("checkpoints"))
    order = sorted(found, key=lambda name: (not name.startswith(DEFAULT), on_name(name)))
    return {name: found[name] for name in order}


def files() -> dict[str, Path]:
    """Map each checkpoint's name to its file. A user's that clashes with a built-in gets `-own`."""
    found = dict(built_in())
    for name, path in _checkpoints_in(home()).items():
        while name in found:
            name += "-own"
        found[name] = path
    return found


def path_of(name: str) -> Path:
    """Return the file of the checkpoint with this name. `name` is never treated as a path."""
    found = built_in() if name in built_in() else files()  # `files` lists the user's folder
    if name not in found:
        names = ", ".join([*found, *sorted(names_in_use)])
        raise SSAError(f"There is no checkpoint {quoted(name)}. Choose one of: {names}.")
    return found[name]


def pair_or_default(name: str) -> tuple[str, str]:
    """Name a checkpoint's pair, the penalised one first, or the default pair if it has no twin."""
    penalised = on_name(name)
    penalised = penalised if {penalised, off_name(penalised)} <= files().keys() else APP_DEFAULT
    return penalised, off_name(penalised)


def find(name_or_path: str | os.PathLike[str]) -> tuple[str, Path]:
    """Resolve a checkpoint's name or path to both its name and its file."""
    if not isinstance(name_or_path, str | os.PathLike):
        raise SSAError(f"{quoted(name_or_path)} is not a checkpoint. Give a name or a path.")
    name, path = str(name_or_path), as_path(name_or_path)
    is_bare = path.name == name and not path.suffix and not os.path.isfile(name)  # noqa: PTH113
    if isinstance(name_or_path, str) and (is_bare or name in files()):
        return name, path_of(name)
    return path.stem, path


def _checkpoints_in(folder: Path) -> dict[str, Path]:
    try:
        return dict(sorted((path.stem, path) for path in folder.glob(f"[!.]*{SUFFIX}")))
    except OSError:
        return {}
