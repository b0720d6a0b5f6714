"""Getting the transformer that the machine's own user names. Only this module uses the network."""

import logging
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.files import as_path
from ssa_core.common.progress import ProgressBar
from ssa_core.pretrained import local_models
from ssa_core.pretrained.architectures import require_plain_encoder
from ssa_core.pretrained.local_models import ModelFolder

_SECONDS = 20
_SMALL = re.compile(
    rf"(tokenizer_config|special_tokens_map|added_tokens)\.json|merges\.txt|{local_models.VOCABULARIES.pattern}"
)
_SHARD = re.compile(r"model-\d+-of-\d+\.safetensors")


@dataclass(frozen=True)
class RemoteFiles:
    """What a download would bring."""

    name: str
    sizes: dict[str, int]  # by file. The last one makes it whole, so a stopped download never is.

    @property
    def size(self) -> str:
        return f"{sum(self.sizes.values()) / 1e6:,.0f} MB"


def find_or_download(given: str | os.PathLike[str], bar: ProgressBar) -> ModelFolder:
    """The transformer in a folder, or of a name, which is downloaded if need be."""
    local_models.require_extra()
    folder = as_path(given)
    if os.fspath(given) and os.path.isdir(folder):  # noqa: PTH112
        if lack := local_models.lack_of(folder):
            raise SSAError(
                f"The folder {quoted(given, 200)} has no {lack}. Save the model and its tokeniser "
                "there with save_pretrained. A pickle is never opened, since that can run code."
            )
        return local_models.in_folder(folder.resolve())
    if not isinstance(given, str):
        raise SSAError(f"There is no folder {quoted(given, 200)}. Check the path.")
    if source := local_models.cached(full_name(given)):
        return source
    offer = remote_files(given)
    bar.say(words := f"Downloading {offer.name} ({offer.size})")
    return download(offer, lambda done: bar.update(done, words))


def full_name(name: str) -> str:
    """A suggested one may be given without its owner."""
    return next(
        (full for full in local_models.SUGGESTED if local_models.short_name(full) == name), name
    )


def remote_files(name: str) -> RemoteFiles:
    """Asks the hub, and fetches nothing but the configuration."""
    local_models.require_extra()
    if not local_models.is_hub_name(name := full_name(name)):
        raise SSAError(
            f"{quoted(name, 200)} is not a model's name, or a folder that can be used here. "
            f"Give a name such as {next(iter(local_models.SUGGESTED))}."
        )
    from huggingface_hub import hf_hub_download, model_info

    with _asking(name):
        files = [file.rfilename for file in model_info(name, timeout=_SECONDS).siblings or []]
        if lack := local_models.lack_among(files):
            raise SSAError(
                f"{quoted(name, 100)} has no {lack}. Choose a model that has safetensors and a "
                "tokeniser. A pickle is never opened, since that can run code."
            )
        require_plain_encoder(Path(_fetch(name, "config.json", lambda size: None)).parent, name)
        whole, index = local_models.WEIGHTS
        weights = [whole] if whole in files else [*filter(_SHARD.fullmatch, files), index]
        wanted = [*filter(_SMALL.fullmatch, files), *weights]
        sizes = {file: hf_hub_download(name, file, dry_run=True).file_size or 1 for file in wanted}
    return RemoteFiles(name, sizes)


def download(offer: RemoteFiles, report: Callable[[float], None]) -> ModelFolder:
    """Into Hugging Face's own cache. `report` is told the share that has come."""
    total, come = sum(offer.sizes.values()), 0.0

    def count(size: float) -> None:
        nonlocal come
        come += size
        report(min(1, max(0, come / total)))

    with _asking(offer.name):
        for file in offer.sizes:
            _fetch(offer.name, file, count)
    return local_models.folder_of(offer.name)


def _fetch(name: str, file: str, count: Callable[[float], None]) -> str:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class Counter(tqdm):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: float = 1) -> None:
            count(n)

    return hf_hub_download(name, file, tqdm_class=Counter)


@contextmanager
def _asking(name: str) -> Iterator[None]:
    log = logging.getLogger("huggingface_hub")
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        yield
    except SSAError:
        raise
    except Exception as error:  # the hub's client lets through whatever its HTTP library raises
        if getattr(getattr(error, "response", None), "status_code", 0) in (401, 403, 404):
            raise SSAError(
                f"There is no folder {quoted(name, 100)}, and Hugging Face has no such model that "
                "this machine may read. Check the name, which is written as owner/model."
            ) from error
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise SSAError(
            f"Could not download {quoted(name, 100)}: {quoted(cause, 160)}. Check the connection "
            "and the free space, and try again; or give a folder that has the model."
        ) from error
    finally:
        log.setLevel(level)
