"""Model-labelled sentences: filled-in frames, and contrasts joined from a corpus's sentences."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

_FRAMES = tomllib.loads(Path(__file__).with_name("frames.toml").read_text(encoding="utf-8"))
# In each, the clause that decides the label is {main}.
_CONTRASTS = (
    *["{aside} , but {main}", "{aside} but {main}"] * 3,
    "{aside} . but {main}",
    "{aside} . however , {main}",
    "{aside} , yet {main}",
    "although {aside} , {main}",
    "even though {aside} , {main}",
    "while {aside} , {main}",
    "{main} , even though {aside}",
    "{main} , even if {aside}",
)


def framed(count: int, rng: Random) -> Iterator[tuple[str, str]]:
    """Sentences and their labels, as many from each frame."""
    frames = [(frame, label) for label, own in _FRAMES["frames"].items() for frame in own]
    for frame, label in rng.choices(frames, k=count):
        yield _filled(frame, rng) + _ending(rng), label


def contrast(positive: Sequence[str], negative: Sequence[str], rng: Random) -> tuple[str, str]:
    """A sentence with a clause of each kind, and its label."""
    clauses = {"positive": rng.choice(positive), "negative": rng.choice(negative)}
    label, other = rng.sample(sorted(clauses), 2)
    main, aside = (clauses[kind].rstrip(" .!") for kind in (label, other))
    return rng.choice(_CONTRASTS).format(main=main, aside=aside) + _ending(rng), label


def _filled(frame: str, rng: Random) -> str:
    def choice(slot: re.Match[str]) -> str:
        return _filled(rng.choice(_FRAMES["slots"][slot[1]].split("|")), rng)

    return " ".join(re.sub(r"\{(\w+)\}", choice, frame).split())


def _ending(rng: Random) -> str:
    return rng.choices((".", "", "!"), (6, 3, 1))[0]
