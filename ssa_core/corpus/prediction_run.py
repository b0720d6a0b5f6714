"""Predicting many texts in steps, with their key words and all probabilities on request."""

import numpy as np

from ssa_core.backend import BatchOutput, TokenisedText
from ssa_core.common.arrays import Floats, Indices
from ssa_core.corpus.key_words import strongest_words
from ssa_core.corpus.notes import NoteCounter
from ssa_core.models.chunks import CHUNK_CHARACTERS, Chunk, tokenised_chunks
from ssa_core.models.model import Model, backend_of
from ssa_core.network.metrics import NO_PREDICTION
from ssa_core.network.threads import single_threaded


class Answers:
    """One target's results, with a row for each text. An unread text has NaN or None."""

    def __init__(self, labels: list[str], texts: int, key_words: bool, probabilities: bool) -> None:
        self.labels = labels
        self.predictions: Indices = np.full(texts, NO_PREDICTION)
        self.confidences: Floats = np.full(texts, np.nan, np.float32)
        self.key_words = np.full(texts, None) if key_words else None  # joined by commas
        shape = texts, len(labels)
        self.probabilities = np.full(shape, np.nan, np.float32) if probabilities else None


class PredictionRun:
    """One pass over the texts, a step at a time, so that a page can show progress, or stop."""

    def __init__(
        self, model: Model, texts: list[str], key_words: int = 0, probabilities: bool = False
    ) -> None:
        """`key_words` is the number of key words to find in each text."""
        self._backend, self._texts, self._key_words = backend_of(model), texts, key_words
        self._backend.count_hops(texts)  # a wrapped function may show its labels only when run
        self.answers = {
            target: Answers(labels, len(texts), bool(key_words), probabilities)
            for target, labels in self._backend.require_targets().items()
        }
        if key_words:
            self._backend.require_evidence(texts)
        self.problems: dict[int, str] = {}
        self.notes = NoteCounter(len(texts))
        self._texts_done = 0

    @property
    def finished(self) -> bool:
        return self._texts_done == len(self._texts)

    @property
    def progress(self) -> float:
        return self._texts_done / len(self._texts)

    def step(self, characters: int = CHUNK_CHARACTERS) -> None:
        """Read the next chunk of texts. After an error, the same chunk comes next."""
        start, end = self._texts_done, len(self._texts)
        rest = (self._texts[row] for row in range(start, end))
        chunks = tokenised_chunks(self._backend, rest, self.problems, characters, start)
        if chunk := next(chunks, None):
            self._predict(chunk)
            end = chunk.rows[-1] + 1
        self._texts_done = end

    def _predict(self, chunk: Chunk) -> None:
        backend, rows = self._backend, np.array(chunk.rows)
        failures: dict[int, str] = {}
        for row, tokens, encoded in zip(chunk.rows, chunk.tokens, chunk.encoded, strict=True):
            self.notes.add(row, backend.input_notes(tokens, encoded))
        if self._key_words:
            batches = backend.run_with_evidence(chunk.encoded, list(self.answers), failures)
        else:
            batches = backend.run(chunk.encoded, failures)
        for batch, output in self.notes.add_from(batches, chunk.rows):
            self._record(rows[batch], [chunk.tokens[i] for i in batch], output)
        self.problems |= {chunk.rows[index]: reason for index, reason in failures.items()}

    @single_threaded()  # the other cores are running the next batches
    def _record(self, rows: Indices, texts: list[TokenisedText], output: BatchOutput) -> None:
        for target, answers in self.answers.items():
            softmax = output.logits[:, self._backend.logit_slice(target)].cpu().softmax(-1)
            answers.confidences[rows], answers.predictions[rows] = softmax.max(-1)
            if answers.probabilities is not None:
                answers.probabilities[rows] = softmax
            if answers.key_words is not None:
                evidence = output.evidence[target].tolist()
                answers.key_words[rows] = list(map(self._joined_key_words, texts, evidence))

    def _joined_key_words(self, tokens: TokenisedText, evidence: list[float]) -> str:
        found = strongest_words(self._backend, tokens, evidence, self._key_words)
        return ", ".join(dict.fromkeys(each.word for each in found))
