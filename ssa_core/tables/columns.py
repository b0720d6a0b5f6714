"""Finding which of a table's columns hold the text and the label."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass

from ssa_core.common.errors import SSAError, quoted
from ssa_core.tables.grid import Row
from ssa_core.text.normalise import normalise

_TEXT_NAMES = re.compile(
    r"(review|full|tweet|comment|question|message)?"
    r"(text|sentence|review|comment|question|content|body|tweet|message|document|utterance"
    r"|phrase|feedback|abstract)s?|texte|texto|文本|评论|评论内容|内容|句子|评价"
)
_LABEL_NAMES = re.compile(
    r"(label|sentiment|star|rating|target|polarity|score|topic|tag|type|intent|emotion)s?"
    r"|class|category|cats|gold|y|标签|类别|分类|情感|评分"
)
_INDEX_NAMES = re.compile(r"|unnamed\d*|index|idx|id|no|row|序号|编号")
_TEXT_PATHS = re.compile(r".+\.(text|user\.content)")  # inside nested values
_LABEL_PATHS = re.compile(r".+\.(labels?|value\.choices|assistant\.content)")
_DATE_WORDS = "mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|[ap]m"
NUMBER = re.compile(  # or a date, or a time
    r"[-+]?[\d.,:/ -]*\d|(?=.{,50}$)(?=.*(\d:\d\d|\d{4}))"
    rf"(\b(?i:{_DATE_WORDS})[a-z]{{,6}}\b|\b[A-Z]{{2,3}}[TC]\b|[-+\d.,:/ ()TZ年月日上下午\u202f])++"
)
SAMPLE_ROWS = 2_000


def name_key(name: str) -> str:
    return re.sub(r"[\W_]", "", normalise(name))


def is_header_name(cell: str) -> bool:
    name = name_key(cell) if len(cell) < 30 and not cell.endswith((".", "!", "?")) else ""
    return bool(_TEXT_NAMES.fullmatch(name) or name in ("label", "labels", "标签"))


def is_label_name(cell: str) -> bool:
    return bool(_LABEL_NAMES.fullmatch(name_key(cell[:30])))


def is_index_name(cell: str) -> bool:
    return bool(_INDEX_NAMES.fullmatch(name_key(cell[:30])))


@dataclass(frozen=True)
class Column:
    name: str
    values: list[str]  # a sample of the cells that are not empty

    @property
    def numeric(self) -> bool:
        return sum(bool(NUMBER.fullmatch(v)) for v in self.values) >= 0.9 * len(self.values)

    @property
    def mean_length(self) -> float:
        """The mean length in bytes, which is fairer to Chinese than a count of characters."""
        return sum(len(value.encode(errors="replace")) for value in self.values) / len(self.values)

    @property
    def distinct(self) -> int:
        return len({value.casefold() for value in self.values})

    @property
    def categorical(self) -> bool:
        return self.distinct <= min(200, 0.6 * len(self.values)) and self.mean_length < 40

    @property
    def is_index(self) -> bool:
        unique = self.distinct == len(self.values) > 2
        is_time = self.numeric and self.mean_length >= 8
        return is_index_name(self.name) or is_time or (unique and self.numeric)


def sample_rows(rows: Sequence[Row]) -> list[Row]:
    """Sample at random, since every nth row may miss a label."""
    return sorted(random.Random(0).sample(rows, min(len(rows), SAMPLE_ROWS)))


def sample_columns(names: Sequence[str], rows: Sequence[Row]) -> dict[int, Column]:
    """Sample the columns that are not empty, keyed by position."""
    sample = [row.cells for row in sample_rows(rows)]
    values = [[c[i] for c in sample if i < len(c) and c[i]] for i in range(len(names))]
    return {i: Column(name, values[i]) for i, name in enumerate(names) if values[i]}


def text_candidates(columns: dict[int, Column]) -> list[int]:
    """Find the columns that could be the text: one, unless the table is ambiguous."""
    textual = {i: column for i, column in columns.items() if not column.numeric}
    if named := _match_names(textual, "text", _TEXT_NAMES, _TEXT_PATHS):
        return named
    not_labels = {i: c for i, c in textual.items() if not is_label_name(c.name)}
    free_text = {i: c for i, c in not_labels.items() if not c.categorical}
    likely = free_text or not_labels or textual or columns
    longest = max(column.mean_length for column in likely.values())
    long = [i for i, column in likely.items() if column.mean_length > longest / 2.5]
    prose = [i for i in long if any(" " in v or not v.isascii() for v in likely[i].values)]
    return prose or long


def label_candidates(columns: dict[int, Column], text: int) -> list[int]:
    """Find the columns that could be the label: none, one, or several if it is ambiguous."""
    others = {i: column for i, column in columns.items() if i != text}
    if named := _match_names(others, "label", _LABEL_NAMES, _LABEL_PATHS):
        return named
    others = {i: column for i, column in others.items() if not column.is_index}
    if repeating := [i for i, column in others.items() if column.categorical]:
        return [i for i in repeating if others[i].distinct > 1] or repeating
    return [i for i, c in others.items() if len(c.values) < 10 and c.mean_length < 20]


def _match_names(
    columns: dict[int, Column], best: str, usual: re.Pattern[str], nested: re.Pattern[str]
) -> list[int]:
    names = {i: name_key(re.sub(r" \(\d+\)$", "", c.name)) for i, c in columns.items()}
    exact = [i for i in names if names[i] == best]
    paths = [i for i, column in columns.items() if nested.fullmatch(column.name)]
    return exact or [i for i in names if usual.fullmatch(names[i])] or paths


def find_column(wanted: str, names: list[str], file: str) -> int:
    """Find a column by its exact name, its normalised name, or its number from 1."""
    for key in (str, name_key):
        keys = [key(name) for name in names]
        if key(wanted) and key(wanted) in keys:
            return keys.index(key(wanted))
    if wanted in (numbers := [str(i + 1) for i in range(len(names))]):
        return numbers.index(wanted)
    choices = ", ".join(map(quoted, names))
    raise SSAError(f"{file} has no column {quoted(wanted)}. Choose one of: {choices}.")
