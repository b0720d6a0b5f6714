"""H from a frozen encoder: for each word, the mean of its subwords' last hidden states."""

import hashlib
import os
import shutil
import tempfile
import weakref
from collections.abc import Iterator, Sequence
from typing import IO, Self

import numpy as np
import torch
from torch import Tensor

from ssa_core.common.arrays import Floats, Ids
from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.folders import cache
from ssa_core.common.progress import ProgressBar
from ssa_core.network.encoders import PADDING
from ssa_core.network.metrics import ProgressCallback
from ssa_core.pretrained import downloading, loading, local_models
from ssa_core.pretrained.architectures import require_encoder
from ssa_core.pretrained.local_models import ModelFolder
from ssa_core.pretrained.word_alignment import SubwordIds


class WordStates:
    """The function that a `FrozenEncoder` calls for H. Copies of the network share it.

    For training, the states are computed once and cached in an unnamed temporary file, so that
    memory does not grow with the table, and the system frees the space however the process ends.
    """

    def __init__(self, source: ModelFolder, device: str = "auto") -> None:
        require_encoder(source.folder, source.name)
        self.encoder = loading.identity_of(source)
        self.transformer = loading.open_transformer(source, device)
        self._offsets: dict[bytes, int] = {}  # in the cache file, by the hash of a text
        self._file: IO[bytes] | None = None

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __call__(self, ids: Tensor) -> Tensor:
        """Map ids of shape (batch, n, columns) to H of shape (batch, n, 2u), zero at padding."""
        texts = [text[text[:, 0] != PADDING] for text in ids.cpu().numpy()]
        H = np.zeros((*ids.shape[:2], self.transformer.width), dtype=np.float32)
        new = [i for i, text in enumerate(texts) if not self._read_into(H[i, : len(text)], text)]
        for i, states in self._compute([texts[row] for row in new]):
            H[new[i], : len(states)] = states
        return torch.from_numpy(H).to(ids.device)

    def precompute(self, texts: Sequence[SubwordIds], report: ProgressCallback) -> None:
        """Compute and cache the states of new texts, calling `report` with the fraction done."""
        new = {key: text for text in texts if (key := _cache_key(text)) not in self._offsets}
        keys, words, done = list(new), sum(map(len, new.values())), 0
        size = 4 * words * self.transformer.width
        try:
            cache().mkdir(parents=True, exist_ok=True)
            if shutil.disk_usage(cache()).free < size:
                raise OSError(0, "there is not enough free space")
            file = self._file = self._file or self._new_file()
            for i, states in self._compute(list(new.values())):
                offset = file.seek(0, os.SEEK_END)
                file.write(states.tobytes())
                self._offsets[keys[i]] = offset
                done += len(states)
                report(done / words)
            file.flush()
        except OSError as error:
            raise SSAError(
                f"The encoder's states take {size / 1e6:,.0f} MB in {quoted(cache(), 200)} while "
                f"training lasts, and could not be written: {error.strerror}. Free some space, or "
                "train on fewer rows."
            ) from error

    def _new_file(self) -> IO[bytes]:
        file = tempfile.TemporaryFile(dir=cache())  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file

    def _read_into(self, out: Floats, text: SubwordIds) -> bool:
        """Copy a text's cached states into `out`, and tell whether there were any."""
        if self._file is None or (offset := self._offsets.get(_cache_key(text))) is None:
            return False
        self._file.seek(offset)
        out[:] = np.frombuffer(self._file.read(out.nbytes), np.float32).reshape(out.shape)
        return True

    def _compute(self, texts: Sequence[SubwordIds]) -> Iterator[tuple[int, Floats]]:
        split = [_subwords_and_counts(text) for text in texts]
        for i, states in self.transformer.states([subwords for subwords, _ in split]):
            counts = split[i][1]
            sums = np.add.reduceat(states, counts.cumsum() - counts)
            yield i, (sums / counts[:, None]).astype(np.float32)


def states_for_training(name_or_path: str, device: str, bar: ProgressBar) -> WordStates:
    """Open the encoder that a user names. A folder is added to the list, to be found again."""
    source = downloading.find_or_download(name_or_path, bar, encoder_only=True)
    states = WordStates(source, device)
    if not source.from_hub:
        local_models.add(source)
    return states


def _subwords_and_counts(text: SubwordIds) -> tuple[Ids, Ids]:
    is_subword = text[:, 1:] != PADDING
    return text[:, 1:][is_subword].astype(np.int32) - 1, is_subword.sum(axis=1, dtype=np.int32)


def _cache_key(text: SubwordIds) -> bytes:
    subwords, counts = _subwords_and_counts(text)
    return hashlib.blake2b(subwords.tobytes() + b"|" + counts.tobytes(), digest_size=16).digest()
