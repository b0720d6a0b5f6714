"""`make bench`: print each measurement beside its baseline, and then whether its target is met.

`python -m benchmarks PART...` runs only some parts.
"""

import sys
from importlib import import_module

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

if unknown := [part for part in sys.argv[1:] if part not in PARTS]:
    sys.exit(f"There is no part {unknown[0]!r}. Choose among: {', '.join(PARTS)}.")

measurements = []
print("| Work | Result | Baseline | Ratio |\n|---|---|---|---|")
for part in sys.argv[1:] or PARTS:
    for row in import_module(f"benchmarks.{part}").rows():
        print(f"| {row.work} | {row.ours} | {row.baseline} | {row.ratio} |", flush=True)
        measurements.append(row)

print("\n| Work | Target | Met |\n|---|---|---|")
for row in measurements:
    if row.target:
        print(f"| {row.work} | {row.target} | {'yes' if row.met else '**no**'} |")
