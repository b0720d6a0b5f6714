"""`make bench`: each row beside its baseline. `python -m benchmarks PART...` runs some parts."""

import sys
from importlib import import_module

from benchmarks.measurements import HEADER

PARTS = (
    "keys",
    "pages",
    "site",
    "tables",
    "library",
    "words",
    "search",
    "peers",
    "transformer",
    "limits",
)

print(HEADER)
for part in sys.argv[1:] or PARTS:
    for row in import_module(f"benchmarks.{part}").rows():
        print(row, flush=True)
