"""A transformer's overlap layer by layer, beside that of whatever it is compared with."""

from dataclasses import dataclass

from ssa_core.attention import Attention, overlap
from ssa_core.common.formatting import truncate
from ssa_core.render.stats import query_label


@dataclass(frozen=True)
class LayerChart:
    frames: list[dict[str, float]]  # the metrics of each layer, by name
    other: str  # the name of the other model's horizontal line, or "" for no line
    sentence: str


def build_layer_chart(
    overlaps: list[float], special_weights: list[float], heads: Attention, other: Attention
) -> LayerChart:
    other_overlap, has_line = overlap(other.A), other.row != heads.row and len(other.A) > 1
    frames = [
        {"overlap": own, "special": special, "other": other_overlap}
        for own, special in zip(overlaps, special_weights, strict=True)
    ]
    low, high = overlaps.index(min(overlaps)), overlaps.index(max(overlaps))
    sentence = (
        f"A head's row is where “{query_label(heads)}” looks. Do heads repeat one another too? "
    )
    sentence += f"Here they overlap by {overlaps[low]:.2f}"
    if low != high:
        sentence += f" in layer {low + 1}, and up to {overlaps[high]:.2f} in layer {high + 1}"
    return LayerChart(frames, truncate(other.name, 20) if has_line else "", f"{sentence}.")
