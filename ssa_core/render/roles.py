"""What each hop is for, and how much it matters to the prediction at hand, in words."""

import math
from dataclasses import dataclass

from ssa_core.attention import Attention
from ssa_core.common import phrases
from ssa_core.common.formatting import percent, truncate, visible
from ssa_core.common.hop_profile import HopProfile, Profile

IDLE = 0.4  # of an even share: a hop that matters less than this recedes


@dataclass(frozen=True)
class Role:
    words: list[str]  # its favourites over a corpus
    share: float | None  # of all that the hops do to this prediction
    idle: bool
    profile: list[str]  # sentences, for whoever points at it


def roles_of(side: Attention) -> list[Role]:
    """One for each hop, or none where nothing is known of them."""
    r, total = len(side.A), sum(map(abs, side.ablation_drops))
    roles = []
    for hop in range(r if side.profile or total else 0):
        words, profile = [], []
        if side.profile:
            words = [truncate(visible(word)) for word in side.profile.hops[hop].words]
            profile.append(_habits(side.profile, side.profile.hops[hop], words))
        share = abs(side.ablation_drops[hop]) / total if total and r > 1 else None
        if share is not None:
            profile.append(_without(side, side.ablation_drops[hop]))
        roles.append(Role(words, share, share is not None and share < IDLE / r, profile))
    return roles


def _habits(profile: Profile, hop: HopProfile, words: list[str]) -> str:
    liking = f"favours {' · '.join(words)}" if words else "favours no word"
    return (
        f"In {profile.texts:,} {truncate(profile.corpus, 60)} it {liking}. Its top word gets "
        f"{hop.sharpness:.1f} times an even share, and marks and words like “the” get "
        f"{hop.empty:.0%} of its weight. {truncate(hop.flag, 120)}"
    ).strip()


def _without(side: Attention, fall: float) -> str:
    assert side.prediction
    label, probabilities = side.prediction
    rest = sum(p for other, p in probabilities.items() if other != label)
    odds = math.log(probabilities[label] or 1e-300) - math.log(rest or 1e-300) - fall
    before, after = percent(probabilities[label]), percent((1 + math.tanh(odds / 2)) / 2)
    phrase = phrases.STAYS if before == after else phrases.GOES
    return phrase.format(label=truncate(label, 24), before=before, after=after)
