"""What the browser needs to explore a transformer's heads: see web/heads-view.js."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ssa_core.attention import NEXT_TOKEN, Attention
from ssa_core.common import phrases
from ssa_core.common.arrays import Floats
from ssa_core.common.errors import listed
from ssa_core.common.formatting import percent, truncate, visible_token
from ssa_core.patterns import HeadPair, Patterns, Selection, most_similar, without_special
from ssa_core.render.evidence_axis import evidence_axis
from ssa_core.render.shading import LEVELS

SAVED_VALUES = 1_500_000  # in a saved page: every head for 50 tokens or more, in a base model
THUMBNAIL_CELLS = 24  # along a side
LISTED_PAIRS = 8

Levels = NDArray[np.int8]
_PHRASES = (
    "ATTENTION ATTENTION_HELP EVIDENCE EVIDENCE_HELP FLOOR HEADS_HELP LEFT_OUT "
    "NOTHING_LEFT OVERLAP_HELP PARTS PENALTY_HELP EVIDENCE_TITLE QUERY_TITLE ROOT_SCALE"
)
_thumbnails: WeakKeyDictionary[Patterns, dict[bool, Levels]] = WeakKeyDictionary()


@dataclass(frozen=True)
class SimilarHeads:
    """How alike each two heads of a model are. Heads are numbered layer by layer."""

    layers: int
    heads: int
    percent: Levels  # (layers × heads, layers × heads)
    pairs: list[HeadPair]


@dataclass(frozen=True)
class HeadsData:
    layers: int
    heads: int
    asked: Selection  # which may name a layer or a query that does not exist
    default_query: int
    is_causal: bool
    special: list[int]
    left_out_subject: str
    layer_notes: list[str]
    phrases: dict[str, str]
    queries: list[int]  # those whose rows are sent: one, or all
    rows: Floats  # (layers × heads × queries, n)
    evidence: Floats | None  # of those rows, signed as a scene's is
    evidence_labels: list[str]  # of its negative and its positive end
    answer_side: int  # the index among those of the prediction
    head_evidence: Floats | None  # (layers, heads), positive for the prediction
    next_tokens: list[tuple[str, str]]  # after a decoder's likeliest, each with its probability
    pattern: Floats | None  # of the head that was asked for, unless all rows are sent
    thumbnails: dict[str, Levels]  # "with" and "without" special tokens: (layers × heads, cells²)
    similar: SimilarHeads | None


def build_heads_data(
    side: Attention, asked: Selection, saved_values: int | None = None
) -> HeadsData | None:
    """Gather what is looked at. A saved page gets all that fits in `saved_values`."""
    if (patterns := side.patterns) is None:
        return None
    layers, heads, n, _ = patterns.weights.shape
    layer, query = patterns.layer_and_query(asked)
    is_whole = saved_values is not None and patterns.size <= saved_values
    sent = slice(None) if is_whole else slice(query, query + 1)
    is_open = asked.head is not None and 0 <= asked.head < heads and not is_whole
    thumbnails = {}
    for name, special in {"with": True, "without": False}.items():
        if saved_values is not None or (asked.overview and special == asked.special):
            thumbnails[name] = _thumbnails_of(patterns, special)
    axis, evidence_rows, head_evidence = None, None, None
    if patterns.evidence is not None and (axis := evidence_axis(side)):
        evidence_rows = axis.sign * patterns.evidence[:, :, sent].reshape(-1, n)
        head_evidence = patterns.head_evidence
    return HeadsData(
        layers=layers,
        heads=heads,
        asked=asked,
        default_query=patterns.default_query,
        is_causal=patterns.is_causal,
        special=np.flatnonzero(patterns.is_special).tolist(),
        left_out_subject=left_out_subject(side),
        layer_notes=list(patterns.layer_notes),
        phrases={name: getattr(phrases, name) for name in _PHRASES.split()},
        queries=list(range(n))[sent],
        rows=patterns.weights[:, :, sent].reshape(-1, n),
        evidence=evidence_rows,
        answer_side=1 if axis and axis.sign > 0 else 0,
        head_evidence=head_evidence,
        evidence_labels=list(axis.ends) if axis else [],
        next_tokens=_next_tokens(side),
        pattern=patterns.weights[layer, asked.head] if is_open else None,
        thumbnails=thumbnails,
        similar=build_similar_heads(patterns.similarity, heads) if thumbnails else None,
    )


def build_similar_heads(similarity: Floats, heads: int) -> SimilarHeads:
    hundredths = np.rint(100 * similarity).astype(np.int8)
    pairs = most_similar(similarity, heads, LISTED_PAIRS)
    return SimilarHeads(len(similarity) // heads, heads, hundredths, pairs)


def left_out_subject(side: Attention) -> str:
    """Begin the note on leaving out the special tokens, or return "" if there are none."""
    assert side.patterns
    positions = np.flatnonzero(side.patterns.is_special)
    names = list(dict.fromkeys(truncate(visible_token(side.shown[i])) for i in positions))
    if names and side.patterns.is_causal:
        names[0] = f"The first token, “{names[0]}”,"
    if len(names) == 1:
        return f"{names[0]} is left out. It"
    return f"{listed(names, 'and', limit=4).replace(',,', ',')} are left out. They" if names else ""


def _next_tokens(side: Attention) -> list[tuple[str, str]]:
    if not (side.prediction and side.sole_target == NEXT_TOKEN):
        return []
    ranked = sorted(side.prediction.probabilities.items(), key=lambda item: -item[1])
    return [(truncate(token.strip()), percent(probability)) for token, probability in ranked[1:]]


def _thumbnails_of(patterns: Patterns, special: bool) -> Levels:
    """Shrink each pattern by the largest weight in each cell, so that a thin line stays visible."""
    known = _thumbnails.setdefault(patterns, {})
    if special not in known:
        n = len(patterns.is_special)
        cells = min(n, THUMBNAIL_CELLS)
        starts, by_layer = np.arange(cells) * n // cells, []
        for layer in patterns.weights:
            weights = layer if special else without_special(layer, patterns.is_special)
            columns = np.maximum.reduceat(weights, starts, axis=2)
            by_layer.append(np.maximum.reduceat(columns, starts, axis=1))
        strength = np.sqrt(np.stack(by_layer).clip(max=1)).reshape(-1, cells**2)
        known[special] = np.rint(LEVELS * strength).astype(np.int8)
    return known[special]
