"""Choosing among a file's tables: a workbook's sheets, the splits in JSON, or a zip's files."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from ssa_core.common.errors import SSAError, quoted
from ssa_core.tables.grid import Grid, TableFile

MOST_NAMED = 12


def choose_part(source: TableFile, sizes: Mapping[str, int], kind: str) -> str:
    """The one that was asked for, by name or number from 1. Or else `train`, or the longest."""
    names = list(sizes)
    if (wanted := source.sheet) is None:
        for_training = (name for name in names if PurePosixPath(name).stem.lower() == "train")
        longest = max(names, key=sizes.__getitem__)
        return longest if kind == "sheet" else next(for_training, longest)
    by_number = {str(number): name for number, name in enumerate(names, start=1)}
    by_case = {name.casefold(): name for name in names}
    if wanted in sizes:
        return wanted
    if found := by_case.get(wanted.casefold()) or by_number.get(wanted):
        return found
    raise SSAError(
        f"{source.name} has no {kind} {quoted(wanted)}. Choose one of: {_listed(names)}."
    )


def name_part(grid: Grid, chosen: str, sizes: Mapping[str, int], kind: str) -> Grid:
    """The grid, which now says what it is a part of."""
    if others := [name for name in sizes if name != chosen and sizes[name]]:
        grid.sheets = [chosen, *others]
        grid.format += f", the {kind} {quoted(chosen)} and not {_listed(others)}"
        if grid.source.sheet is None:
            grid.doubts["sheet"] = (
                f"Only the {kind} {quoted(chosen)} of {grid.name} is read, and not "
                f"{_listed(others)}. You can choose another."
            )
    return grid


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMED:,} more" if names[MOST_NAMED:] else ""
    return ", ".join(map(quoted, names[:MOST_NAMED])) + more
