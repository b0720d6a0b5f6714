"""A scene: the formatted text and shaded matrices that a picture of attention shows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from ssa_core.attention import Attention, cosines, sums_to_one
from ssa_core.common import phrases
from ssa_core.common.arrays import Floats
from ssa_core.common.formatting import format_signed, printable, truncate, visible_token
from ssa_core.render.alignment import align
from ssa_core.render.evidence_axis import evidence_axis
from ssa_core.render.flow import Flow, build_flow
from ssa_core.render.heads_data import HeadsData
from ssa_core.render.roles import PushAxis, Role, build_push_axis, build_roles
from ssa_core.render.shading import Shading, shade
from ssa_core.render.stats import (
    Answer,
    Stat,
    build_answers,
    build_stats,
    comparison_remarks,
    query_label,
    query_title,
)

SQRT_SCALE_ABOVE = 48  # tokens. In a longer text, a linear scale would hide most weights.
TOP_TOKENS = 3
MAX_SCALE_TOP = 1.001  # a weight is at most 1, but for rounding


@dataclass(frozen=True)
class TokenMap:
    """A shaded value for each hop and token: attention or evidence."""

    name: str
    meaning: str
    hops: Shading  # (r, n)
    overall: Shading  # (1, n): the mean attention, or the summed evidence
    top: list[list[int]]  # each hop's strongest tokens
    overall_top: list[int]  # the strongest tokens over all hops
    hop_totals: list[str] = field(default_factory=list)  # each hop's summed evidence, formatted
    is_whole_model: bool = False  # `overall` is of all a transformer's layers, not of these rows


@dataclass(frozen=True)
class Pane:
    """All that is drawn of one `Attention`. It is sent to the browser as JSON."""

    name: str
    row: str  # what a row is called: a hop, or a head
    tokens: list[str]
    labels: list[str]  # the tokens, shortened
    gaps: list[str]  # before each token, and after the last
    unknown: list[int]
    groups: list[int]  # tokens that cover the same characters in either pane share a group
    maps: dict[str, TokenMap]
    gram: dict[str, Shading]  # AAᵀ, by display mode
    stats: list[Stat]
    notes: list[str]
    answers: list[Answer]  # one for each target, if the model has several
    roles: list[Role]  # one for each hop, or none
    push_axis: PushAxis | None
    read_as: dict[str, str]  # the word that was substituted for a token, by token index
    substitutions: list[str]  # each distinct substitution, as a phrase
    query: int | None = None  # the token whose attention a transformer's rows are
    query_label: str = ""

    @property
    def short_summary(self) -> str:
        """The name, prediction, overlap and P, in one line."""
        *prediction, overlap, penalty = self.stats
        figures = [f"overlap {overlap.value}", f"P {penalty.value}"]
        return f"{self.name}: {', '.join([*(stat.value for stat in prediction), *figures])}"

    @property
    def summary(self) -> str:
        """The short summary, followed by the two terms of P."""
        return f"{self.short_summary} ({self.stats[-1].detail})"

    @property
    def idle_notes(self) -> list[str]:
        """A sentence for each hop whose scores are low, for formats that have no rows."""
        roles = enumerate(self.roles, start=1)
        return [f"{self.row.title()} {number}: {role.note}." for number, role in roles if role.note]

    @property
    def lines(self) -> list[str]:
        """The answers and substitutions as lines of text, for formats without hover."""
        answers = [f"{a.name}: {a.label} ({a.percent})" for a in self.answers]
        return [" · ".join(parts) for parts in (answers, self.substitutions) if parts]


@dataclass(frozen=True)
class ScaleTops:
    """The values of the strongest shades: of A, of its mean over the hops, and of AAᵀ."""

    weight: float = 0
    mean: float = 0
    product: float = 0

    def __post_init__(self) -> None:
        if not all(0 <= top <= MAX_SCALE_TOP for top in vars(self).values()):
            raise ValueError(f"{self} is no scale of attention.")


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
    flow: Flow | None = None  # only with one pane
    heads: HeadsData | None = None  # where one transformer's heads can be explored


def build_scene(
    sides: Sequence[Attention], headline: str = "", shows_evidence: bool = False
) -> Scene:
    """Build the scene of one attention, or of two on shared colour scales.

    Without a `headline`, a transformer gets one on its query, worded by `shows_evidence`.
    """
    alignment = align(*sides) if len(sides) == 2 else None
    groups = alignment.groups if alignment else [list(range(len(sides[0].tokens)))]
    panes = build_panes(sides, groups)
    if alignment is None:
        template = phrases.EVIDENCE_TITLE if shows_evidence else phrases.QUERY_TITLE
        headline = headline or query_title(sides[0], template)
        return Scene(panes, printable(headline), flow=build_flow(sides[0]))
    difference = _difference(panes, alignment.labels) if alignment.related else None
    return Scene(panes, printable(headline), difference, comparison_remarks(sides))


def build_panes(
    sides: Sequence[Attention], groups: Sequence[list[int]], min_tops: ScaleTops | None = None
) -> list[Pane]:
    """Build a pane for each attention, on shared colour scales that reach `min_tops` at least."""
    sqrt_scale, min_tops = _needs_sqrt_scale(groups), min_tops or ScaleTops()
    maps = {
        "attention": _attention_maps(sides, sqrt_scale, min_tops),
        "evidence": _evidence_maps(sides, sqrt_scale),
    }
    gram = _gram_shadings([side.A for side in sides], min_tops.product)
    display_strings = cache(_display_strings)  # the frames of a replay have the same tokens
    panes = []
    for i, side in enumerate(sides):
        tokens, labels, gaps = display_strings(side.shown, side.gaps)
        read_as = {i: truncate(visible_token(word)) for i, word in side.read_as.items()}
        substitutions = (f"{truncate(tokens[i])} read as {word}" for i, word in read_as.items())
        pane = Pane(
            name=printable(side.name),
            row=side.row,
            tokens=tokens,
            labels=labels,
            gaps=gaps,
            unknown=list(side.unknown),
            groups=groups[i],
            maps={name: each[i] for name, each in maps.items() if each},
            gram={mode: shadings[i] for mode, shadings in gram.items()},
            stats=build_stats(side),
            notes=[printable(note) for note in side.notes],
            answers=build_answers(side),
            roles=build_roles(side),
            push_axis=build_push_axis(side),
            read_as={str(i): word for i, word in read_as.items()},
            substitutions=list(dict.fromkeys(substitutions)),
            query=side.query,
            query_label=query_label(side),
        )
        panes.append(pane)
    return panes


def _display_strings(tokens: Sequence[str], gaps: Sequence[str]) -> tuple[list[str], ...]:
    """Return the printable tokens, their shortened labels, and the gaps."""
    whole = _map_distinct(visible_token, tokens)
    return whole, _map_distinct(truncate, whole), _map_distinct(printable, gaps)


def _map_distinct(convert: Callable[[str], str], strings: Sequence[str]) -> list[str]:
    """Convert each distinct string once, as most of a long text's recur."""
    converted = {string: convert(string) for string in set(strings)}
    return [converted[string] for string in strings]


