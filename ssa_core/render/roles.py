"""Each hop's role: its favourite words, and its effect on the current prediction."""

import math
from dataclasses import dataclass

from ssa_core.attention import Attention
from ssa_core.common import phrases
from ssa_core.common.formatting import percent, truncate, visible_token
from ssa_core.common.hop_profile import HopProfile, Profile

IDLE_SHARE = 0.4  # a hop whose effect is under this fraction of an even share is drawn faded


@dataclass(frozen=True)
class Role:
    words: list[str]  # the hop's favourite words over a corpus
    share: float | None  # its share of all the hops' ablation effects on this prediction
    idle: bool
    profile: list[str]  # sentences to show when the pointer is over the hop


def build_roles(side: Attention) -> list[Role]:
    """Describe each hop. The list is empty if there is neither a profile nor any ablation."""
    r, total = len(side.A), sum(map(abs, side.ablation_drops))
    if not side.profile and not total:
        return []
    roles = []
    for hop in range(r):
        words, sentences = [], []
        if side.profile:
            words = [truncate(visible_token(word)) for word in side.profile.hops[hop].words]
            sentences.append(_describe_profile(side.profile, side.profile.hops[hop], words))
        share = abs(side.ablation_drops[hop]) / total if total and r > 1 else None
        if share is not None:
            sentences.append(_describe_ablation(side, side.ablation_drops[hop]))
        roles.append(Role(words, share, share is not None and share < IDLE_SHARE / r, sentences))
    return roles


def _describe_profile(profile: Profile, hop: HopProfile, words: list[str]) -> str:
    preference = f"favours {' · '.join(words)}" if words else "favours no word"
    return (
        f"In {profile.texts:,} {truncate(profile.corpus, 60)} it {preference}. Its top word gets "
        f"{hop.sharpness:.1f} times an even share, and marks and words like “the” get "
        f"{hop.empty:.0%} of its weight. {truncate(hop.flag, 120)}"
    ).strip()


def _describe_ablation(side: Attention, drop: float) -> str:
    assert side.prediction
    label, probabilities = side.prediction
    rest = sum(p for other, p in probabilities.items() if other != label)
    log_odds = math.log(probabilities[label] or 1e-300) - math.log(rest or 1e-300) - drop
    before, after = probabilities[label], (1 + math.tanh(log_odds / 2)) / 2  # tanh cannot overflow
    phrase = (
        phrases.ABLATION_SAME
        if round(100 * before) == round(100 * after)
        else phrases.ABLATION_CHANGE
    )
    return phrase.format(label=truncate(label, 24), before=percent(before), after=percent(after))
