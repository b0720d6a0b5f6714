"""The backend for a user's own model: any function from tokens to attention and logits."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, islice
from typing import Any

import numpy as np
import torch

from ssa_core.attention import sums_to_one
from ssa_core.backend import Backend, BatchOutput, Note, TextOutput
from ssa_core.common.arguments import describe_value
from ssa_core.common.arrays import Encoded, Floats, Indices
from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.locks import fork_safe_lock
from ssa_core.models import wrapped_output
from ssa_core.models.model import Model
from ssa_core.results.validation import checked_name, checked_tokens
from ssa_core.text import subwords
from ssa_core.text.tokens import validate_text
from ssa_core.text.vocabulary import GrowingVocabulary, Vocabulary
from ssa_core.text.whole_words import JoinedWords, find_tokens, join_into_words

_BATCH_SIZE = 64  # outputs that are handed on together; the function still gets one text at a time
_NOT_DETERMINISTIC = (
    "{name} gave two different answers to one text, so its pictures will change by chance. If it "
    "has dropout, call .eval() on the network."
)
_NOT_NORMALISED = "Not every row of A sums to 1, and P is only meant for rows that do."
_NO_GRADIENT = (
    "has no evidence, since torch's graph does not lead from its A to its logits",
    "Return the very tensor that the logits are computed from, or a view of it such as A[0], "
    "without no_grad, detach, a copy or frozen parameters. A mean over heads is a copy, so give "
    "nn.MultiheadAttention average_attn_weights=False.",
)
_PROBED_TEXTS = 5  # readable ones, in which to look for a gradient

# One lock for all, since two wrapped functions may share a network or a tokeniser.
_user_code = fork_safe_lock()


@dataclass(frozen=True)
class UserTokens:
    """The tokens that a user's tokeniser gave, which may differ from what was typed."""

    text: str
    typed: list[str]

    @property
    def gaps(self) -> list[str]:
        in_text = subwords.find_gaps(self.text, self.typed)
        return in_text or list(subwords.spaces_between(self.typed))

    @property
    def spans(self) -> list[tuple[int, int]]:
        if (gaps := subwords.find_gaps(self.text, self.typed)) is None:
            raise SSAError(
                "The model's tokens cannot be found in the text, so they cannot be matched with "
                "rationales. Leave the rationales out, or tokenise into slices of the text."
            )
        ends = accumulate(
            len(gap) + len(token) for gap, token in zip(gaps, self.typed, strict=False)
        )
        return [(end - len(token), end) for end, token in zip(ends, self.typed, strict=True)]


