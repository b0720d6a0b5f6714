"""One sentence on what a network's hops are doing, from its figures on dev alone."""

from ssa_core.common.formatting import truncate, visible
from ssa_core.store.card import DevMetrics

COPIES, APART = 0.85, 0.25  # of overlap
CLEAR_LOSS = 0.03  # of accuracy
MOST_NAMED = 5


def sentence_on(standing: DevMetrics, r: int, trained: bool, best: float) -> str:
    """`best` is the highest accuracy among the frames that it is shown with."""
    doing = _doing(standing, r)
    doing = f"{doing[0].upper()}{doing[1:]}" if trained else f"Before training, {doing}"
    overlap = f"overlap is {standing.overlap:.2f} and " if r > 1 else ""
    is_behind = trained and best - standing.accuracy >= CLEAR_LOSS
    behind = f", against {best:.0%} at best" if is_behind else ""
    return f"{doing}: on dev, {overlap}accuracy {standing.accuracy:.0%}{behind}."


def _doing(standing: DevMetrics, r: int) -> str:
    hops = standing.profile.hops if standing.profile else []
    if r == 1:
        return "there is one row, so nothing can overlap"
    if standing.overlap >= COPIES:
        return "the hops are near copies of one another"
    if frozen := sum(hop.is_parked for hop in hops):
        return f"{frozen} of the {r} hops {'has' if frozen == 1 else 'have'} frozen on a position"
    if standing.overlap > APART:
        return "the hops differ, but share much of what they read"
    words = [f"“{truncate(visible(hop.words[0]))}”" for hop in hops if hop.words][:MOST_NAMED]
    return "the hops have parted" + (f", and favour {', '.join(words)}" if words else "")
