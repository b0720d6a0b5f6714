"""What a reader should know before trusting a result."""

from ssa_core.arrays import Ids
from ssa_core.network.network import UNKNOWN
from ssa_core.store.card import Card
from ssa_core.text.language import NAMES, is_chinese, is_foreign
from ssa_core.text.tokens import Tokens
from ssa_core.text.vocabulary import Vocabulary

_MAX_POOLING = (
    "This checkpoint has no attention: it keeps the largest value of each unit of H. "
    "Its one row shows the share of the units that each token supplied."
)


def suggestion_for(card: Card, text: str, ids: Ids) -> str | None:
    foreign = card.language != "zh" and 2 * (ids == UNKNOWN).sum() > len(ids)
    return "chinese" if foreign and is_chinese(text) else None


def notes_on(card: Card, vocabulary: Vocabulary, tokens: Tokens, ids: Ids) -> list[str]:
    n, known = len(ids), int((ids != UNKNOWN).sum())
    better, notes = suggestion_for(card, tokens.text, ids), []
    if not (better or card.encoder) and is_foreign(tokens.words, card.language, vocabulary):
        notes.append(
            "This text seems to be in another language. The checkpoint reads only "
            f"{NAMES[card.language]}, so its result means little."
        )
    elif 2 * known < n:
        share = "none" if known == 0 else "almost none" if known < n / 4 else "under half"
        advice = f" Try the checkpoint {better}." if better else ""
        notes.append(
            f"This checkpoint knows {share} of this text ({known:,} of {n:,} tokens), "
            f"and reads all unknown words alike, so its result means little.{advice}"
        )
    if card.config.pooling == "max":
        notes.append(_MAX_POOLING)
    return notes
