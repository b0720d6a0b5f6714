"""The names of a pair: NAME was trained with the penalty, and NAME-off without it."""

from pathlib import Path

_OFF = "-off"


def off_name(name: str) -> str:
    return name + _OFF


def on_name(name: str) -> str:
    """Return the name of the penalised checkpoint of a pair, which is also the pair's name."""
    return name.removesuffix(_OFF)


def twin_of(name: str) -> str:
    """Return the name of the other checkpoint of a pair."""
    return on_name(name) if name.endswith(_OFF) else off_name(name)


def off_path(path: Path) -> Path:
    return path.with_stem(off_name(path.stem))
