"""Which colour each hop has, and which hop colours each word of the running text.

`web/hop-colours.js` repeats this for the browser, and a test holds the two equal.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ssa_core.render.scene import Pane
from ssa_core.render.shading import HOP_HUES, Legend

PINNED_HUES = (HOP_HUES[3], HOP_HUES[0])  # for a model with more hops than there are colours
NUMBERED_SHARE = 1 / 3  # of a hop's top weight: a word with as much gets that hop's number
MAX_NUMBERED = 12  # words for each hop


@dataclass(frozen=True)
class TextColours:
    """The shading of the running text."""

    title: str  # whose weights they are
    legend: Legend
    levels: list[int]
    hues: list[str]  # of each token
    numbers: dict[int, list[int]]  # by token, the hops whose number stands under it
    hop_hues: Sequence[str] = ()


def sharp_hops(pane: Pane) -> list[int]:
    """The hops that keep to about half the text or less, so that they can be said to read words."""
    A = pane.maps["attention"].hops.values.astype(np.float64)
    concentration = np.square(A).sum(axis=1) - min(2 / A.shape[1], 0.6) * np.square(A.sum(axis=1))
    return np.flatnonzero(concentration > 0).tolist()


def has_colours(pane: Pane) -> bool:
    return len(pane.maps["attention"].top) <= len(HOP_HUES) and bool(sharp_hops(pane))


def hop_hues(pane: Pane, pinned: Sequence[int] = ()) -> list[str]:
    """Each hop's hue. Many or flat hops share one, and only the pinned ones differ."""
    r = len(pane.maps["attention"].top)
    if has_colours(pane):
        return list(HOP_HUES[:r])
    hues = [_plain_hue(pane)] * r
    for hop, spare in zip(pinned, PINNED_HUES, strict=False):
        hues[hop] = HOP_HUES[hop] if r <= len(HOP_HUES) else spare
    return hues


def rows_legend(pane: Pane, hues: Sequence[str]) -> Legend:
    """The legend of attention in those hues, with a stripe for each."""
    stripes = tuple(dict.fromkeys(hues))
    return replace(pane.maps["attention"].hops.legend, hues=stripes[:1], stripes=stripes)


def text_colours(pane: Pane, show: str, pinned: Sequence[int] = ()) -> TextColours:
    """Colour by the pinned hops or by all. `show` is "attention", "mean" or "evidence"."""
    names = " and ".join(str(hop + 1) for hop in pinned)
    title = [f"all {pane.row}s", f"{pane.row} {names}", f"{pane.row}s {names}"][len(pinned)]
    # Two hops take a hue each, which leaves none for the sign of evidence.
    if show == "evidence" and show in pane.maps and len(pinned) < 2:
        shading = pane.maps[show].hops if pinned else pane.maps[show].overall
        title = "all layers" if pane.maps[show].is_whole_model and not pinned else title
        return _in_one_scale(title, shading.legend, shading.levels[pinned[0] if pinned else 0])
    if pinned:
        return _by_hop(pane, title, list(pinned), hop_hues(pane, pinned))
    if show == "mean" or not has_colours(pane):
        mean = pane.maps["attention"].overall
        return _in_one_scale(title, replace(mean.legend, hues=(_plain_hue(pane),)), mean.levels[0])
    readers = [hop for hop in sharp_hops(pane) if not (pane.roles and pane.roles[hop].muted)]
    return _by_hop(pane, title, readers, hop_hues(pane))


def _plain_hue(pane: Pane) -> str:
    """Blue could be taken for a hop's colour, where the hops have colours of their own."""
    return "slate" if len(pane.maps["attention"].top) <= len(HOP_HUES) else "blue"


def _in_one_scale(title: str, legend: Legend, levels: np.ndarray) -> TextColours:
    hues = [legend.hue(level) for level in levels.tolist()]
    return TextColours(title, legend, levels.tolist(), hues, {})


def _by_hop(pane: Pane, title: str, hops: list[int], hues: list[str]) -> TextColours:
    """Each word takes the colour and the shade of whichever of `hops` gives it most weight."""
    attention, n = pane.maps["attention"], len(pane.tokens)
    legend = rows_legend(pane, [hues[hop] for hop in hops] or hues)
    if not hops:
        return TextColours(title, legend, [0] * n, hues[:1] * n, {})
    A = attention.hops.values
    owners = np.array(hops)[A[hops].argmax(axis=0)]
    readers: dict[int, set[int]] = {}
    for hop in hops:
        for token in np.argsort(-A[hop], kind="stable")[:MAX_NUMBERED].tolist():
            if float(A[hop, token]) >= NUMBERED_SHARE * float(A[hop].max()) > 0:
                readers.setdefault(token, {int(owners[token])}).add(hop)
    numbers = {token: sorted(token_readers) for token, token_readers in readers.items()}
    levels = attention.hops.levels[owners, np.arange(n)].tolist()
    return TextColours(title, legend, levels, [hues[hop] for hop in owners], numbers, hues)
