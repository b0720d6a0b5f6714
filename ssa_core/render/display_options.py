"""What a viewer has chosen to see of a scene."""

from dataclasses import dataclass, field

from ssa_core.common.arguments import require_choice
from ssa_core.render.scene import Map, Pane
from ssa_core.render.shading import Shading

MAPS = ("attention", "evidence")
SQUARES = ("product", "identity", "cosine")
MAX_PINNED = 2


@dataclass(frozen=True)
class DisplayOptions:
    """The map, the mode of AAᵀ, and the hops pinned in each pane."""

    map: str = "attention"
    square: str = "product"
    hops: list[list[int]] = field(default_factory=list)

    def __post_init__(self) -> None:
        require_choice(self.map, MAPS, "map")
        require_choice(self.square, SQUARES, "mode of AAᵀ")

    def map_of(self, pane: Pane) -> Map:
        return pane.maps.get(self.map, pane.maps["attention"])

    def pinned(self, pane: Pane, side: int) -> list[int]:
        hops = self.hops[side] if side < len(self.hops) else []
        return [hop for hop in hops if 0 <= hop < len(self.map_of(pane).top)][:MAX_PINNED]

    def rows(self, pane: Pane, side: int) -> list[tuple[str, Shading, int]]:
        """What shades a pane's text: the name, shading and row of each pinned hop, or of all."""
        hops = self.pinned(pane, side)
        # Two hops take a hue each, which leaves none for the sign of evidence.
        chosen = pane.maps["attention"] if len(hops) == 2 else self.map_of(pane)
        pinned = [(f"{pane.row} {hop + 1}", chosen.hops, hop) for hop in hops]
        return pinned or [(f"all {pane.row}s", chosen.together, 0)]
