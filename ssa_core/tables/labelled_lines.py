"""Lines that have a label at one end, with no usual delimiter before the text."""

import re
from collections import Counter

from ssa_core.tables.grid import Grid, TableFile

_LABELS = r"(?i:pos|neg|neu|positive|negative|neutral|spam|ham|true|false|subjective|objective)"
_FASTTEXT = re.compile(r"(?<!\S)__label__(\S+)")
_LAYOUTS = {  # by display name
    "a label, a mark and the text": (r"(?P<label>[\w-]+)(?: ?(?:\|\|\||::) ?|@)(?P<text>.+)",),
    "a label, a space and the text": (
        rf"(?P<label>[-+]?\d{{1,2}}|{_LABELS}|[A-Z]{{2,}}:[a-z]+) (?P<text>.+)",
        r"(?P<label>[a-z][\w/-]{1,29}|[A-Z_]{3,30}) (?P<text>[^a-z].*)",
    ),
    "the text, a mark and a label": (r"(?P<text>.*\S)(?:@|\|\|\|| \|\|\| |#|::)(?P<label>[\w-]+)",),
    "the text, a space and a label": (rf"(?P<text>.*[.!?]) (?P<label>[-+]?\d|{_LABELS})",),
}


def read_labelled_lines(
    source: TableFile, lines: list[str], sample: list[str], delimiter: str | None
) -> Grid | None:
    """Read the lines if nearly all have one layout. `delimiter` is the one detected, if any."""
    sample = [line.strip() for line in sample]
    tags = [_FASTTEXT.findall(line) for line in sample]
    delimiter_in_tag = delimiter and any(delimiter in tag for found in tags for tag in found)
    if 2 * sum(map(bool, tags)) > len(sample) and not delimiter_in_tag:
        return _read_fasttext(source, lines)
    if delimiter and all(delimiter in line for line in sample) and delimiter != "|":
        return None
    # A sorted file has one label at its start, so look all through it.
    spread = [line.strip() for line in lines[:: len(lines) // 2_000 + 1] if line.strip()]
    for name, patterns in _LAYOUTS.items():
        for pattern in map(re.compile, patterns):
            matches = list(filter(None, map(pattern.fullmatch, spread)))
            if len(matches) >= 0.98 * len(spread) and _are_labelled(matches):
                return _read_layout(Grid(source, name, header=["text", "label"]), lines, pattern)
    return None


def _are_labelled(matches: list[re.Match[str]]) -> bool:
    """Check that a few labels recur, and do not start a phrase as "5" does in "5 stars for…"."""
    if not 1 < len({match["label"] for match in matches}) <= len(matches) / 3:
        return False
    starts = Counter(match["text"].strip().partition(" ")[0].removesuffix("s") for match in matches)
    ((start, times),) = starts.most_common(1)
    return times < 0.8 * len(matches) or not (start.islower() or start == "I")


def _read_fasttext(source: TableFile, lines: list[str]) -> Grid:
    grid = Grid(source, "fastText", header=["text", "label"])
    for number, line in enumerate(lines, start=1):
        text = _FASTTEXT.sub("", line).strip().removeprefix(", ")
        grid.add(number, [text, ", ".join(_FASTTEXT.findall(line))])
    return grid


def _read_layout(grid: Grid, lines: list[str], pattern: re.Pattern[str]) -> Grid:
    for number, line in enumerate(lines, start=1):
        match = pattern.fullmatch(line.strip())
        grid.add(number, match.group("text", "label") if match else [line])
    grid.read_warnings["delimiter"] = (
        f"Each line of {grid.name} is read as {grid.format}. "
        "If the lines are texts alone, give none as the delimiter."
    )
    return grid
