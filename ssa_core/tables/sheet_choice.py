"""Choosing among a file's tables: a workbook's sheets, the splits in JSON, or a zip's files."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from ssa_core.common.errors import SSAError, quoted, quoted_list
from ssa_core.tables.grid import Grid, TableFile

SPLITS = {"train", "dev", "val", "valid", "validation", "test"}


def choose_part(source: TableFile, sizes: Mapping[str, int], kind: str) -> str:
    """Choose the part asked for, by name or number from 1; or else `train`, or the longest."""
    names = list(sizes)
    if (wanted := source.sheet) is None:
        for_training = (name for name in names if PurePosixPath(name).stem.lower() == "train")
        return next(for_training, max(names, key=sizes.__getitem__))
    by_number = {str(number): name for number, name in enumerate(names, start=1)}
    by_case = {name.casefold(): name for name in names}
    if found := wanted if wanted in sizes else (by_number | by_case).get(wanted.casefold()):
        return found
    raise SSAError(
        f"{source.name} has no {kind} {quoted(wanted)}. Choose one of: {quoted_list(names)}."
    )


def note_chosen_part(grid: Grid, chosen: str, sizes: Mapping[str, int], kind: str) -> Grid:
    """Record in the grid which part was read, and which were not."""
    if others := [name for name in sizes if name != chosen and sizes[name]]:
        grid.sheets = [chosen, *others]
        grid.format += f", the {kind} {quoted(chosen)} and not {quoted_list(others)}"
        if grid.source.sheet is None:
            grid.read_warnings["sheet"] = (
                f"Only the {kind} {quoted(chosen)} of {grid.name} is read, and not "
                f"{quoted_list(others)}. You can choose another."
            )
    return grid
