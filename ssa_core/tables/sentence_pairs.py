"""Noticing a second column of text, such as a hypothesis beside its premise."""

import re
from collections.abc import Sequence

from ssa_core.common.errors import quoted
from ssa_core.tables.columns import Column, name_key

NOT_SUPPORTED = "Sentence pairs are not supported: a network reads one text a row."
_HALF_OF_A_PAIR = re.compile(
    r"premise|hypothesis|(sentence|sent|question|text|s)[12ab]|textpair|前提|假设"
)
_PROSE = re.compile(r"\S+\s+\S+\s+\S|[^\x00-\u2e7f]{6}")  # three words, or a run of Chinese


def is_pair_column(name: str) -> bool:
    return bool(_HALF_OF_A_PAIR.fullmatch(name_key(name)))


def holds_text(column: Column) -> bool:
    if is_pair_column(column.name):
        return True
    prose = sum(bool(_PROSE.search(value[:200])) for value in column.values)
    is_constant = column.distinct == 1 < len(column.values)
    return prose > len(column.values) / 2 and not (
        column.categorical or column.numeric or is_constant
    )


def unread_text_warning(text_column: str, others: Sequence[str]) -> str:
    left_out = " and ".join(map(quoted, others[:3])) + (" and others" if len(others) > 3 else "")
    return f"Only {quoted(text_column)} is read, and not the text in {left_out}. {NOT_SUPPORTED}"
