"""H from a frozen encoder: for each word, the mean of its pieces' last states."""

import hashlib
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
from ssa_core.network.metrics import ReportProgress
from ssa_core.pretrained import downloading, loading, local_models
from ssa_core.pretrained.local_models import ModelFolder
from ssa_core.pretrained.word_alignment import SubwordIds


class WordStates:
    """What a `FrozenEncoder` calls for H. Copies of the network share it.

    For training, the states are worked out once and kept in a nameless file, so that memory does
    not grow with the table, and the system frees the space however the process ends.
    """

    def __init__(self, source: ModelFolder, device: str = "auto") -> None:
        self.encoder = loading.identity_of(source)
        self.transformer = loading.open_transformer(source, device)
        self._places: dict[bytes, int] = {}  # in the file, by the text
        self._file: IO[bytes] | None = None

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __call__(self, ids: Tensor) -> Tensor:
        """From (batch, n, columns) to (batch, n, 2u), with rows of zeros for padding."""
        texts = [text[text[:, 0] != PADDING] for text in ids.cpu().numpy()]
        H = np.zeros((*ids.shape[:2], self.transformer.width), dtype=np.float32)
        new = [row for row, text in enumerate(texts) if not self._recall(text, H[row, : len(text)])]
        for i, states in self._worked_out([texts[row] for row in new]):
            H[new[i], : len(states)] = states
        return torch.from_numpy(H).to(ids.device)

    def keep(self, texts: Sequence[SubwordIds], report: ReportProgress) -> None:
        """Work out those that are not kept yet. `report` is told the share that is done."""
        new = {key: text for text in texts if (key := _key(text)) not in self._places}
        keys, words, done = list(new), sum(map(len, new.values())), 0
        size = 4 * words * self.transformer.width
        try:
            cache().mkdir(parents=True, exist_ok=True)
            if shutil.disk_usage(cache()).free < size:
                raise OSError(0, "there is not enough free space")
            file = self._file = self._file or self._new_file()
            for i, states in self._worked_out(list(new.values())):
                place = file.seek(0, 2)
                file.write(states.tobytes())
                self._places[keys[i]] = place
                report((done := done + len(states)) / words)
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

    def _recall(self, text: SubwordIds, into: Floats) -> bool:
        if self._file is None or (place := self._places.get(_key(text))) is None:
            return False
        self._file.seek(place)
        into[:] = np.frombuffer(self._file.read(into.nbytes), np.float32).reshape(into.shape)
        return True

    def _worked_out(self, texts: Sequence[SubwordIds]) -> Iterator[tuple[int, Floats]]:
        split = [_pieces_and_counts(text) for text in texts]
        for i, states in self.transformer.states([pieces for pieces, _ in split]):
            counts = split[i][1]
            sums = np.add.reduceat(states, counts.cumsum() - counts)
            yield i, (sums / counts[:, None]).astype(np.float32)


def states_for_training(given: str, device: str, bar: ProgressBar) -> WordStates:
    """Of the encoder that a user names for training. A folder is listed, to be found again."""
    states = WordStates(source := downloading.find_or_download(given, bar), device)
    if not local_models.is_hub_name(source.name):
        local_models.add(source)
    return states


def _pieces_and_counts(text: SubwordIds) -> tuple[Ids, Ids]:
    is_piece = text[:, 1:] != PADDING
    return text[:, 1:][is_piece].astype(np.int32) - 1, is_piece.sum(axis=1, dtype=np.int32)


def _key(text: SubwordIds) -> bytes:
    pieces, counts = _pieces_and_counts(text)
    return hashlib.blake2b(pieces.tobytes() + b"|" + counts.tobytes(), digest_size=16).digest()
