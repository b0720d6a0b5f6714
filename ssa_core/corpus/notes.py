"""The notes that single results carry, counted over many texts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ssa_core.backend import BatchOutput, Note
from ssa_core.common.arrays import Indices
from ssa_core.common.errors import listed
from ssa_core.common.formatting import count
from ssa_core.tables.table import Table

Batches = Iterator[tuple[Indices, BatchOutput]]


class NoteCounter:
    """Which of some texts have each note, such as that of being in another language."""

    def __init__(self, texts: int) -> None:
        self._total = texts
        self._rows: dict[Note, list[int]] = defaultdict(list)

    def add(self, row: int, notes: Iterable[Note]) -> None:
        for note in notes:
            self._rows[note].append(row)

    def add_from(self, batches: Batches, rows: Sequence[int]) -> Batches:
        """Count the notes of a run over those rows, and pass its batches on."""
        for batch, output in batches:
            for index, notes in zip(batch.tolist(), output.notes, strict=False):
                self.add(rows[index], notes)
            yield batch, output

    def summary(self, table: Table | None = None) -> list[str]:
        """Each note with its count and first rows, or nothing if all are as rare as usual.

        Rows count from 0, or as the texts' `table` numbers them.
        """
        total = self._total
        if all(len(rows) < note.min_share * total for note, rows in self._rows.items()):
            return []
        unit = table.unit if table else "row"
        numbers = [row.line for row in table.rows] if table else range(total)
        lines = []
        for note, rows in sorted(self._rows.items(), key=lambda each: -len(each[1])):
            first = listed([str(numbers[row]) for row in sorted(rows)], "and", limit=3)
            where = f"{unit}s {first}" if len(rows) > 1 else f"{unit} {first}"
            lines.append(f"In {len(rows):,} of {count(total, 'text')} ({where}): {note.text}")
        return lines
