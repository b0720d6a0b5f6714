"""A transformer's subwords as they were typed, without the marks of its vocabulary."""

from dataclasses import dataclass

from ssa_core.common.arrays import Ids
from ssa_core.common.errors import SSAError
from ssa_core.pretrained.transformer import Transformer
from ssa_core.text.tokens import validate_text

_CONTINUED = "·"  # for a subword with only the later bytes of a character


@dataclass(frozen=True)
class TypedSubwords:
    text: str
    ids: Ids
    typed: list[str]  # slices of the text, but for the tokens that the tokeniser adds
    gaps: list[str]
    spans: list[tuple[int, int]]


def typed_subwords(text: str, transformer: Transformer) -> TypedSubwords:
    """Tokenise a text. Refuses one that is empty or too long."""
    text = validate_text(text)
    ids, offsets, is_added = transformer.tokenise(text)
    if is_added.all():
        raise SSAError("The model finds no word piece in this text. Type some words.")
    names = transformer.ids_to_tokens(ids)
    typed, gaps, spans, end = [], [], [], 0
    for index, (first, last) in enumerate(offsets.tolist()):
        if is_added[index]:
            typed.append(names[index])
            gaps.append(" " if index else "")
            spans.append((end, end))
            continue
        if not names[index].strip("▁") and text[first:last].strip():
            last = first  # SentencePiece adds this space, and gives it the next token's place
        piece = text[max(first, end) : last]
        is_blank = not piece.strip()
        start = max(first, end) + (0 if is_blank else len(piece) - len(piece.lstrip()))
        if not piece:  # an offset may leave out the space that is all of its token
            piece = _CONTINUED if last > first else " "
        follows_added = index > 0 and is_added[index - 1]
        follows_line_end = index > 0 and typed[-1].isspace() and "\n" in typed[-1]
        typed.append(piece if is_blank else piece.lstrip())
        gaps.append(text[end:start] or ("\n" if follows_line_end else " " if follows_added else ""))
        end = max(start, last)
        spans.append((start, end))
    return TypedSubwords(text, ids, typed, [*gaps, "" if is_added[-1] else text[end:]], spans)
