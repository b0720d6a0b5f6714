"""What a reader should know before trusting a result."""

from ssa_core.common import phrases
from ssa_core.common.arrays import Ids
from ssa_core.network.encoders import UNKNOWN
from ssa_core.store.card import Card
from ssa_core.text.language import NAMES, is_chinese, is_foreign
from ssa_core.text.tokens import Tokens
from ssa_core.text.vocabulary import Vocabulary


def suggestion_for(card: Card, text: str, ids: Ids) -> str | None:
    foreign = card.language != "zh" and 2 * (ids == UNKNOWN).sum() > len(ids)
    return "chinese" if foreign and is_chinese(text) else None


def notes_on(card: Card, vocabulary: Vocabulary, tokens: Tokens, ids: Ids) -> list[str]:
    n, known = len(ids), int((ids != UNKNOWN).sum())
    better, notes = suggestion_for(card, tokens.text, ids), []
    if not (better or card.encoder) and is_foreign(tokens.words, card.language, vocabulary):
        notes.append(phrases.FOREIGN.format(language=NAMES[card.language]))
    elif 2 * known < n:
        share = "none" if known == 0 else "almost none" if known < n / 4 else "under half"
        advice = f" Try the checkpoint {better}." if better else ""
        note = phrases.UNKNOWN.format(share=share, known=f"{known:,}", n=f"{n:,}")
        notes.append(note + advice)
    if card.config.pooling == "max":
        notes.append(phrases.MAX_POOLING)
    return notes
