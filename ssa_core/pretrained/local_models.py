"""The transformers that are on this machine. Nothing here uses the network, or takes a path.

A name from a page or a checkpoint is looked for in Hugging Face's cache, and among the folders that
the machine's own user has listed.
"""

import hashlib
import json
import os
import re
from contextlib import suppress
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.files import write_atomically
from ssa_core.common.folders import home, is_clone

SUGGESTED = {
    "distilbert/distilbert-base-uncased-finetuned-sst-2-english": "English, tuned for sentiment",
    "distilbert/distilgpt2": "a small decoder, which predicts the next token",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "a decoder of the Llama family",
    "sentence-transformers/all-MiniLM-L6-v2": "English, small and quick",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "Chinese and many others",
}
_SINGLE_WEIGHTS, SHARD_INDEX = "model.safetensors", "model.safetensors.index.json"
SENTENCE_CONFIG = "sentence_bert_config.json"  # has the length that a sentence encoder is for
VOCABULARY_FILE = re.compile(r"tokenizer\.json|vocab\.(txt|json)|[\w.-]+\.model")
_HUB_NAME = re.compile(r"(?!.*(\.\.|--))(\w[\w.-]{0,95}/)?\w[\w.-]{0,95}", re.ASCII)


class ModelFolder(NamedTuple):
    name: str  # on the hub, or a folder's own with " (folder)" after it
    folder: Path
    from_hub: bool


def is_installed() -> bool:
    return find_spec("transformers") is not None


def require_installed() -> None:
    if not is_installed():
        raise SSAError(not_installed_message())


def not_installed_message() -> str:
    prompt, command = install_instructions()
    return f"Transformers need an optional part that is not installed. {prompt} {command}"


def install_instructions() -> tuple[str, str]:
    """Return where to run the command that installs the optional part, and that command."""
    if is_clone():  # without -e, it would go on to run a frozen copy
        return "In the folder of SSA Explorer, run:", 'pip install -e ".[transformers]"'
    extras = (each.partition(";") for each in metadata.requires("ssa-explorer") or [])
    packages = [f'"{package.strip()}"' for package, _, marker in extras if "transformers" in marker]
    return "In the environment of SSA Explorer, run:", f"pip install {' '.join(packages)}"


def is_hub_name(name: str) -> bool:
    return bool(_HUB_NAME.fullmatch(name))


def short_name(name: str) -> str:
    """Remove the owner from a name on the hub."""
    return name.rpartition("/")[2]


def from_folder(folder: Path) -> ModelFolder:
    return ModelFolder(f"{folder.name} (folder)", folder, from_hub=False)


def missing_from_folder(folder: Path) -> str:
    """Name what a folder lacks to be a complete transformer, or return an empty string."""
    try:
        files = [path.name for path in folder.iterdir() if path.is_file()]
    except OSError:
        return "files that can be read"
    return missing_from_files(files) or missing_weights(files, folder)


def missing_from_files(files: list[str]) -> str:
    if "config.json" not in files:
        return "config.json"
    if _SINGLE_WEIGHTS not in files and SHARD_INDEX not in files:
        return "weights in safetensors"
    return "" if any(map(VOCABULARY_FILE.fullmatch, files)) else "tokeniser"


def weight_files(files: list[str], folder: Path) -> list[str]:
    """List the one file of weights, or else the shards that the index in `folder` names."""
    if _SINGLE_WEIGHTS in files:
        return [_SINGLE_WEIGHTS]
    index = json.loads((folder / SHARD_INDEX).read_bytes())
    return sorted(set(map(str, index["weight_map"].values())))


def missing_weights(files: list[str], folder: Path) -> str:
    """Name the first file of weights that is not among `files`, or return an empty string."""
    try:
        needed = weight_files(files, folder)
    except (AttributeError, LookupError, OSError, RecursionError, TypeError, ValueError):
        return f"{SHARD_INDEX} that can be read"
    if not needed or not all(file.endswith(".safetensors") for file in needed):
        return "weights in safetensors"  # the library would open a shard that is a pickle
    return next((f"shard {quoted(file, 100)}" for file in needed if file not in files), "")


def find_cached(name: str) -> ModelFolder | None:
    """Find a model in Hugging Face's cache, or return None if it is absent or incomplete."""
    if not (is_installed() and is_hub_name(name)):
        return None
    from huggingface_hub import try_to_load_from_cache

    with suppress(OSError, ValueError):
        config = try_to_load_from_cache(name, "config.json")
        if isinstance(config, str) and not missing_from_folder(Path(config).parent):
            return ModelFolder(name, Path(config).parent, from_hub=True)
    return None


def cached_snapshots(name: str) -> list[ModelFolder]:
    """List every complete revision of a model in Hugging Face's cache, that of `main` first."""
    if not is_hub_name(name):
        return []
    from huggingface_hub import constants
    from huggingface_hub.file_download import repo_folder_name

    repository = Path(constants.HF_HUB_CACHE, repo_folder_name(repo_id=name, repo_type="model"))
    folders = [f for f in sorted(repository.glob("snapshots/*")) if not missing_from_folder(f)]
    snapshots = [ModelFolder(name, folder, from_hub=True) for folder in folders]
    main = find_cached(name)
    return sorted(snapshots, key=lambda snapshot: snapshot != main)


def list_added() -> list[ModelFolder]:
    """List the models that the machine's own user has added and that still exist, latest first."""
    sources = []
    for entry in _read_entries().values():
        source = from_folder(Path(entry)) if Path(entry).is_absolute() else find_cached(entry)
        if source and not missing_from_folder(source.folder):
            sources.append(source)
    return sources


def find(name: str) -> ModelFolder | None:
    return find_cached(name) or next((each for each in list_added() if each.name == name), None)


def folder_of(name: str) -> ModelFolder:
    require_installed()
    if source := find(name):
        return source
    raise SSAError(
        f"The transformer {quoted(name, 100)} is not on this machine. {install_hint(name)}"
    )


def install_hint(name: str) -> str:
    if is_hub_name(name):
        return f"To download it, add it on the Models page, or run: ssa fetch {name}"
    return "Say where its folder is, with: ssa fetch FOLDER"


def add(source: ModelFolder) -> None:
    entry = os.fsencode(source.name if source.from_hub else source.folder)
    write_atomically(_list_folder() / f"{hashlib.sha256(entry).hexdigest()[:16]}.txt", entry)


def forget(name: str) -> None:
    """Remove a model from the list, without deleting its files."""
    entries = _read_entries()
    paths = [p for p, entry in entries.items() if name in (entry, from_folder(Path(entry)).name)]
    if not paths:
        raise SSAError(f"{quoted(name, 100)} is not in the list. See it with: ssa fetch")
    try:
        for path in paths:
            path.unlink()
    except OSError as error:
        message = f"Could not change {quoted(_list_folder(), 200)}: {error.strerror}."
        raise SSAError(f"{message} Check its permissions.") from error


def _list_folder() -> Path:
    return home() / "transformers"


def _read_entries() -> dict[Path, str]:
    """Read the list. Each entry is a file of its own, so that two programs can add at once."""
    try:
        paths = sorted(_list_folder().glob("*.txt"), key=lambda path: -path.stat().st_mtime_ns)
        return {path: os.fsdecode(path.read_bytes()) for path in paths}
    except OSError:
        return {}
