"""The transformers that are on this machine. Nothing here uses the network, or takes a path.

A name from a page or a checkpoint is looked for in Hugging Face's cache, and among the folders that
the machine's own user has listed.
"""

import hashlib
import os
import re
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.files import write_atomically
from ssa_core.common.folders import home

SUGGESTED = {
    "distilbert/distilbert-base-uncased-finetuned-sst-2-english": "English, tuned for sentiment",
    "sentence-transformers/all-MiniLM-L6-v2": "English, small and quick",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "Chinese and many others",
}
INSTALL = 'pip install -e ".[transformers]"'  # without -e, a clone would run a frozen copy
NO_EXTRA = (
    "Transformers need an optional part that is not installed. "
    f"In the folder of SSA Explorer, run: {INSTALL}"
)
WEIGHTS = ("model.safetensors", "model.safetensors.index.json")
VOCABULARIES = re.compile(r"tokenizer\.json|vocab\.(txt|json)|[\w.-]+\.model")
_HUB_NAME = re.compile(r"(?!.*(\.\.|--))(\w[\w.-]{0,95}/)?\w[\w.-]{0,95}", re.ASCII)


class ModelFolder(NamedTuple):
    name: str  # on the hub, or a folder's own with " (folder)" after it
    folder: Path


def is_installed() -> bool:
    return find_spec("transformers") is not None


def require_extra() -> None:
    if not is_installed():
        raise SSAError(NO_EXTRA)


def is_hub_name(name: str) -> bool:
    return bool(_HUB_NAME.fullmatch(name))


def short_name(name: str) -> str:
    """Without its owner."""
    return name.rpartition("/")[2]


def in_folder(folder: Path) -> ModelFolder:
    return ModelFolder(f"{folder.name} (folder)", folder)


def lack_of(folder: Path) -> str:
    """What a folder would need to be a whole transformer, if anything."""
    try:
        return lack_among([path.name for path in folder.iterdir() if path.is_file()])
    except OSError:
        return "files that can be read"


def lack_among(files: list[str]) -> str:
    if "config.json" not in files:
        return "config.json"
    if not set(WEIGHTS) & set(files):
        return "weights in safetensors"
    return "" if any(map(VOCABULARIES.fullmatch, files)) else "tokeniser"


def cached(name: str) -> ModelFolder | None:
    """If Hugging Face's cache has the whole of it."""
    if not (is_installed() and is_hub_name(name)):
        return None
    from huggingface_hub import try_to_load_from_cache

    with suppress(OSError, ValueError):
        config = try_to_load_from_cache(name, "config.json")
        if isinstance(config, str) and not lack_of(Path(config).parent):
            return ModelFolder(name, Path(config).parent)
    return None


def listed() -> list[ModelFolder]:
    """Those that the machine's own user has made ready, and that are still there. Latest first."""
    sources = []
    for entry in _entries().values():
        source = in_folder(Path(entry)) if Path(entry).is_absolute() else cached(entry)
        if source and not lack_of(source.folder):
            sources.append(source)
    return sources


def folder_of(name: str) -> ModelFolder:
    require_extra()
    if source := cached(name) or next((s for s in listed() if s.name == name), None):
        return source
    raise SSAError(
        f"The transformer {quoted(name, 100)} is not on this machine. {remedy_for(name)}"
    )


def remedy_for(name: str) -> str:
    if is_hub_name(name):
        return f"To download it, add it on the Models page, or run: ssa fetch {name}"
    return "Say where its folder is, with: ssa fetch FOLDER"


def add(source: ModelFolder) -> None:
    entry = os.fsencode(_entry_of(source))
    write_atomically(_folder() / f"{hashlib.sha256(entry).hexdigest()[:16]}.txt", entry)


def forget(name: str) -> None:
    """Take it off the list. Its files stay."""
    entries = _entries()
    paths = [p for p, entry in entries.items() if name in (entry, in_folder(Path(entry)).name)]
    if not paths:
        raise SSAError(f"{quoted(name, 100)} is not in the list. See it with: ssa fetch")
    try:
        for path in paths:
            path.unlink()
    except OSError as error:
        message = f"Could not change {quoted(_folder(), 200)}: {error.strerror}."
        raise SSAError(f"{message} Check its permissions.") from error


def _entry_of(source: ModelFolder) -> str:
    return source.name if is_hub_name(source.name) else str(source.folder)


def _folder() -> Path:
    return home() / "transformers"


def _entries() -> dict[Path, str]:
    """A file for each, so that two programs can add one at once."""
    try:
        paths = sorted(_folder().glob("*.txt"), key=lambda path: -path.stat().st_mtime_ns)
        return {path: os.fsdecode(path.read_bytes()) for path in paths}
    except OSError:
        return {}
