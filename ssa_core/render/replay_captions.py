"""One sentence on what the hops are doing in a frame of a replay."""

from ssa_core.attention import Attention, overlap
from ssa_core.common.formatting import format_prediction, truncate, visible_token
from ssa_core.store.card import DevMetrics

HIGH_OVERLAP, LOW_OVERLAP = 0.85, 0.25
NOTABLE_ACCURACY_DROP = 0.03
MAX_WORDS = 5


def caption_on_dev(dev: DevMetrics, r: int, trained: bool, best: float) -> str:
    """Caption a frame from its dev metrics. `best` is the highest accuracy of any frame."""
    clause = _describe_hops(dev, r)
    clause = f"{clause[0].upper()}{clause[1:]}" if trained else f"Before training, {clause}"
    on_overlap = f"overlap is {dev.overlap:.2f} and " if r > 1 else ""
    is_behind = trained and best - dev.accuracy >= NOTABLE_ACCURACY_DROP
    behind = f", against {best:.0%} at best" if is_behind else ""
    return f"{clause}: on dev, {on_overlap}accuracy {dev.accuracy:.0%}{behind}."


def caption_on_text(attention: Attention) -> str:
    """Caption a frame from its attention alone, for a model with no dev metrics."""
    value = overlap(attention.A)
    if len(attention.A) == 1:
        clause = "has one hop, so nothing can overlap"
    elif value >= HIGH_OVERLAP:
        clause = f"has hops that are near copies on this text (overlap {value:.2f})"
    elif value > LOW_OVERLAP:
        clause = f"has hops that share some of what they read here (overlap {value:.2f})"
    else:
        clause = f"has hops that read mostly different words here (overlap {value:.2f})"
    if attention.prediction:
        clause += f", and predicts {format_prediction(*attention.prediction)}"
    return f"{truncate(attention.name, 40)} {clause}."


def _describe_hops(dev: DevMetrics, r: int) -> str:
    hops = dev.profile.hops if dev.profile else []
    if r == 1:
        return "there is one row, so nothing can overlap"
    if dev.overlap >= HIGH_OVERLAP:
        return "the hops are near copies of one another"
    if positional := len(dev.positional_hops):
        verb = "has" if positional == 1 else "have"
        return f"{positional} of the {r} hops {verb} frozen on a position"
    if dev.overlap > LOW_OVERLAP:
        return "the hops differ, but share much of what they read"
    words = [f"“{truncate(visible_token(hop.words[0]))}”" for hop in hops if hop.words][:MAX_WORDS]
    return "the hops have parted" + (f", and favour {', '.join(words)}" if words else "")
