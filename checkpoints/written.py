"""Model-labelled sentences: filled-in templates, and contrasts joined from a corpus's sentences."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

_TEMPLATES = tomllib.loads(Path(__file__).with_name("templates.toml").read_text(encoding="utf-8"))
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


def fill_templates(count: int, rng: Random) -> Iterator[tuple[str, str]]:
    """Yield sentences and their labels. Each template of templates.toml is equally likely."""
    by_label = _TEMPLATES["frames"]
    templates = [(template, label) for label in by_label for template in by_label[label]]
    for template, label in rng.choices(templates, k=count):
        yield _fill_slots(template, rng) + _ending(rng), label


def make_contrast(positive: Sequence[str], negative: Sequence[str], rng: Random) -> tuple[str, str]:
    """Join a positive and a negative clause, and return the sentence with its label."""
    clauses = {"positive": rng.choice(positive), "negative": rng.choice(negative)}
    label, other = rng.sample(sorted(clauses), 2)
    main, aside = (clauses[kind].rstrip(" .!") for kind in (label, other))
    return rng.choice(_CONTRASTS).format(main=main, aside=aside) + _ending(rng), label


def _fill_slots(template: str, rng: Random) -> str:
    def choice(slot: re.Match[str]) -> str:
        return _fill_slots(rng.choice(_TEMPLATES["slots"][slot[1]].split("|")), rng)

    return " ".join(re.sub(r"\{(\w+)\}", choice, template).split())


def _ending(rng: Random) -> str:
    return rng.choices((".", "", "!"), (6, 3, 1))[0]
