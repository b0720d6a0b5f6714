"""`Model`: the one class that reads texts, whatever backend stands behind it."""

import os
from collections.abc import Iterable, Iterator

import numpy as np
import torch
from numpy.typing import NDArray

from ssa_core.backend import Backend, TokenisedText
from ssa_core.common.arguments import require_list, require_type
from ssa_core.common.arrays import Encoded, Floats
from ssa_core.common.errors import SSAError, choose_from, quoted
from ssa_core.common.files import as_path
from ssa_core.common.hop_profile import Profile
from ssa_core.models.chunks import (
    LARGE_CHUNK_CHARACTERS,
    Chunk,
    encode_each,
    error_in_text,
    tokenised_chunks,
)
from ssa_core.results.analysis import Analysis, ForwardPass, matching_target
from ssa_core.results.comparison import Comparison
from ssa_core.store.card import Card
from ssa_core.tables.labels import match_spellings


class Model:
    """A model that reads texts, and gives their attention and any prediction.

    Get one from `ssa_core.load`, `ssa_core.train`, `ssa_core.wrap` or `ssa_core.transformer`.
    Asking for what it cannot do, such as `embed` of a wrapped function, raises `SSAError` with the
    reason.

    Attributes:
        name: What captions, menus and errors call the model.
    """

    def __init__(self, backend: Backend) -> None:
        self.name = backend.name
        self._backend = backend

    @property
    def labels(self) -> list[str]:
        """The labels of the model's first target. Empty if it is not a classifier."""
        return next(iter(self.targets.values()), [])

    @property
    def targets(self) -> dict[str, list[str]]:
        """The labels of each target, by the target's name.

        A target is one question that the model answers. Most models have one, and the checkpoint
        `aspects` has several, such as "food" and "service".
        """
        return {name: list(labels) for name, labels in self._backend.targets.items()}

    @property
    def profile(self) -> Profile:
        """What each hop does over a corpus: its favourite words and its sharpness."""
        return self._backend.profile

    @property
    def card(self) -> Card:
        """A checkpoint's record of its training: its `config`, `settings`, `scores` and so on.

        The manual's page on file formats lists the fields. `card.kept_epoch` is the epoch, from 1,
        that the weights are from.
        """
        return self._backend.card

    @property
    def device(self) -> str:
        """The device that the model runs on: "cuda", "mps" or "cpu"."""
        return self._backend.device

    def analyze(self, text: str, *, layer: int | None = None, query: int | None = None) -> Analysis:
        """Read one text.

        Args:
            text: A string of up to 5,000 tokens.
            layer: For a transformer, the layer whose heads are the rows of A, from 0. By default,
                the last.
            query: For a transformer, the position of the token whose attention A is. By default
                it is an encoder's first token, or a decoder's last.

        Returns:
            The tokens, the attention A, the prediction and the evidence.

        Example:
            >>> ssa_core.load("sentiment").analyze("A lovely stay.").label
            'positive'
        """
        tokens = self._backend.tokenise(text)
        (result,) = self._analyze_encoded([(0, tokens, self._backend.encode(tokens))])
        return result if layer is None and query is None else result.at(layer, query)

    def analyze_many(self, texts: Iterable[str]) -> list[Analysis]:
        """Read several texts, in batches. For very many, `ssa_core.survey` takes less memory.

        Args:
            texts: A list, Series or array of strings.

        Returns:
            A result for each text, in the order given, as if it had been read alone.
        """
        texts = require_list(texts, "texts", ordered=False)
        return self._analyze_encoded(list(encode_each(self._backend, texts)))

    def predict(self, texts: Iterable[str], *, target: str | None = None) -> NDArray[np.object_]:
        """Predict the label of each text. Only a few texts are held in memory at a time.

        Args:
            texts: Any number of strings, in a list, Series, array, generator or other iterable.
            target: Which of its `targets` to answer. By default, the first.

        Returns:
            An array with the likeliest label of each text, in the order given.

        Example:
            >>> ssa_core.load("sentiment").predict(["A lovely stay.", "A rude waiter."]).tolist()
            ['positive', 'negative']
        """
        best = [logits.argmax(axis=1) for logits in self._logits_by_chunk(texts, target)]
        labels = np.array(self.targets[target_of(self, target)], dtype=object)
        return labels.take(np.concatenate(best))

    def predict_proba(self, texts: Iterable[str], *, target: str | None = None) -> Floats:
        """Compute each label's probability for each text. It reads the texts as `predict` does.

        Args:
            texts: Any number of strings, in a list, Series, array, generator or other iterable.
            target: Which of its `targets` to answer. By default, the first.

        Returns:
            An array of shape (texts, labels). Its columns are in the order of `labels`, or of
            `targets[target]`.

        Example:
            >>> ssa_core.load("sentiment").predict_proba(["A lovely stay."]).shape
            (1, 2)
        """
        chunks = map(torch.from_numpy, self._logits_by_chunk(texts, target))
        return np.concatenate([logits.softmax(dim=1).numpy() for logits in chunks])

    def embed(self, texts: Iterable[str]) -> Floats:
        """Compute the sentence embedding M = AH of each text.

        Args:
            texts: A list, Series or array of strings.

        Returns:
            An array of shape (texts, hops, 2u), in the order given.

        Example:
            >>> ssa_core.load("sentiment").embed(["A lovely stay."]).shape
            (1, 8, 192)
        """
        texts = require_list(texts, "texts", ordered=False)
        M = _allocate_embeddings(len(texts), *self._backend.embedding_shape)
        encoded = [ids for _, _, ids in encode_each(self._backend, texts)]
        for rows, output in self._backend.run(encoded):
            assert output.M is not None
            M[rows] = output.M.cpu().numpy()
        return M

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a checkpoint that `ssa_core.load`, the command and the app can open.

        Args:
            path: The file to write or replace, usually ending in .safetensors.
        """
        self._backend.save(as_path(path))

    def _analyze_encoded(self, texts: list[tuple[int, TokenisedText, Encoded]]) -> list[Analysis]:
        outputs = dict(self._backend.outputs([ids for _, _, ids in texts]))
        return [
            Analysis(ForwardPass(self.name, self._backend, tokens, ids, outputs[index]))
            for index, tokens, ids in texts
        ]

    def _logits_by_chunk(self, texts: Iterable[str], target: str | None) -> Iterator[Floats]:
        """Yield a target's logits by chunk, then an empty array, so that there is always one."""
        for chunk in tokenised_chunks(self._backend, texts, characters=LARGE_CHUNK_CHARACTERS):
            if not self._backend.targets:  # a wrapped function may show its labels only when run
                self._backend.count_hops(tokens.text for tokens in chunk.tokens)
            yield _logits_of(self._backend, chunk, target_of(self, target))
        yield np.empty((0, len(self.targets[target_of(self, target)])), dtype=np.float32)

    def __repr__(self) -> str:
        return f"<Model {self.name!r}: {self._backend}>"


