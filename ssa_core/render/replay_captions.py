"""One sentence on what the hops are doing in a frame of a replay."""

from ssa_core.attention import Attention, overlap
from ssa_core.common.formatting import format_prediction, truncate, visible
from ssa_core.store.card import DevMetrics

COPIES, APART = 0.85, 0.25  # of overlap
CLEAR_LOSS = 0.03  # of accuracy
MOST_NAMED = 5


def caption_on_dev(dev: DevMetrics, r: int, trained: bool, best: float) -> str:
    """`best` is the highest accuracy among the frames that it is shown with."""
    doing = _doing(dev, r)
    doing = f"{doing[0].upper()}{doing[1:]}" if trained else f"Before training, {doing}"
    figure = f"overlap is {dev.overlap:.2f} and " if r > 1 else ""
    is_behind = trained and best - dev.accuracy >= CLEAR_LOSS
    behind = f", against {best:.0%} at best" if is_behind else ""
    return f"{doing}: on dev, {figure}accuracy {dev.accuracy:.0%}{behind}."


def caption_on_text(attention: Attention) -> str:
    """For a model whose figures on dev are not known."""
    figure = overlap(attention.A)
    if len(attention.A) == 1:
        doing = "has one hop, so nothing can overlap"
    elif figure >= COPIES:
        doing = f"has hops that are near copies on this text (overlap {figure:.2f})"
    elif figure > APART:
        doing = f"has hops that share some of what they read here (overlap {figure:.2f})"
    else:
        doing = f"has hops that read mostly different words here (overlap {figure:.2f})"
    if attention.prediction:
        doing += f", and predicts {format_prediction(*attention.prediction)}"
    return f"{truncate(attention.name, 40)} {doing}."


def _doing(dev: DevMetrics, r: int) -> str:
    hops = dev.profile.hops if dev.profile else []
    if r == 1:
        return "there is one row, so nothing can overlap"
    if dev.overlap >= COPIES:
        return "the hops are near copies of one another"
    if positional := len(dev.positional_hops):
        verb = "has" if positional == 1 else "have"
        return f"{positional} of the {r} hops {verb} frozen on a position"
    if dev.overlap > APART:
        return "the hops differ, but share much of what they read"
    words = [f"“{truncate(visible(hop.words[0]))}”" for hop in hops if hop.words][:MOST_NAMED]
    return "the hops have parted" + (f", and favour {', '.join(words)}" if words else "")
