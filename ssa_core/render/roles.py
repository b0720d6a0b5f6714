"""Each hop's role: what it is for, whether it found anything here, and how it pushes the answer."""

import math
from dataclasses import dataclass
from functools import lru_cache

from ssa_core.attention import Attention, label_in_words
from ssa_core.common import phrases
from ssa_core.common.formatting import percent, truncate, visible_token
from ssa_core.common.hop_profile import HopProfile, Profile

CLEAR_LEAD = 1.5  # the hop that matters most has at least this many times the effect of any other


@dataclass(frozen=True)
class Role:
    name: str  # such as "praise", or ""
    words: list[str]  # the hop's favourite words over a corpus
    push: float | None  # for the answer if positive, from −1 to 1 where the strongest hop has ±1
    muted: bool  # it found nothing, so it does not colour the running text
    note: str  # what its row says if its scores are low
    profile: list[str]  # sentences to show when the pointer is over the hop


@dataclass(frozen=True)
class PushAxis:
    """The axis of the bars that show each hop's push."""

    ends: tuple[str, str]  # the labels to the left and to the right
    answer_side: int  # which of those is the answer
    meaning: str

    @property
    def directions(self) -> str:
        """A sentence on the two ends, for formats that have no heading over the bars."""
        left, right = self.ends
        return f"A bar to the left supports {left}, and one to the right supports {right}."


def build_roles(side: Attention) -> list[Role]:
    """Describe each hop. The list is empty if nothing is known of them."""
    effects = _effects(side)
    if not (side.profile or effects or side.idle):
        return []
    sizes = sorted(map(abs, effects), reverse=True)
    roles = []
    for hop in range(len(side.A)):
        words, sentences = [], []
        if side.profile:
            words = [_shown(word) for word in side.profile.hops[hop].words]
            sentences.append(_describe_profile(side.profile, side.profile.hops[hop], words))
        if effects and side.ablation_drops:
            sentences.append(_describe_ablation(side, side.ablation_drops[hop]))
        matters_most = abs(effects[hop]) >= CLEAR_LEAD * sizes[1] if effects else len(side.A) == 1
        is_idle = hop in side.idle
        note = phrases.IDLE_BUT_DECISIVE if matters_most else phrases.IDLE
        role = Role(
            name=truncate(side.hop_names[hop]) if side.hop_names else "",
            words=words,
            push=effects[hop] / sizes[0] if effects else None,
            muted=is_idle and not matters_most,
            note=note if is_idle else "",
            profile=sentences,
        )
        roles.append(role)
    return roles


def build_push_axis(side: Attention) -> PushAxis | None:
    """The answer lies to the left if it comes before the runner-up in the model's labels."""
    if not (side.prediction and _effects(side)):
        return None
    label, probabilities = side.prediction
    labels = list(probabilities)
    runner_up = max((other for other in labels if other != label), key=probabilities.__getitem__)
    # Switching a hop off weighs the answer against all others, and evidence against the runner-up.
    is_against_all = side.ablation_drops and len(labels) > 2
    ours, theirs = (
        truncate(label_in_words(end, side.sole_target), 12) for end in (label, runner_up)
    )
    ends = ours, phrases.OTHER_LABELS if is_against_all else theirs
    meaning = phrases.PUSH_BY_ABLATION if side.ablation_drops else phrases.PUSH_BY_EVIDENCE
    if side.evidence and side.evidence.by_row is not None:
        meaning = phrases.PUSH_BY_HEAD
    if labels.index(label) < labels.index(runner_up):
        return PushAxis(ends, 0, meaning)
    return PushAxis((ends[1], ends[0]), 1, meaning)


@lru_cache(maxsize=4096)
def _shown(favourite_word: str) -> str:
    return truncate(visible_token(favourite_word))


def _effects(side: Attention) -> list[float]:
    """Each hop's support for the answer: by switching it off, or else by its summed evidence."""
    effects = list(side.ablation_drops)
    if not effects and side.evidence and side.prediction:
        sign = 1 if side.evidence.towards == side.prediction.label else -1
        effects = (sign * side.evidence.row_totals).tolist()
    return effects if len(effects) > 1 and any(effects) else []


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
    stays = round(100 * before) == round(100 * after)
    phrase = phrases.ABLATION_SAME if stays else phrases.ABLATION_CHANGE
    return phrase.format(label=truncate(label, 24), before=percent(before), after=percent(after))
