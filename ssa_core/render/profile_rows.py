"""The hops' profiles over many texts, formatted for the Dataset page."""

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
class ProfileTable:
    hops: list[ProfileRow]
    where: Shading  # attention by position in the text, (hops, bins)


def build_profile_tables(
    surveys: Sequence[tuple["pd.DataFrame", "pd.Series[str]"]],
) -> list[ProfileTable]:
    """Build a table from each survey's `hops` and texts, on one colour scale."""
    positions = [np.array(hops["where"].tolist(), dtype=np.float32) for hops, _ in surveys]
    top = max(3, *(float(matrix.max()) for matrix in positions))
    shadings = shade(positions, "times an even share", ("slate",), top)
    return [
        ProfileTable(_rows(hops, texts), shading)
        for (hops, texts), shading in zip(surveys, shadings, strict=True)
    ]


def _rows(hops: "pd.DataFrame", texts: "pd.Series[str]") -> list[ProfileRow]:
    return [
        ProfileRow(
            words=[truncate(word) for word in hop["words"]],
            focus=f"{hop['top_weight']:.2f}",
            flag=hop["flag"],
            examples=[truncate(texts[row], 240) for row in hop["examples"]],
        )
        for hop in hops.to_dict("records")
    ]
