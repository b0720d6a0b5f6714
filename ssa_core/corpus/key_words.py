"""Each text's own key words: those with the most evidence for its prediction."""

from collections.abc import Iterable
from typing import NamedTuple

from ssa_core.backend import Backend, TokenisedText
from ssa_core.common.arguments import require_int, require_list
from ssa_core.common.errors import SSAError, Unsupported
from ssa_core.models.chunks import LARGE_CHUNK_CHARACTERS, tokenised_chunks
from ssa_core.models.model import Model, backend_of, target_of
from ssa_core.text.whole_words import JoinedWords, is_punctuation


class KeyWord(NamedTuple):
    word: str  # as typed
    start: int
    end: int
    evidence: float  # for the predicted label: the sum of its tokens' `token_evidence`


def has_key_words(model: Model, texts: Iterable[str]) -> bool:
    """Tell whether `key_words` can answer. A wrapped function is tried on a few of the texts."""
    try:
        backend_of(model).require_evidence(texts)
    except Unsupported:
        return False
    return True


def key_words(
    model: Model, texts: Iterable[str], target: str | None = None, count: int = 3
) -> list[list[KeyWord]]:
    """Find up to `count` words of each text that support its prediction, strongest first.

    An unreadable text has none. A model without evidence raises `Unsupported`.
    """
    backend, texts = backend_of(model), require_list(texts, "texts", ordered=False)
    count = require_count(count)
    backend.require_evidence(texts)
    target = target_of(model, target)
    found: list[list[KeyWord]] = [[] for _ in texts]
    for chunk in tokenised_chunks(backend, texts, problems={}, characters=LARGE_CHUNK_CHARACTERS):
        for batch, output in backend.run_with_evidence(chunk.encoded, [target], failures={}):
            for i, evidence in zip(batch.tolist(), output.evidence[target].tolist(), strict=True):
                found[chunk.rows[i]] = strongest_words(backend, chunk.tokens[i], evidence, count)
    return found


def require_count(count: object) -> int:
    if (number := require_int(count, "count")) < 1:
        raise SSAError(f"count cannot be {number}. Give a whole number of 1 or more.")
    return number


def strongest_words(
    backend: Backend, tokens: TokenisedText, evidence: list[float], count: int
) -> list[KeyWord]:
    """A text's key words, from the evidence of its tokens and of any padding after them."""
    words = backend.words(tokens)
    if isinstance(words, JoinedWords):
        evidence = [sum(evidence[token] for token in of_word) for of_word in words.tokens]
    found: list[KeyWord] = []
    for i in sorted(range(len(words.words)), key=evidence.__getitem__, reverse=True):
        if len(found) == count or not evidence[i] > 0:
            break
        if not is_punctuation(words.words[i]):
            start, end = words.spans[i]
            found.append(KeyWord(tokens.text[start:end], start, end, evidence[i]))
    return found
