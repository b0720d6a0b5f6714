"""A folder or zip with a subfolder for each label, and a file for each text."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path, PurePosixPath

from ssa_core.common.errors import SSAError, quoted, quoted_list
from ssa_core.tables.grid import Grid, RowUnit, TableFile
from ssa_core.tables.sheet_choice import SPLITS, choose_part, note_chosen_part
from ssa_core.text.decoding import decode

NOT_DATA = re.compile(r"(^|/)((\.|readme|licen[cs]e)[^/]*|thumbs\.db|desktop\.ini)$", re.I)
_TEXT = re.compile(r"|\.(txt|text|md|eml|\d+|[\da-f]{8,})", re.I)  # mail is named by numbers
_TABLE = re.compile(r"\.([ct]sv|jsonl?|ndjson|xls.?|ods|parquet|feather|arrow|gz|bz2|xz)$", re.I)


def read_folder(source: TableFile, root: Path) -> Grid:
    def fail(error: OSError) -> None:
        raise error

    sizes: dict[str, int] = {}
    for folder, subfolders, names in os.walk(root, onerror=fail):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        for path in filter(Path.is_file, (Path(folder, name) for name in names)):
            sizes[path.relative_to(root).as_posix()] = path.stat().st_size
            source.require_rows(len(sizes))
    if grid := read_label_folders(source, sizes, lambda name: (root / name).read_bytes()):
        return grid
    raise SSAError(
        f"{source.name} is a folder, but has no subfolder for each label with a file for each "
        "text, as in good/1.txt and bad/2.txt. Arrange it so, or give one table's file."
    )


def read_label_folders(
    source: TableFile, sizes: Mapping[str, int], read: Callable[[str], bytes]
) -> Grid | None:
    """Read the files whose paths and sizes are given, or return None for another layout."""
    names = sorted(name for name in sizes if not NOT_DATA.search(name))
    by_split = defaultdict(list)
    for name, path in zip(names, map(PurePosixPath, names), strict=True):
        is_split = not SPLITS.isdisjoint((path.stem.lower(), path.parent.name.lower()))
        if path.parent.name and not is_split and _TEXT.fullmatch(path.suffix):
            by_split[str(path.parent.parent)].append(name)
    # One file in each subfolder is more likely a table of lines than a text.
    counts = {s: len(f) for s, f in by_split.items() if 1 < len(set(map(_label_of, f))) < len(f)}
    tables = sum(bool(_TABLE.search(name)) for name in names)
    if sum(counts.values()) <= 5 * tables or source.sheet in sizes:  # a table, with a few notes
        return None
    chosen = choose_part(source, counts, "folder")
    source.require_rows(counts[chosen])
    source.require_size(sum(sizes[name] for name in by_split[chosen]))
    grid = Grid(source, "a subfolder for each label", RowUnit.RECORD, ["text", "label", "file"])
    for number, name in enumerate(by_split[chosen], start=1):
        try:
            text, grid.encoding, warning = decode(read(name), quoted(name), source.encoding)
        except SSAError as error:
            grid.skip(number, str(error))
            continue
        grid.add(number, [text, _label_of(name), name])
        if warning:
            grid.read_warnings.setdefault("encoding", warning)
    if others := sorted(set(names).difference(*(by_split[split] for split in counts))):
        grid.read_warnings[""] = (
            f"These files are not texts of a label, and were not read: {quoted_list(others)}."
        )
    return note_chosen_part(grid, chosen, counts, "folder")


def _label_of(name: str) -> str:
    return name.split("/")[-2]