class WrappedBackend(Backend):
    device = "cpu"  # where its outputs are handled, wherever the function itself runs
    slowness = 100  # unknown, so assume the worst

    def __init__(
        self,
        forward: Callable[[list[str]], Any],
        tokenize: Callable[[str], Iterable[str]],
        labels: list[str] | None,
        name: str,
    ) -> None:
        self.name, self.targets = name, {"label": labels} if labels else {}
        self._forward, self._tokenize = forward, tokenize
        self._hops: int | None = None  # of the text that `count_hops` last ran
        self._logit_count: int | None = None  # known once it has read a text
        self._is_deterministic: bool | None = None
        self._has_gradient = False  # until a text shows one

    def tokenise(self, text: str) -> UserTokens:
        text = validate_text(text)
        with _user_code:
            try:
                tokens = self._tokenize(text)
                tokens = list(tokens) if isinstance(tokens, Iterator) else tokens
            except (Exception, SystemExit) as error:
                raise self._failure("tokeniser", error) from error
        try:
            return UserTokens(text, list(checked_tokens(tokens)))
        except SSAError as error:
            raise SSAError(f"From the tokeniser of {quoted(self.name)}: {error}") from None

    def encode(self, tokens: UserTokens) -> Encoded:
        return np.array(tokens.typed, dtype=object)

    def run(
        self, texts: Sequence[Encoded], failures: dict[int, str] | None = None
    ) -> Iterator[tuple[Indices, BatchOutput]]:
        return self._batches(texts, failures, [])

    def outputs(self, texts: Sequence[Encoded]) -> Iterator[tuple[int, TextOutput]]:
        for row, text in enumerate(texts):
            yield row, self._warn_if_nondeterministic(text, self._call(text, with_gradient=True))

    def vocabulary(self) -> Vocabulary:
        return GrowingVocabulary(list)

    def count_hops(self, texts: Iterable[str]) -> int:
        reason = "Give at least one text."
        for text in texts:
            try:
                encoded = self.encode(self.tokenise(text))
                self._hops = len(self._warn_if_nondeterministic(encoded, self._call(encoded)).A)
                return self._hops
            except SSAError as error:
                reason = str(error)
        raise SSAError(f"None of the texts can be read. {reason}")

    def evidence(self, output: TextOutput, towards: int, against: int) -> Floats:
        if output.margin_gradient is None:
            raise self.unsupported(*_NO_GRADIENT)
        return output.A * output.margin_gradient

    def run_with_evidence(
        self, texts: Sequence[Encoded], targets: list[str], failures: dict[int, str] | None = None
    ) -> Iterator[tuple[Indices, BatchOutput]]:
        """A text without a gradient, as when every unit is saturated, has evidence of 0."""
        return self._batches(texts, failures, targets)

    def require_evidence(self, texts: Iterable[str]) -> None:
        def gradients() -> Iterator[bool]:
            for text in texts:
                with suppress(SSAError):
                    output = self._call(self.encode(self.tokenise(text)), with_gradient=True)
                    yield output.margin_gradient is not None

        self._has_gradient = self._has_gradient or any(islice(gradients(), _PROBED_TEXTS))
        if not self._has_gradient:
            raise self.unsupported(*_NO_GRADIENT)

    def words(self, tokens: UserTokens) -> JoinedWords:
        return join_into_words(tokens.text, find_tokens(tokens.text, tokens.typed))

    def _batches(
        self, texts: Sequence[Encoded], failures: dict[int, str] | None, evidence_for: list[str]
    ) -> Iterator[tuple[Indices, BatchOutput]]:
        outputs = self._call_each(texts, failures, with_gradient=bool(evidence_for))
        for r, same_hops in groupby(outputs, key=lambda each: len(each[1].A)):
            while batch := dict(islice(same_hops, _BATCH_SIZE)):
                A = np.zeros((len(batch), r, max(len(texts[row]) for row in batch)), np.float32)
                gradient = np.zeros_like(A)
                for i, output in enumerate(batch.values()):
                    A[i, :, : output.A.shape[1]] = output.A
                    if output.margin_gradient is not None:
                        gradient[i, :, : output.A.shape[1]] = output.margin_gradient
                stacked = BatchOutput(
                    torch.from_numpy(A),
                    torch.from_numpy(np.stack([output.logits for output in batch.values()])),
                    notes=[self._countable_notes(output) for output in batch.values()],
                    evidence=dict.fromkeys(evidence_for, torch.from_numpy(A * gradient).sum(dim=1)),
                )
                yield np.array(list(batch)), stacked

    def _call_each(
        self, texts: Sequence[Encoded], failures: dict[int, str] | None, with_gradient: bool
    ) -> Iterator[tuple[int, TextOutput]]:
        for row, text in enumerate(texts):
            try:
                output = self._call(text, with_gradient)
            except SSAError as error:
                if failures is None:
                    raise
                failures[row] = str(error)
                continue
            if failures is not None and self._hops not in (None, len(output.A)):
                failures[row] = (
                    f"{quoted(self.name)} gave {len(output.A)} rows of A for this text, and "
                    f"{self._hops} for the first. Return the same hops for every text."
                )
            else:
                yield row, output

    def _countable_notes(self, output: TextOutput) -> list[Note]:
        notes = [] if sums_to_one(output.A).all() else [_NOT_NORMALISED]
        if wrapped_output.ALREADY_PROBABILITIES in output.notes:
            notes.append(wrapped_output.ALREADY_PROBABILITIES)
        if self._is_deterministic is False:
            notes.append(_NOT_DETERMINISTIC.format(name=quoted(self.name)))
        return [Note(text) for text in notes]

    def _call(self, text: Encoded, with_gradient: bool = False) -> TextOutput:
        """Run the function, and copy what it returns before another thread can run it."""
        with _user_code, torch.inference_mode(False), torch.set_grad_enabled(with_gradient):
            try:
                returned = self._forward(text.tolist())
            except (Exception, SystemExit) as error:
                raise self._failure("function", error) from error
            try:
                output = wrapped_output.read(returned, tuple(text), with_gradient)
                self._learn_labels(len(output.logits))
            except SSAError as error:
                raise SSAError(f"From {quoted(self.name)}: {error}") from None
        return output

    def _learn_labels(self, logits: int) -> None:
        """Check the number of logits against the labels, which are numbered by default."""
        labels = self.targets.get("label") or [str(index) for index in range(logits)]
        if self._logit_count not in (None, logits):
            raise SSAError(
                f"There are {logits} logits for this text, and there were {self._logit_count} for "
                "an earlier one. Return one for each label, for every text."
            )
        if logits and logits != len(labels):
            raise SSAError(
                f"There are {logits} logits and {len(labels)} labels. Give a label for each logit."
            )
        self._logit_count, self.targets = logits, {"label": labels} if logits else {}

    def _warn_if_nondeterministic(self, text: Encoded, output: TextOutput) -> TextOutput:
        """Read each text twice, until the function is known to be deterministic."""
        if self._is_deterministic:
            return output
        again = self._call(text)
        if wrapped_output.are_close(output, again):
            # A text of one token proves nothing, since that token always gets all the weight.
            self._is_deterministic = True if len(text) > 1 else None
            return output
        note = _NOT_DETERMINISTIC.format(name=quoted(self.name))
        if self._is_deterministic is None:
            warnings.warn(note, stacklevel=5)
        self._is_deterministic = False
        return replace(output, notes=(note, *output.notes))

    def _failure(self, part: str, error: BaseException) -> SSAError:
        cause = quoted(f"{type(error).__name__}: {error}", 300)
        return SSAError(
            f"The {part} of {quoted(self.name)} raised {cause}. Fix it, or try another text."
        )

    def __str__(self) -> str:
        return "a wrapped function"


