"""A table in HTML, which many programs export under the name .xls."""

import io
import re
from collections import defaultdict
from functools import partial
from typing import Any

from ssa_core.common.errors import SSAError
from ssa_core.tables.grid import Grid, RowUnit, TableFile
from ssa_core.tables.isolation import run_isolated

_DOCUMENT = re.compile(r"\s*<(\?xml|!doctype|html|head|meta|table|workbook)\b", re.IGNORECASE)
_SUFFIXES = (".xls", ".html", ".htm", ".xml")


def read_html(source: TableFile, text: str, suffix: str) -> Grid | None:
    """Read the first table, or return None if the text is not markup."""
    if not (_DOCUMENT.match(text) or (suffix in _SUFFIXES and text.lstrip().startswith("<"))):
        return None
    if not re.search(r"(?i)<t[dh]\b", text):
        raise SSAError(f"{source.name} is HTML or XML with no table in HTML. Save it as CSV.")
    # pandas would choose and rename a header, so its cells are made ordinary ones.
    html = re.sub(r"(?i)(</?t)h(ead)?\b", lambda m: m[1] + ("body" if m[2] else "d"), text).encode()
    return run_isolated(source, "HTML table", len(html), partial(_read_first_table, source, html))


def _read_first_table(source: TableFile, html: bytes) -> Grid:
    import pandas as pd

    read: Any = partial(pd.read_html, flavor="lxml", encoding="utf-8", displayed_only=False)
    as_text: defaultdict[int, type] = defaultdict(lambda: str)
    first, *others = read(
        io.BytesIO(html), converters=as_text, thousands=None, keep_default_na=False
    )
    grid = Grid(source, "a table in HTML", unit=RowUnit.ROW)
    for line, cells in enumerate(first.to_numpy(), start=1):
        grid.add(line, cells)
    if others:
        grid.read_warnings[""] = f"Only the first of the tables in {source.name} is read."
    return grid
