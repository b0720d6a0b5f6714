"""Choosing among a transformer's heads: the rows of one layer and query, or those to switch off."""

from dataclasses import replace
from typing import Any

import numpy as np

from ssa_core.attention import Attention
from ssa_core.common import phrases
from ssa_core.common.arguments import as_list, describe_value, is_sequence, require_index
from ssa_core.common.arrays import Floats
from ssa_core.common.errors import SSAError
from ssa_core.common.formatting import percent, truncate, visible_token
from ssa_core.patterns import Selection, without_special
from ssa_core.render.heads_data import left_out_subject


def select(attention: Attention, selection: Selection) -> Attention:
    """The attention with the selected rows as its A. Without patterns it is left as it is."""
    if (patterns := attention.patterns) is None:
        return attention
    layer, query = patterns.layer_and_query(selection)
    A, evidence = patterns.weights[layer, :, query], attention.evidence
    notes = [note for note in attention.notes if note not in patterns.layer_notes]
    notes += filter(None, patterns.layer_notes[layer : layer + 1])
    is_left_out = not selection.special and A[:, ~patterns.is_special].any()
    if not (selection.special or is_left_out):
        word = truncate(visible_token(attention.shown[query]))
        notes.append(f"{phrases.NOTHING_LEFT.format(word=word)} So they stay.")
    if is_left_out:
        notes += left_out_notes(attention, A[:, patterns.is_special].sum(axis=1))
        A = without_special(A, patterns.is_special)
    if evidence and patterns.evidence is not None and patterns.head_evidence is not None:
        kept = (~(patterns.is_special & is_left_out)).astype(np.float32)
        evidence = replace(
            evidence,
            values=patterns.evidence[layer, :, query] * kept,
            by_token=np.asarray(patterns.token_evidence) * kept,
            by_row=patterns.head_evidence[layer],
        )
    return replace(
        attention,
        A=A,
        evidence=evidence,
        notes=tuple(notes),
        layer=layer,
        query=query,
        query_word=attention.shown[query],
    )


def left_out_notes(attention: Attention, on_special: Floats) -> list[str]:
    """Say how much weight the special tokens had, given each head's. Empty if there are none."""
    if not (subject := left_out_subject(attention)):
        return []
    low, mean, high = (percent(float(f(on_special))) for f in (np.min, np.mean, np.max))
    return [phrases.LEFT_OUT.format(subject=subject, mean=mean, low=low, high=high)]


def heads_kept(heads: list[Any], layers: int, per_layer: int) -> Floats:
    """A (layers, heads) matrix with 0 for each head that a caller has listed, and else 1."""
    kept = np.ones((layers, per_layer), dtype=np.float32)
    for head in heads:
        if not is_sequence(head) or len(pair := as_list(head)) != 2:
            raise SSAError(
                f"A head cannot be {describe_value(head)}. Give a list of pairs (layer, head), as "
                "in without_heads=[(4, 0)]."
            )
        kept[require_index(pair[0], layers, "layer"), require_index(pair[1], per_layer, "head")] = 0
    return kept
