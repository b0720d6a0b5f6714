"""A scene: all that a picture of one or two results shows, in words and shades."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np

from ssa_core.render.shading import Floats, Shading, shade
from ssa_core.render.wording import percent, printable, short
from ssa_core.text.tokens import Tokens

LONG_TEXT = 48  # past this many tokens, weights are so thin that a linear scale hides most
TOP_WORDS = 3


class Result(Protocol):
    """What is drawn of an `Analysis`."""

    @property
    def checkpoint(self) -> str: ...
    @property
    def tokenised(self) -> Tokens: ...
    @property
    def unknown(self) -> list[int]: ...
    @property
    def A(self) -> Floats: ...
    @property
    def evidence(self) -> Floats: ...
    @property
    def runner_up(self) -> str: ...
    @property
    def label(self) -> str: ...
    @property
    def probabilities(self) -> dict[str, float]: ...
    @property
    def overlap(self) -> float: ...
    @property
    def focus(self) -> float: ...
    @property
    def shared(self) -> float: ...
    @property
    def notes(self) -> list[str]: ...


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
class Stat:
    name: str
    value: str
    detail: str
    meaning: str
    parts: list[float]  # of a bar whose whole is 1


@dataclass(frozen=True)
class Pane:
    name: str
    tokens: list[str]
    labels: list[str]  # the tokens, shortened
    gaps: list[str]  # before each token, and after the last
    unknown: list[int]
    groups: list[int]  # tokens that cover the same characters in either pane share a group
    maps: dict[str, Map]
    squares: dict[str, Shading]
    stats: list[Stat]
    notes: list[str]

    @property
    def summary(self) -> str:
        """The checkpoint and its figures, in one line."""
        prediction, overlap, penalty = self.stats
        figures = f"overlap {overlap.value}, P {penalty.value} {penalty.detail}"
        return f"{self.name}: {prediction.value}, {figures}"


@dataclass(frozen=True)
class Difference:
    """Where the overall attention of two panes differs, group by group."""

    labels: list[str]
    shading: Shading


@dataclass(frozen=True)
class View:
    """What a viewer has chosen: the map, the mode of AAᵀ, and the hops pinned in each pane."""

    map: str = "attention"
    square: str = "product"
    hops: list[list[int]] = field(default_factory=list)

    def rows(self, pane: Pane, side: int) -> list[tuple[str, Shading, int]]:
        """What shades a pane's text: the name, shading and row of each pinned hop, or of all."""
        hops = [hop for pinned in self.hops[side : side + 1] for hop in pinned]
        chosen = pane.maps["attention" if len(hops) == 2 else self.map]
        pinned = [
            (f"hop {hop + 1}", chosen.hops, hop) for hop in hops if 0 <= hop < len(chosen.top)
        ]
        return pinned[:2] or [("all hops", chosen.together, 0)]


@dataclass(frozen=True)
class Scene:
    panes: list[Pane]
    headline: str = ""
    difference: Difference | None = None


def scene_of(results: Sequence[Result], headline: str = "") -> Scene:
    """One result, or two of the same text on shared scales."""
    groups, covered = _align([result.tokenised for result in results])
    root = len(covered) > LONG_TEXT
    attention, evidence = _attention(results, root), _evidence(results, root)
    squares = _squares([result.A for result in results])
    panes = []
    for i, result in enumerate(results):
        tokens = [printable(token) for token in result.tokenised.typed]
        pane = Pane(
            name=printable(result.checkpoint),
            tokens=tokens,
            labels=[short(token) for token in tokens],
            gaps=[printable(gap) for gap in result.tokenised.gaps],
            unknown=result.unknown,
            groups=groups[i],
            maps={"attention": attention[i], "evidence": evidence[i]},
            squares={mode: shadings[i] for mode, shadings in squares.items()},
            stats=_stats(result),
            notes=result.notes,
        )
        panes.append(pane)
    difference = _difference(panes, covered, root) if len(panes) == 2 else None
    return Scene(panes, printable(headline), difference)


