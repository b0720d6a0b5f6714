"""A transformer's overlap layer by layer, beside that of whatever it is compared with."""

from dataclasses import dataclass

from ssa_core.attention import Attention, overlap
from ssa_core.common.formatting import truncate


@dataclass(frozen=True)
class Layers:
    frames: list[dict[str, float]]  # for each layer, its figures by their names
    other: str  # what the level line stands for, if there is one
    sentence: str


def layers_of(
    overlaps: list[float], on_special: list[float], heads: Attention, other: Attention
) -> Layers:
    theirs, has_line = overlap(other.A), other.row != heads.row and len(other.A) > 1
    frames = [
        {"overlap": own, "special": special, "other": theirs}
        for own, special in zip(overlaps, on_special, strict=True)
    ]
    least, most = overlaps.index(min(overlaps)), overlaps.index(max(overlaps))
    sentence = "A head's row is where the first token looks. Do heads repeat one another too? "
    sentence += f"Here they overlap by {overlaps[least]:.2f}"
    if least != most:
        sentence += f" in layer {least + 1}, and up to {overlaps[most]:.2f} in layer {most + 1}"
    return Layers(frames, truncate(other.name, 20) if has_line else "", f"{sentence}.")
