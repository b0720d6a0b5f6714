"""What a reader should know before trusting a result."""

import numpy as np

from ssa_core.backend import Note
from ssa_core.common import phrases
from ssa_core.common.arrays import Ids
from ssa_core.network.encoders import UNKNOWN
from ssa_core.store.card import Card
from ssa_core.text.language import NAMES, is_chinese, is_foreign
from ssa_core.text.tokens import Tokens
from ssa_core.text.vocabulary import Vocabulary

# Of an ordinary English table, up to 0.5% seems foreign, and up to 11% can be mostly unknown to a
# small vocabulary, as single words and hashtags are.
MIN_FOREIGN_SHARE, MIN_UNKNOWN_SHARE = 0.02, 0.15

# `phrases.FOREIGN` and `phrases.UNKNOWN`, for any number of texts
_FOREIGN = (
    "The text seems to be in another language. The checkpoint reads only {language}, so the "
    "result means little."
)
_UNKNOWN = (
    "The checkpoint knows under half of the tokens, and reads all unknown words alike, so the "
    "result means little."
)


def suggestion_for(card: Card, text: str, ids: Ids) -> str | None:
    foreign = card.language != "zh" and _is_mostly_unknown(ids)
    return "chinese" if foreign and is_chinese(text) else None


def notes_on(card: Card, vocabulary: Vocabulary, tokens: Tokens, ids: Ids) -> list[str]:
    n, known, notes = len(ids), int((ids != UNKNOWN).sum()), []
    if _is_other_language(card, vocabulary, tokens, ids):
        notes.append(phrases.FOREIGN.format(language=NAMES[card.language]))
    elif _is_mostly_unknown(ids):
        share = "none" if known == 0 else "almost none" if known < n / 4 else "under half"
        note = phrases.UNKNOWN.format(share=share, known=f"{known:,}", n=f"{n:,}")
        notes.append(note + _advice(card, tokens, ids))
    if card.config.pooling == "max":
        notes.append(phrases.MAX_POOLING)
    return notes


def countable_notes(card: Card, vocabulary: Vocabulary, tokens: Tokens, ids: Ids) -> list[Note]:
    """The warnings of `notes_on`, without the figures that differ from text to text."""
    if _is_other_language(card, vocabulary, tokens, ids):
        return [Note(_FOREIGN.format(language=NAMES[card.language]), MIN_FOREIGN_SHARE)]
    if not _is_mostly_unknown(ids):
        return []
    advice = _advice(card, tokens, ids)
    return [Note(_UNKNOWN + advice, MIN_FOREIGN_SHARE if advice else MIN_UNKNOWN_SHARE)]


def _is_other_language(card: Card, vocabulary: Vocabulary, tokens: Tokens, ids: Ids) -> bool:
    foreign = not card.encoder and is_foreign(tokens.words, card.language, vocabulary)
    return foreign and not suggestion_for(card, tokens.text, ids)


def _is_mostly_unknown(ids: Ids) -> bool:
    return 2 * int(np.count_nonzero(ids == UNKNOWN)) > len(ids)


def _advice(card: Card, tokens: Tokens, ids: Ids) -> str:
    better = suggestion_for(card, tokens.text, ids)
    return f" Try the checkpoint {better}." if better else ""
