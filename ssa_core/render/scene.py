"""A scene: all that a picture of one or two attentions shows, in words and shades."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from ssa_core.attention import Attention, cosines, sums_to_one
from ssa_core.common import phrases
from ssa_core.common.arrays import Floats
from ssa_core.common.formatting import printable, signed, truncate, visible
from ssa_core.render.alignment import align
from ssa_core.render.roles import Role, roles_of
from ssa_core.render.shading import Shading, shade
from ssa_core.render.stats import Answer, Stat, answers_of, remarks_on, stats_of

LONG_TEXT = 48  # past this many tokens, weights are so thin that a linear scale hides most
TOP_WORDS = 3


@dataclass(frozen=True)
class Map:
    """A number for each hop and token."""

    name: str
    meaning: str
    hops: Shading  # (r, n)
    together: Shading  # (1, n)
    top: list[list[int]]  # each hop's strongest tokens
    leading: list[int]  # and those of all hops together
    asides: list[str] = field(default_factory=list)  # a figure beside each hop's row


@dataclass(frozen=True)
class Pane:
    name: str
    row: str  # what a row is called: a hop, or a head
    tokens: list[str]
    labels: list[str]  # the tokens, shortened
    gaps: list[str]  # before each token, and after the last
    unknown: list[int]
    groups: list[int]  # tokens that cover the same characters in either pane share a group
    maps: dict[str, Map]
    squares: dict[str, Shading]
    stats: list[Stat]
    notes: list[str]
    answers: list[Answer]  # where there are several
    roles: list[Role]  # of each hop, where anything is known
    read_as: dict[str, str]  # by a token's index, the word that it was read as
    readings: list[str]  # the same in words, each once

    @property
    def brief(self) -> str:
        """The name and the figures, in one line."""
        *prediction, overlap, penalty = self.stats
        figures = [f"overlap {overlap.value}", f"P {penalty.value}"]
        return f"{self.name}: {', '.join([*(stat.value for stat in prediction), *figures])}"

    @property
    def summary(self) -> str:
        """The same, with the two parts of P."""
        return f"{self.brief} {self.stats[-1].detail}"

    @property
    def lines(self) -> list[str]:
        """What a picture that cannot be pointed at says in words: the answers and the readings."""
        answers = [f"{a.name}: {a.label} ({a.likelihood})" for a in self.answers]
        return [" · ".join(parts) for parts in (answers, self.readings) if parts]


@dataclass(frozen=True)
class Difference:
    """Where the overall attention of two panes differs, group by group."""

    labels: list[str]
    shading: Shading


@dataclass(frozen=True)
class Scene:
    panes: list[Pane]
    headline: str = ""
    difference: Difference | None = None
    remarks: list[str] = field(default_factory=list)


def scene_of(sides: Sequence[Attention], headline: str = "") -> Scene:
    """One attention, or two on shared scales."""
    alignment = align(*sides) if len(sides) == 2 else None
    groups = alignment.groups if alignment else [list(range(len(sides[0].tokens)))]
    panes = panes_of(sides, groups)
    if alignment is None:
        return Scene(panes, printable(headline))
    difference = (
        _difference(panes, alignment.labels, _is_long(groups)) if alignment.related else None
    )
    return Scene(panes, printable(headline), difference, remarks_on(sides))


def panes_of(sides: Sequence[Attention], groups: Sequence[list[int]]) -> list[Pane]:
    """Any number, on shared scales."""
    root = _is_long(groups)
    maps = {"attention": _attention(sides, root), "evidence": _evidence(sides, root)}
    squares = _squares([side.A for side in sides])
    panes, shown = [], cache(_shown)  # the frames of a replay have the same tokens
    for i, side in enumerate(sides):
        tokens, labels, gaps = shown(side.tokens, side.gaps)
        read_as = {i: truncate(visible(word)) for i, word in side.read_as.items()}
        readings = (f"{truncate(tokens[i])} read as {word}" for i, word in read_as.items())
        pane = Pane(
            name=printable(side.name),
            row=side.row,
            tokens=tokens,
            labels=labels,
            gaps=gaps,
            unknown=list(side.unknown),
            groups=groups[i],
            maps={name: each[i] for name, each in maps.items() if each},
            squares={mode: shadings[i] for mode, shadings in squares.items()},
            stats=stats_of(side),
            notes=[printable(note) for note in side.notes],
            answers=answers_of(side),
            roles=roles_of(side),
            read_as={str(i): word for i, word in read_as.items()},
            readings=list(dict.fromkeys(readings)),
        )
        panes.append(pane)
    return panes


def _shown(
    tokens: tuple[str, ...], gaps: tuple[str, ...]
) -> tuple[list[str], list[str], list[str]]:
    """The tokens, their labels and the gaps."""
    whole = [visible(token) for token in tokens]
    return whole, [truncate(token) for token in whole], [printable(gap) for gap in gaps]


def _is_long(groups: Sequence[list[int]]) -> bool:
    return max(len(set(side)) for side in groups) > LONG_TEXT


def _attention(sides: Sequence[Attention], root: bool) -> list[Map]:
    hops = shade([side.A for side in sides], "weight", ("blue",), root=root)
    means = [side.A.mean(axis=0, keepdims=True) for side in sides]
    # Never below three times an even share, so that evenly spread attention looks pale.
    floors = [min(1, 3 / mean.size) * float(mean.sum()) for mean in means]
    top = max(*floors, *(float(mean.max()) for mean in means))
    together = shade(means, "mean weight", ("blue",), top, root)
    maps = []
    for side, a, b in zip(sides, hops, together, strict=True):
        meaning = phrases.OF_ATTENTION
        if side.row == "head":
            meaning = "In each head, how the first token shares out a weight of 1."
        if not sums_to_one(side.A).all():
            meaning = "Each hop's weights, as they were given."
        maps.append(Map(phrases.ATTENTION, meaning, a, b, _top_tokens(a), _top_tokens(b)[0]))
    return maps


def _evidence(sides: Sequence[Attention], root: bool) -> list[Map]:
    """Signed by the labels' own order, so that a colour keeps its label when the answer flips.

    There are no such maps unless every side has evidence.
    """
    ends, matrices = [], []
    for side in sides:
        if side.evidence is None or side.prediction is None:
            return []
        values, pair = side.evidence.values, (side.evidence.towards, side.evidence.against)
        low, high = (label for label in side.prediction.probabilities if label in pair)
        ends.append((truncate(low, 24), truncate(high, 24)))
        matrices.append(values if high == side.evidence.towards else -values)
    hues, sums = ("orange", "teal"), [matrix.sum(axis=0, keepdims=True) for matrix in matrices]
    hops = shade(matrices, "evidence", hues, root=root)
    together = shade(sums, "evidence", hues, root=root)
    maps = []
    for (low, high), a, b in zip(ends, hops, together, strict=True):
        a, b = (replace(s, legend=replace(s.legend, ends=(low, high))) for s in (a, b))
        pushes = [signed(push) for push in a.values.sum(axis=1)]
        meaning = phrases.OF_EVIDENCE.format(high=high, low=low)
        maps.append(Map(phrases.EVIDENCE, meaning, a, b, _top_tokens(a), _top_tokens(b)[0], pushes))
    return maps


def _top_tokens(hops: Shading) -> list[list[int]]:
    """Each hop's strongest tokens, less those far weaker than its first."""
    sizes = np.abs(hops.values)
    ranked = np.argsort(-sizes, kind="stable")[:, :TOP_WORDS]
    strongest = np.take_along_axis(sizes, ranked, axis=1)
    counts = (strongest >= strongest[:, :1] / 10).sum(axis=1)
    return [row[:count] for row, count in zip(ranked.tolist(), counts.tolist(), strict=True)]


