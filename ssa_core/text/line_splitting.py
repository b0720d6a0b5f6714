"""Splitting a text into lines, each to be read as a text of its own."""

import re
from itertools import islice

from ssa_core.common import limits
from ssa_core.common.errors import SSAError
from ssa_core.text.tokens import is_blank

_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")


def split_lines(text: str) -> list[str]:
    """Return the lines that are not blank. Refuses more than the limit."""
    if len(text) > limits.LINES_CHARACTERS:
        raise SSAError(
            f"The lines have {len(text):,} characters in all, and the limit is "
            f"{limits.LINES_CHARACTERS:,}. Remove some, or read them as a table."
        )
    found = (match[0] for match in _LINE.finditer(text) if not is_blank(match[0]))
    lines = list(islice(found, limits.LINES + 1))
    if len(lines) > limits.LINES:
        raise SSAError(
            f"There are more than the limit of {limits.LINES} lines. "
            "Remove some, or read them as a table."
        )
    return lines
