"""The viewer's choices of what to show of a scene."""

from dataclasses import dataclass, field

from ssa_core.common.arguments import require_choice
from ssa_core.patterns import Selection
from ssa_core.render.hop_colours import TextColours, text_colours
from ssa_core.render.scene import Pane, TokenMap

MAPS = ("attention", "mean", "evidence")
GRAM_MODES = ("product", "identity", "cosine")
VIEWS = ("hops", "flow", "map", "alike")
OVERVIEWS = VIEWS[2:]  # of all a transformer's heads
MAX_PINNED = 2


@dataclass(frozen=True)
class PinnedWord:
    """A token of one pane. The pin holds only while that label is at that position."""

    side: int
    token: int
    label: str


@dataclass(frozen=True)
class DisplayOptions:
    """What shades the text, the mode of AAᵀ (`square`), each pane's pinned hops, and the view."""

    map: str = "attention"
    square: str = "product"
    hops: list[list[int]] = field(default_factory=list)
    view: str = "hops"
    word: PinnedWord | None = None  # only an interactive picture shows it
    selection: Selection | None = None  # of a transformer's heads, if not the result's own

    def __post_init__(self) -> None:
        require_choice(self.map, MAPS, "map")
        require_choice(self.square, GRAM_MODES, "mode of AAᵀ")
        require_choice(self.view, VIEWS, "view")

    def selected_map(self, pane: Pane) -> TokenMap:
        return pane.maps.get(self.map, pane.maps["attention"])

    def pinned(self, pane: Pane, side: int) -> list[int]:
        hops = self.hops[side] if side < len(self.hops) else []
        return [hop for hop in hops if 0 <= hop < len(self.selected_map(pane).top)][:MAX_PINNED]

    def text_colours(self, pane: Pane, side: int) -> TextColours:
        return text_colours(pane, self.map, self.pinned(pane, side))
