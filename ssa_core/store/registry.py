"""Finding the built-in checkpoints and the user's own."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.files import as_path
from ssa_core.common.folders import bundled, home
from ssa_core.store.twins import off_name, on_name

SUFFIX = ".safetensors"
DEFAULT = "sentiment"
APP_DEFAULT = "everyday"  # the checkpoint that a visitor meets first

names_in_use: set[str] = set()  # by the models of SSA_MODELS, which no new checkpoint may take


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
    found = _in_folder(bundled("checkpoints"))
    order = sorted(found, key=lambda name: (not name.startswith(DEFAULT), on_name(name)))
    return {name: found[name] for name in order}


def files() -> dict[str, Path]:
    """Every checkpoint by name. One's own file with a built-in's name gets `-own` added."""
    found = dict(built_in())
    for name, path in _in_folder(home()).items():
        while name in found:
            name += "-own"
        found[name] = path
    return found


def path_of(name: str) -> Path:
    """The file of a checkpoint of that name. It never takes `name` for a path."""
    found = files()
    if name not in found:
        names = ", ".join([*found, *sorted(names_in_use)])
        raise SSAError(f"There is no checkpoint {quoted(name)}. Choose one of: {names}.")
    return found[name]


def pair_with(name: str) -> tuple[str, str]:
    """It and its twin, the penalised one first. If it has none, the pair that the app opens on."""
    on = on_name(name)
    on = on if {on, off_name(on)} <= files().keys() else APP_DEFAULT
    return on, off_name(on)


def find(name_or_path: str | os.PathLike[str]) -> tuple[str, Path]:
    """The name and the file of a checkpoint that is given by either."""
    if not isinstance(name_or_path, str | os.PathLike):
        raise SSAError(f"{quoted(name_or_path)} is not a checkpoint. Give a name or a path.")
    name, path = str(name_or_path), as_path(name_or_path)
    is_bare = path.name == name and not path.suffix and not os.path.isfile(name)  # noqa: PTH113
    if isinstance(name_or_path, str) and (is_bare or name in files()):
        return name, path_of(name)
    return path.stem, path


def _in_folder(folder: Path) -> dict[str, Path]:
    try:
        return dict(sorted((path.stem, path) for path in folder.glob(f"[!.]*{SUFFIX}")))
    except OSError:
        return {}
