"""The folders of bundled files, of the user's checkpoints and of the cache."""

import os
from pathlib import Path

from ssa_core.common.files import as_path

_PACKAGE = Path(__file__).parents[1]


def is_clone() -> bool:
    """Tell whether this runs from a clone of the repository, and not from an installed wheel."""
    return not (_PACKAGE / "_app").is_dir()


def bundled_folder(name: str) -> Path:
    """Find the `app` or `checkpoints` folder: in the package in a wheel, beside it in a clone."""
    return _PACKAGE.parent / name if is_clone() else _PACKAGE / f"_{name}"


def home() -> Path:
    """Return the folder of the user's own checkpoints. It may not exist yet."""
    if chosen := os.environ.get("SSA_HOME"):
        return as_path(chosen)
    from platformdirs import user_data_path

    return user_data_path("ssa-explorer", appauthor=False)


def cache() -> Path:
    """Return the folder for files that last only as long as a run. It may not exist yet."""
    from platformdirs import user_cache_path

    return user_cache_path("ssa-explorer", appauthor=False)
