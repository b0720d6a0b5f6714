"""The viewer's choices of what to show of a scene."""

from dataclasses import dataclass, field

from ssa_core.common.arguments import require_choice
from ssa_core.render.scene import Pane, TokenMap
from ssa_core.render.shading import Shading

MAPS = ("attention", "evidence")
GRAM_MODES = ("product", "identity", "cosine")
MAX_PINNED = 2


@dataclass(frozen=True)
class DisplayOptions:
    """The selected map, the mode of the AAᵀ matrix (`square`), and each pane's pinned hops."""

    map: str = "attention"
    square: str = "product"
    hops: list[list[int]] = field(default_factory=list)

    def __post_init__(self) -> None:
        require_choice(self.map, MAPS, "map")
        require_choice(self.square, GRAM_MODES, "mode of AAᵀ")

    def selected_map(self, pane: Pane) -> TokenMap:
        return pane.maps.get(self.map, pane.maps["attention"])

    def pinned(self, pane: Pane, side: int) -> list[int]:
        hops = self.hops[side] if side < len(self.hops) else []
        return [hop for hop in hops if 0 <= hop < len(self.selected_map(pane).top)][:MAX_PINNED]

    def text_shadings(self, pane: Pane, side: int) -> list[tuple[str, Shading, int]]:
        """List the (name, shading, row) that shade a pane's text: its pinned hops, or all hops."""
        hops = self.pinned(pane, side)
        # Two hops take a hue each, which leaves none for the sign of evidence.
        chosen = pane.maps["attention"] if len(hops) == 2 else self.selected_map(pane)
        pinned = [(f"{pane.row} {hop + 1}", chosen.hops, hop) for hop in hops]
        return pinned or [(f"all {pane.row}s", chosen.overall, 0)]