def _squares(attentions: list[Floats]) -> dict[str, list[Shading]]:
    products = [A @ A.T for A in attentions]
    less_identity = [G - np.eye(len(G), dtype=np.float32) for G in products]
    top = max(1, *(float(square.max()) for square in less_identity))
    angles = [cosines(A).astype(np.float32) for A in attentions]
    return {
        "product": shade(products, "AAᵀ", ("violet",)),
        "identity": shade(less_identity, "AAᵀ − I", ("orange", "violet"), top),
        "cosine": shade(angles, "cosine", ("violet",), top=1),
    }


def _difference(panes: list[Pane], labels: list[str], root: bool) -> Difference:
    left, right = (
        np.bincount(pane.groups, pane.maps["attention"].together.values[0], len(labels))
        for pane in panes
    )
    gap = (right - left).astype(np.float32)[None]
    # On the scale of the weights themselves, so that a slight difference looks slight.
    top = max(panes[0].maps["attention"].together.top, float(np.abs(gap).max()))
    (shading,) = shade([gap], "difference in mean weight", ("orange", "teal"), top, root)
    first, second = (f"more in {truncate(pane.name, 24)}" for pane in panes)
    if first == second:
        first, second = "more in the first", "more in the second"
    legend = replace(shading.legend, ends=(first, second))
    return Difference([truncate(visible(text)) for text in labels], replace(shading, legend=legend))