def wrap(
    forward: Callable[[list[str]], Any],
    tokenize: Callable[[str], Iterable[str]] = str.split,
    labels: Iterable[str] | None = None,
    name: str = "mine",
) -> Model:
    """Make a `Model` of your own attention model, in any framework.

    The function is called for one text at a time, and never from two threads at once. No gradient
    accumulates in its parameters. Put the network in evaluation mode first.

    Args:
        forward: Takes a list of n tokens, and returns the tuple (A, logits), or A alone. A has
            shape (r, n) or (n,), and the logits (labels,); either may have a leading 1. Where
            torch's graph leads from A to the logits, results have `evidence`.
        tokenize: Takes a text, and returns its tokens as strings. They are shown as given.
        labels: A name for each logit. By default they are "0", "1" and so on.
        name: What captions, menus and errors call it.

    Returns:
        A model for `analyze`, `compare`, `evaluate`, `survey`, `faithfulness`, `watch` and the app.

    Example:
        >>> def longer_words(tokens):
        ...     lengths = [len(token) for token in tokens]
        ...     return [length / sum(lengths) for length in lengths]
        >>> ssa_core.wrap(longer_words).analyze("a big").A.tolist()
        [[0.25, 0.75]]
    """
    for argument, function in {"forward": forward, "tokenize": tokenize}.items():
        if not callable(function):
            raise SSAError(f"{argument} cannot be {describe_value(function)}. Give a function.")
    checked = None if labels is None else wrapped_output.checked_labels(labels)
    return Model(WrappedBackend(forward, tokenize, checked, checked_name(name)))
