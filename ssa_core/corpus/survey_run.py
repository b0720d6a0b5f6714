"""Running a model over many texts in steps. Batches are reduced at once, so memory stays small."""

from contextlib import suppress

import numpy as np

from ssa_core.backend import BatchOutput
from ssa_core.common.arrays import Floats, Indices
from ssa_core.common.errors import Unsupported
from ssa_core.corpus.embedding_store import EmbeddingStore
from ssa_core.corpus.notes import NoteCounter
from ssa_core.models.chunks import CHUNK_CHARACTERS, encode_each
from ssa_core.models.hop_statistics import HopStatistics
from ssa_core.models.model import Model, backend_of
from ssa_core.network.metrics import NO_PREDICTION, overlap_and_penalty
from ssa_core.network.threads import single_threaded

SAMPLE = 5_000  # rows whose M is kept, for the map and the neighbours


class SurveyRun:
    """The work behind a `Survey`, a step at a time, so that a page can show progress, or stop."""

    def __init__(self, model: Model, texts: list[str]) -> None:
        self.model, self.texts, self.texts_done = model, texts, 0
        self._backend, count = backend_of(model), len(texts)
        self.hops, self.row = self._backend.count_hops(texts), self._backend.row
        self.statistics = HopStatistics(self._backend.vocabulary(), self.hops, count, self.row)
        self.predictions = np.full((count, len(model.targets)), NO_PREDICTION)  # for each target
        self.confidences = np.full(self.predictions.shape, np.nan, dtype=np.float32)
        self.overlap_and_penalty = np.full((count, 2), np.nan, dtype=np.float32)  # overlap and P
        self.problems: dict[int, str] = {}
        self.notes = NoteCounter(count)
        self.sample = np.sort(np.random.default_rng(0).permutation(count)[:SAMPLE])
        self.M: np.ndarray | None = None  # of the sample, if the model gives embeddings
        self.head_similarity: Floats | None = None  # of a transformer, summed over the texts
        self.embeddings: EmbeddingStore | None = None  # of every row, for search
        with suppress(Unsupported):
            self.M = np.zeros((len(self.sample), *self._backend.embedding_shape), np.float16)
            self.embeddings = EmbeddingStore(count, *self._backend.embedding_shape)

    @property
    def finished(self) -> bool:
        return self.texts_done == len(self.texts)

    @property
    def progress(self) -> float:
        return self.texts_done / len(self.texts)

    @property
    def size(self) -> int:
        """The approximate memory of this run and its survey in bytes, without the texts."""
        by_text = 100 * self.predictions.shape[1] + 30 * self.hops
        stored = self.embeddings.memory_bytes if self.embeddings else 0
        return len(self.texts) * by_text + stored + (0 if self.M is None else 3 * self.M.nbytes)

    def step(self, characters: int = CHUNK_CHARACTERS) -> None:
        """Read the next texts: about so many characters, or fewer with a slow model."""
        backend, start, end = self._backend, self.texts_done, len(self.texts)
        rest = (self.texts[row] for row in range(start, end))
        encoded, length = {}, 0  # unlike a `Chunk`, this keeps no tokens: they take far more memory
        for row, tokens, ids in encode_each(backend, rest, self.problems, start):
            encoded[row] = ids
            self.notes.add(row, backend.input_notes(tokens, ids))
            length += len(tokens.text)
            if length * backend.slowness >= characters:
                end = row + 1
                break
        numbers, texts = np.array(list(encoded)), list(encoded.values())
        failures: dict[int, str] = {}
        for batch, output in self.notes.add_from(backend.run(texts, failures), list(encoded)):
            rows = numbers[batch]
            self.statistics.add(rows.tolist(), [texts[i] for i in batch], output.A.cpu().numpy())
            self._record(rows, output)
        self.problems |= {int(numbers[index]): reason for index, reason in failures.items()}
        self.texts_done = end

    @single_threaded()  # the other cores are running the next batches
    def _record(self, rows: Indices, output: BatchOutput) -> None:
        for i, target in enumerate(self._backend.targets):
            logits = output.logits[:, self._backend.logit_slice(target)].cpu()
            self.confidences[rows, i], self.predictions[rows, i] = logits.softmax(-1).max(-1)
        self.overlap_and_penalty[rows] = overlap_and_penalty(output.A)
        if (similarity := output.head_similarity) is not None:
            so_far = 0 if self.head_similarity is None else self.head_similarity
            self.head_similarity = so_far + similarity
        if self.embeddings and output.M is not None:
            self.embeddings.add(rows, output.M)
        if self.M is not None and output.M is not None:
            sampled = np.isin(rows, self.sample)
            self.M[np.searchsorted(self.sample, rows[sampled])] = output.M.cpu().numpy()[sampled]