def _needs_sqrt_scale(groups: Sequence[list[int]]) -> bool:
    return max(len(set(side)) for side in groups) > SQRT_SCALE_ABOVE


def _attention_maps(
    sides: Sequence[Attention], sqrt_scale: bool, min_tops: ScaleTops
) -> list[TokenMap]:
    weights = [side.A for side in sides]
    by_hop = shade(weights, "weight", ("blue",), sqrt_scale=sqrt_scale, min_top=min_tops.weight)
    means = [side.A.mean(axis=0, keepdims=True) for side in sides]
    # Never below three times an even share, so that evenly spread attention looks pale.
    floors = [min(1, 3 / mean.size) * float(mean.sum()) for mean in means]
    top = max(min_tops.mean, *floors, *(float(mean.max()) for mean in means))
    averaged = shade(means, "mean weight", ("blue",), top, sqrt_scale)
    maps = []
    for side, hops, mean in zip(sides, by_hop, averaged, strict=True):
        meaning = phrases.ATTENTION_HELP
        if side.row == "head":
            meaning = "In each head, how the first token shares out a weight of 1."
        if side.query_word:
            meaning = phrases.HEADS_HELP.format(word=query_label(side))
        if not sums_to_one(side.A).all():
            meaning = f"Each {side.row}'s weights, as they were given."
        maps.append(_token_map(phrases.ATTENTION, meaning, hops, mean))
    return maps