def _attention(results: Sequence[Result], root: bool) -> list[Map]:
    hops = shade([result.A for result in results], "weight", ("blue",), root=root)
    means = [result.A.mean(axis=0, keepdims=True) for result in results]
    # Never below three times an even share, so that evenly spread attention looks pale.
    top = min(1, max(max(float(mean.max()), 3 / mean.size) for mean in means))
    together = shade(means, "mean weight", ("blue",), top, root)
    meaning = "Each hop shares out a weight of 1 among the tokens."
    return [
        Map("Where it looks", meaning, a, b, _top_tokens(a), _top_tokens(b)[0])
        for a, b in zip(hops, together, strict=True)
    ]


def _evidence(results: Sequence[Result], root: bool) -> list[Map]:
    """Signed by the labels' own order, so that a colour keeps its label when the answer flips."""
    ends, matrices = [], []
    for result in results:
        pair = (result.label, result.runner_up)
        low, high = (label for label in result.probabilities if label in pair)
        ends.append((short(low, 24), short(high, 24)))
        matrices.append(result.evidence if high == result.label else -result.evidence)
    hues, sums = ("orange", "teal"), [matrix.sum(axis=0, keepdims=True) for matrix in matrices]
    hops = shade(matrices, "evidence", hues, root=root)
    together = shade(sums, "evidence", hues, root=root)
    maps = []
    for (low, high), a, b in zip(ends, hops, together, strict=True):
        a, b = (replace(s, legend=replace(s.legend, ends=(low, high))) for s in (a, b))
        pushes = [f"{push:+.2f}".replace("-", "−") for push in a.values.sum(axis=1)]
        meaning = f"After each row, that hop's push: + to {high}, − to {low}."
        maps.append(Map("What counts", meaning, a, b, _top_tokens(a), _top_tokens(b)[0], pushes))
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
    cosines = [G / np.sqrt(np.outer(G.diagonal(), G.diagonal())) for G in products]
    return {
        "product": shade(products, "AAᵀ", ("violet",)),
        "identity": shade(less_identity, "AAᵀ − I", ("orange", "violet"), top=1),
        "cosine": shade(cosines, "cosine", ("violet",), top=1),
    }


def _stats(result: Result) -> list[Stat]:
    ranked = sorted(result.probabilities.items(), key=lambda item: -item[1])
    best, *others = [f"{short(label, 24)} {percent(p)}" for label, p in ranked]
    focus, shared = round(result.focus, 2), round(result.shared, 2)  # so that the sum adds up
    return [
        Stat(
            "Prediction",
            best,
            " · ".join(others),
            "The model's answer, and how sure it is.",
            [ranked[0][1]],
        ),
        Stat(
            "Overlap",
            f"{result.overlap:.2f}",
            "" if len(result.A) > 1 else "only one hop",
            "0 if the hops read different words, 1 if they are copies.",
            [result.overlap],
        ),
        Stat(
            "Penalty P",
            f"{focus + shared:.2f}",
            f"= focus {focus:.2f} + shared {shared:.2f}",
            "Focus grows as hops spread out, shared as they repeat.",
            [part / (focus + shared or 1) for part in (focus, shared)],
        ),
    ]


def _align(cuts: list[Tokens]) -> tuple[list[list[int]], list[str]]:
    """Each token's group, and each group's text. Tokens that overlap fall in one group."""
    spans = sorted((span, side) for side, cut in enumerate(cuts) for span in cut.spans)
    groups: list[list[int]] = [[] for _ in cuts]
    extents: list[list[int]] = []
    for (start, end), side in spans:
        if not extents or start >= extents[-1][1]:
            extents.append([start, end])
        extents[-1][1] = max(end, extents[-1][1])
        groups[side].append(len(extents) - 1)
    return groups, [cuts[0].text[start:end] for start, end in extents]


def _difference(panes: list[Pane], covered: list[str], root: bool) -> Difference:
    left, right = (
        np.bincount(pane.groups, pane.maps["attention"].together.values[0]) for pane in panes
    )
    gap = (right - left).astype(np.float32)[None]
    # On the scale of the weights themselves, so that a slight difference looks slight.
    top = panes[0].maps["attention"].together.top
    top = max(top, float(np.abs(gap).max()))
    (shading,) = shade([gap], "difference in mean weight", ("orange", "teal"), top, root)
    first, second = (f"more in {short(pane.name, 24)}" for pane in panes)
    legend = replace(shading.legend, ends=(first, second))
    return Difference([short(text) for text in covered], replace(shading, legend=legend))