def compare(text: str, left: Model, right: Model) -> Comparison[Analysis, Analysis]:
    """Read one text with two models, side by side.

    Args:
        text: The text that both read.
        left: The first model.
        right: The second model.

    Returns:
        Both results, with a verdict on how their hops and predictions differ.

    Example:
        >>> on, off = ssa_core.load("sentiment"), ssa_core.load("sentiment-off")
        >>> list(ssa_core.compare("The soup was cold.", on, off).differences)
        ['Penalty λ']
    """
    left, right = require_model(left, "left"), require_model(right, "right")
    return left.analyze(text).against(right.analyze(text))


def backend_of(model: Model) -> Backend:
    """The backend of a model that a user has passed in. It is no part of the public interface."""
    return require_model(model)._backend


def target_of(model: Model, name: str | None) -> str:
    """Find a target by name, and return the model's spelling of it. None gives the first."""
    targets = backend_of(model).require_targets()
    if name is None:
        return next(iter(targets))
    if isinstance(name, str) and (found := matching_target(targets, name)) is not None:
        return found
    is_label = any(match_spellings([str(name)], labels) for labels in targets.values())
    cause = ": that is one of its labels, and a target is a question" if is_label else ""
    remedy = choose_from(targets) if len(targets) > 1 else "It has only one target, so name none."
    raise SSAError(f"{quoted(model.name)} has no target {quoted(name)}{cause}. {remedy}")


def require_model(value: object, name: str = "model") -> Model:
    remedy = "Give a model, as ssa_core.load(name) or ssa_core.wrap(function) returns."
    return require_type(value, Model, name, remedy)


def _logits_of(backend: Backend, chunk: Chunk, target: str) -> Floats:
    try:
        return backend.logits(chunk.encoded, target)
    except SSAError:
        for row, text in zip(chunk.rows, chunk.encoded, strict=True):  # find the text at fault
            try:
                backend.logits([text], target)
            except SSAError as error:
                raise error_in_text(row, error) from error.__cause__
        raise


def _allocate_embeddings(texts: int, r: int, width: int) -> Floats:
    try:
        return np.empty((texts, r, width), dtype=np.float32)
    except MemoryError:
        raise SSAError(
            f"The embeddings of {texts:,} texts take {4 * texts * r * width / 1e9:,.1f} GB, which "
            "is more memory than there is. Embed the texts in parts."
        ) from None