def _evidence_maps(sides: Sequence[Attention], sqrt_scale: bool) -> list[TokenMap]:
    """Build the evidence maps, or none unless every side has evidence."""
    ends, matrices, sums = [], [], []
    for side in sides:
        if not (side.evidence and (axis := evidence_axis(side))):
            return []
        ends.append(axis.ends)
        matrices.append(axis.sign * side.evidence.values)
        sums.append(axis.sign * side.evidence.token_totals[None])
    hues = "orange", "teal"
    by_hop = shade(matrices, "evidence", hues, sqrt_scale=sqrt_scale)
    summed = shade(sums, "evidence", hues, sqrt_scale=sqrt_scale)
    maps = []
    for side, (low, high), hops, total in zip(sides, ends, by_hop, summed, strict=True):
        is_whole_model = bool(side.evidence and side.evidence.by_token is not None)
        template = phrases.HEADS_EVIDENCE_HELP if is_whole_model else phrases.EVIDENCE_HELP
        meaning = template.format(high=high, low=low)
        shadings = hops.with_ends(low, high), total.with_ends(low, high)
        hop_totals = [format_signed(value) for value in hops.values.sum(axis=1)]
        token_map = _token_map(phrases.EVIDENCE, meaning, *shadings)
        maps.append(replace(token_map, hop_totals=hop_totals, is_whole_model=is_whole_model))
    return maps


def _token_map(name: str, meaning: str, hops: Shading, overall: Shading) -> TokenMap:
    return TokenMap(name, meaning, hops, overall, _top_tokens(hops), _top_tokens(overall)[0])


def _top_tokens(hops: Shading) -> list[list[int]]:
    """List each row's strongest tokens, omitting any under a tenth of the strongest."""
    sizes = np.abs(hops.values)
    ranked = np.argsort(-sizes, kind="stable")[:, :TOP_TOKENS]
    strongest = np.take_along_axis(sizes, ranked, axis=1)
    counts = (strongest >= strongest[:, :1] / 10).sum(axis=1)
    return [row[:count] for row, count in zip(ranked.tolist(), counts.tolist(), strict=True)]


def _gram_shadings(attentions: list[Floats], min_top: float) -> dict[str, list[Shading]]:
    products = [A @ A.T for A in attentions]
    minus_identity = [G - np.eye(len(G), dtype=np.float32) for G in products]
    top = max(1, *(float(matrix.max()) for matrix in minus_identity))
    similarities = [cosines(A).astype(np.float32) for A in attentions]
    return {
        "product": shade(products, "AAᵀ", ("violet",), min_top=min_top),
        "identity": shade(minus_identity, "AAᵀ − I", ("orange", "violet"), top),
        "cosine": shade(similarities, "cosine", ("violet",), top=1),
    }


def _difference(panes: list[Pane], labels: list[str]) -> Difference:
    left, right = (
        np.bincount(pane.groups, pane.maps["attention"].overall.values[0], len(labels))
        for pane in panes
    )
    delta = (right - left).astype(np.float32)[None]
    # On the scale of the weights themselves, so that a slight difference looks slight.
    top = max(panes[0].maps["attention"].overall.top, float(np.abs(delta).max()))
    sqrt_scale = _needs_sqrt_scale([pane.groups for pane in panes])
    (shading,) = shade([delta], "difference in mean weight", ("orange", "teal"), top, sqrt_scale)
    first, second = (f"more in {truncate(pane.name, 24)}" for pane in panes)
    if first == second:
        first, second = "more in the first", "more in the second"
    labels = [truncate(visible_token(text)) for text in labels]
    return Difference(labels, shading.with_ends(first, second))
