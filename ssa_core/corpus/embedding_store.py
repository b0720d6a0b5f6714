"""Every text's M in half precision: in memory while that is small, and else in a temporary file."""

import shutil
import tempfile
import weakref
from contextlib import suppress
from functools import partial
from typing import IO, Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ssa_core.common.arrays import Floats, Indices
from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.folders import cache
from ssa_core.network.threads import parallel_map

MEMORY_BYTES = 50_000_000  # more than this goes to disk
WINDOW_BYTES = 16_000_000  # mapped at once by a thread, since mapped pages count as resident
_ROUNDING = 2e-3  # the most by which half precision can misjudge the gap between two cosines


class EmbeddingStore:
    """Batches are appended as they come. Any thread or forked process may then read them."""

    def __init__(self, count: int, hops: int, width: int) -> None:
        self.problem: str | None = None  # why the embeddings could not be kept
        self._rows = np.zeros(count, np.intp)  # in the order in which they were stored
        self._squares = np.zeros((count, hops), np.float32)  # each hop's squared length
        self._stored, self._shape = 0, (hops, width)
        self._file: IO[bytes] | None = None
        size = 2 * count * hops * width
        self.disk_bytes = size if size > MEMORY_BYTES else 0
        self._in_memory = np.zeros((0 if self.disk_bytes else count, hops, width), np.float16)

    @property
    def memory_bytes(self) -> int:
        return self._rows.nbytes + self._squares.nbytes + self._in_memory.nbytes

    def add(self, rows: Indices, M: Tensor) -> None:
        """Store a batch of shape (rows, hops, width). If the disk is full, set `problem`."""
        if self.problem:
            return
        places = slice(self._stored, self._stored + len(rows))
        self._rows[places] = rows
        self._squares[places] = torch.linalg.vector_norm(M, dim=-1).square().cpu().numpy()
        halves = M.half().contiguous().cpu().numpy()
        if self.disk_bytes:
            self._write(halves)
        else:
            self._in_memory[places] = halves
        self._stored = places.stop

    def give_up(self, problem: str) -> None:
        """Free the disk, and store no more. A search then raises SSAError with this message."""
        if self._file:
            with suppress(OSError):  # closing tries again to write what did not fit
                self._file.close()
        self.problem, self._file, self.disk_bytes = problem, None, 0

    def candidates(self, query: Floats, hops: slice, count: int) -> tuple[Indices, Floats]:
        """Return rows that include the `count` nearest to `query` in `hops`, and their cosines."""
        if self.problem:
            raise SSAError(self.problem)
        step = max(1, WINDOW_BYTES // (2 * query.size))
        windows = [range(self._stored)[i : i + step] for i in range(0, self._stored, step)]
        scan = partial(self._scan, torch.tensor(unit_length(query[hops]).ravel()), hops, count)
        rows, cosines = zip(*parallel_map(scan, windows), strict=True)
        return np.concatenate(rows), np.concatenate(cosines)

    def _scan(
        self, direction: Tensor, hops: slice, count: int, window: range
    ) -> tuple[Indices, Floats]:
        """Score a window's rows in float16, which is twice as fast, and the best in float32."""
        M = torch.from_numpy(self._read(window))[:, hops].flatten(1)
        places = slice(window.start, window.stop)
        lengths = np.sqrt(self._squares[places, hops].sum(axis=1)).clip(min=1e-30)
        rough = torch.mv(M, direction.half()).numpy() / lengths
        best = np.flatnonzero(rough >= np.sort(rough)[-count:][0] - _ROUNDING)
        cosines = torch.mv(M[best].float(), direction).numpy() / lengths[best]
        return self._rows[places][best], cosines.clip(-1, 1)

    def _read(self, window: range) -> NDArray[np.float16]:
        if self._file is None:
            return self._in_memory[window.start : window.stop]
        offset = window.start * self.disk_bytes // len(self._rows)
        # Copy-on-write, as torch wants an array that it may write to.
        return np.memmap(self._file, np.float16, "c", offset, (len(window), *self._shape))

    def _write(self, halves: NDArray[np.float16]) -> None:
        try:
            self._file = self._file or self._new_file()
            self._file.write(halves.data)
            self._file.flush()
        except OSError as error:
            self.give_up(
                "These texts cannot be searched. Their embeddings take "
                f"{self.disk_bytes / 1e6:,.0f} MB in {quoted(cache(), 200)}, and could not be "
                f"written: {error.strerror}. Free some space and read them again, or take fewer."
            )

    def _new_file(self) -> IO[bytes]:
        """Open a file in the cache folder, since the system's temporary one may be in memory."""
        cache().mkdir(parents=True, exist_ok=True)
        if self.disk_bytes > shutil.disk_usage(cache()).free / 2:
            raise OSError(0, "that is more than half of the free space")
        file = tempfile.TemporaryFile(dir=cache())  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file

    def __deepcopy__(self, memo: object) -> Self:
        return self  # a finished survey never changes it

    def __getstate__(self) -> tuple[dict[str, Any], NDArray[np.float16] | None]:
        """A pickle carries the file's content, and unpickling writes a file of its own."""
        content = np.asarray(self._read(range(self._stored))) if self._file else None
        return vars(self) | {"_file": None}, content

    def __setstate__(self, state: tuple[dict[str, Any], NDArray[np.float16] | None]) -> None:
        attributes, content = state
        vars(self).update(attributes)
        if content is not None:
            self._write(content)


def unit_length(M: Floats) -> Floats:
    """Scale all of an array to length 1. One of zeros stays as it is."""
    return M / np.float32(np.linalg.norm(M) or 1)
