"""The hops' profiles over many texts, in words and shades."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ssa_core.common.formatting import truncate
from ssa_core.render.shading import Shading, shade

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class ProfileRow:
    words: list[str]
    focus: str
    flag: str
    examples: list[str]


@dataclass(frozen=True)
class ProfileRows:
    hops: list[ProfileRow]
    where: Shading


def profile_rows_of(
    surveys: Sequence[tuple["pd.DataFrame", "pd.Series[str]"]],
) -> list[ProfileRows]:
    """From each survey's `hops` and texts, on one scale."""
    places = [np.array(hops["where"].tolist(), dtype=np.float32) for hops, _ in surveys]
    top = max(3, *(float(place.max()) for place in places))
    shadings = shade(places, "times an even share", ("blue",), top)
    return [
        ProfileRows(
            [
                ProfileRow(
                    [truncate(word) for word in hop["words"]],
                    f"{hop['top_weight']:.2f}",
                    hop["flag"],
                    [truncate(texts[row], 240) for row in hop["examples"]],
                )
                for hop in hops.to_dict("records")
            ],
            shading,
        )
        for (hops, texts), shading in zip(surveys, shadings, strict=True)
    ]
