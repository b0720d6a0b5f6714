"""Finding which of a table's columns hold the text and the label."""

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
    r"|class|category|gold|y|标签|类别|分类|情感|评分"
)
_INDEX_NAMES = re.compile(r"|unnamed\d*|index|idx|id|no|row|序号|编号")
NUMBER = re.compile(r"[-+]?[\d.,:/ -]*\d")
SAMPLE = 2_000  # rows


def plain_name(name: str) -> str:
    return re.sub(r"[\W_]", "", normalise(name))


def is_known_name(cell: str) -> bool:
    name = plain_name(cell) if len(cell) < 30 and not cell.endswith((".", "!", "?")) else ""
    return bool(_TEXT_NAMES.fullmatch(name) or name in ("label", "labels", "标签"))


def is_label_name(cell: str) -> bool:
    return bool(_LABEL_NAMES.fullmatch(plain_name(cell[:30])))


def is_index_name(cell: str) -> bool:
    return bool(_INDEX_NAMES.fullmatch(plain_name(cell[:30])))


@dataclass(frozen=True)
class Column:
    name: str
    values: list[str]  # a sample of those that are not empty

    @property
    def numeric(self) -> bool:
        return sum(bool(NUMBER.fullmatch(v)) for v in self.values) >= 0.9 * len(self.values)

    @property
    def length(self) -> float:
        """The mean length in bytes, which is fairer to Chinese than characters are."""
        return sum(len(value.encode(errors="replace")) for value in self.values) / len(self.values)

    @property
    def distinct(self) -> int:
        return len({value.casefold() for value in self.values})

    @property
    def categorical(self) -> bool:
        return self.distinct <= min(200, 0.6 * len(self.values)) and self.length < 40

    @property
    def counts_rows(self) -> bool:
        unique = self.distinct == len(self.values) > 2
        return is_index_name(self.name) or (unique and self.numeric)


def columns_of(names: Sequence[str], rows: Sequence[Row]) -> dict[int, Column]:
    """The columns that have anything in them, by position."""
    sample = [row.cells for row in rows[:: len(rows) // SAMPLE + 1]]
    values = [[c[i] for c in sample if i < len(c) and c[i]] for i in range(len(names))]
    return {i: Column(name, values[i]) for i, name in enumerate(names) if values[i]}


def text_candidates(columns: dict[int, Column]) -> list[int]:
    """The columns that could be the text: one, unless the table is ambiguous."""
    wordy = {i: column for i, column in columns.items() if not column.numeric}
    if named := _by_name(wordy, "text", _TEXT_NAMES):
        return named
    unnamed = {i: c for i, c in wordy.items() if not is_label_name(c.name)}
    free = {i: c for i, c in unnamed.items() if not c.categorical} or unnamed or wordy or columns
    longest = max(column.length for column in free.values())
    spaced = {i for i, c in free.items() if any(" " in v or not v.isascii() for v in c.values)}
    long = [i for i, column in free.items() if column.length > longest / 2.5]
    return [i for i in long if i in spaced] or long


def label_candidates(columns: dict[int, Column], text: int) -> list[int]:
    """The columns that could be the label: none, one, or several if the table is ambiguous."""
    others = {i: column for i, column in columns.items() if i != text}
    if named := _by_name(others, "label", _LABEL_NAMES):
        return named
    others = {i: column for i, column in others.items() if not column.counts_rows}
    if repeating := [i for i, column in others.items() if column.categorical]:
        return [i for i in repeating if others[i].distinct > 1] or repeating
    return [i for i, column in others.items() if len(column.values) < 10 and column.length < 20]


def _by_name(columns: dict[int, Column], best: str, usual: re.Pattern[str]) -> list[int]:
    names = {i: plain_name(re.sub(r" \(\d+\)$", "", column.name)) for i, column in columns.items()}
    exact = [i for i in names if names[i] == best]
    return exact or [i for i in names if usual.fullmatch(names[i])]


def position_of(wanted: str, names: list[str], file: str) -> int:
    """A column by its name, in any case, or by its number from 1."""
    for spell in (str, plain_name):
        if spell(wanted) and spell(wanted) in (spelled := [spell(name) for name in names]):
            return spelled.index(spell(wanted))
    if wanted in (numbers := [str(i + 1) for i in range(len(names))]):
        return numbers.index(wanted)
    choices = ", ".join(map(quoted, names))
    raise SSAError(f"{file} has no column {quoted(wanted)}. Choose one of: {choices}.")
