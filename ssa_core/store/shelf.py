"""Finding the built-in checkpoints and the user's own."""

import itertools
import os
import re
import tempfile
from pathlib import Path

from ssa_core.errors import SSAError, quoted
from ssa_core.files import as_path, write_whole
from ssa_core.places import bundled, home
from ssa_core.store.twins import off_name, on_name

SUFFIX = ".safetensors"
DEFAULT = "sentiment"


def available() -> list[str]:
    """The names that `load` accepts: the built-in checkpoints, then your own."""
    return list(files())


def built_in() -> dict[str, Path]:
    found = _in_folder(bundled("checkpoints"))
    order = sorted(found, key=lambda name: (not name.startswith(DEFAULT), on_name(name)))
    return {name: found[name] for name in order}


def files() -> dict[str, Path]:
    """Every checkpoint by name. One's own file with a built-in's name gets `-own` added."""
    found = built_in()
    for name, path in _in_folder(home()).items():
        while name in found:
            name += "-own"
        found[name] = path
    return found


def named(name: str) -> Path:
    """The file of a checkpoint on the shelf. It never takes `name` for a path."""
    found = files()
    if name not in found:
        raise SSAError(f"There is no checkpoint {quoted(name)}. Choose one of: {', '.join(found)}.")
    return found[name]


def find(name_or_path: str | os.PathLike[str]) -> tuple[str, Path]:
    """The name and the file of a checkpoint that is given by either."""
    if not isinstance(name_or_path, str | os.PathLike):
        raise SSAError(f"{quoted(name_or_path)} is not a checkpoint. Give a name or a path.")
    name, path = str(name_or_path), as_path(name_or_path)
    if isinstance(name_or_path, str) and (
        name in files() or (path.name == name and not path.suffix and not os.path.isfile(name))  # noqa: PTH113
    ):
        return name, named(name)
    return path.stem, path


def own_path(name: str) -> Path:
    """Where a new checkpoint of the user's goes. The name must be plain, and not taken."""
    if not re.fullmatch(r"\w[\w .+-]{0,59}", name) or name != name.strip():
        raise SSAError(
            f"{quoted(name)} cannot be a checkpoint's name. "
            "Use up to 60 letters, digits, spaces, dots and hyphens."
        )
    if name.casefold() in map(str.casefold, files()):
        raise SSAError(f"There is already a checkpoint {quoted(name)}. Choose another name.")
    return home() / f"{name}{SUFFIX}"


def free_name(file_name: str) -> str:
    """A name for a checkpoint, or a pair, that comes from a file and is not taken."""
    stem = re.sub(r"[^\w+-]+", "-", Path(file_name.removesuffix(".gz")).stem)[:48].strip("+-")
    taken = {name.casefold() for name in files()}
    names = (f"{stem or 'mine'}-{i}" if i > 1 else stem or "mine" for i in itertools.count(1))
    return next(name for name in names if not {name.casefold(), off_name(name).casefold()} & taken)


def add(file_name: str, content: bytes) -> str:
    """Put an uploaded checkpoint on the shelf, if it is a sound one, and give its name."""
    from ssa_core.store import checkpoint  # and so torch, which listing names does without

    name = free_name(file_name)
    with tempfile.TemporaryDirectory() as folder:
        trial = Path(folder, name + re.sub(r"[^\w.]", "", Path(file_name).suffix)[:16])
        write_whole(trial, content)
        checkpoint.read(trial)
    write_whole(own_path(name), content)
    return name


def remove(name: str) -> None:
    if name in built_in():
        raise SSAError(f"{quoted(name)} is built in. Only your own checkpoints can be removed.")
    try:
        named(name).unlink()
    except OSError as error:
        message = f"Could not remove {quoted(name)}: {error.strerror}. Check its permissions."
        raise SSAError(message) from error


def _in_folder(folder: Path) -> dict[str, Path]:
    try:
        return dict(sorted((path.stem, path) for path in folder.glob(f"[!.]*{SUFFIX}")))
    except OSError:
        return {}
