"""Tokenising any number of texts a chunk at a time, so that memory stays bounded."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ssa_core.backend import Backend, TokenisedText
from ssa_core.common.arguments import is_sequence, require_list
from ssa_core.common.arrays import Encoded
from ssa_core.common.errors import SSAError

CHUNK_CHARACTERS = 150_000  # few enough that a page's Cancel answers soon
LARGE_CHUNK_CHARACTERS = 1_000_000  # more texts at once sort into batches with less padding


class Chunk(NamedTuple):
    """Consecutive texts, tokenised and encoded, ready for its `run` or `outputs`."""

    rows: list[int]  # their indices among all the texts
    tokens: list[TokenisedText]
    encoded: list[Encoded]


def encode_each(
    backend: Backend, texts: Iterable[str], problems: dict[int, str] | None = None, start: int = 0
) -> Iterator[tuple[int, TokenisedText, Encoded]]:
    """Yield each text's index, counted from `start`, with its tokens and their encoding.

    An unreadable text raises SSAError with its index, or is put in `problems` if that is given.
    """
    for row, text in enumerate(_without_copying(texts), start):
        try:
            tokens = backend.tokenise(text)
            encoded = backend.encode(tokens)
        except SSAError as error:
            if problems is None:
                raise error_in_text(row, error) from error.__cause__
            problems[row] = str(error)
        else:
            yield row, tokens, encoded


def tokenised_chunks(
    backend: Backend,
    texts: Iterable[str],
    problems: dict[int, str] | None = None,
    characters: int = CHUNK_CHARACTERS,
    start: int = 0,
) -> Iterator[Chunk]:
    """Group what `encode_each` yields into chunks of about so many characters.

    A slow model gets smaller chunks. No chunk is empty.
    """
    chunk, length = Chunk([], [], []), 0
    for row, tokens, encoded in encode_each(backend, texts, problems, start):
        chunk.rows.append(row)
        chunk.tokens.append(tokens)
        chunk.encoded.append(encoded)
        length += len(tokens.text)
        if length * backend.slowness >= characters:
            yield chunk
            chunk, length = Chunk([], [], []), 0
    if chunk.rows:
        yield chunk


def error_in_text(row: int, error: SSAError) -> SSAError:
    return SSAError(f"texts[{row}]: {error}")


def _without_copying(texts: Iterable[str]) -> Iterable[str]:
    """Leave a Series, an array or a stream as it is. `require_list` converts or refuses others."""
    is_array_or_table = hasattr(texts, "tolist") or hasattr(type(texts), "columns")
    if getattr(texts, "ndim", None) == 1 or (is_sequence(texts) and not is_array_or_table):
        return texts
    return require_list(texts, "texts", ordered=False)
