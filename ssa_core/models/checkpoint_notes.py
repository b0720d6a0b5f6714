"""What a reader should know before trusting a checkpoint's result."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ssa_core.backend import Note
from ssa_core.common import phrases
from ssa_core.common.arrays import Ids
from ssa_core.network.encoders import UNKNOWN
from ssa_core.store.builtin_profiles import LongTexts
from ssa_core.store.card import Card
from ssa_core.text.language import NAMES, is_chinese, is_foreign
from ssa_core.text.tokens import Tokens
from ssa_core.text.vocabulary import Vocabulary

# Of an ordinary English table, up to 0.5% seems foreign, and up to 11% can be mostly unknown to a
# small vocabulary, as single words and hashtags are.
MIN_FOREIGN_SHARE, MIN_UNKNOWN_SHARE = 0.02, 0.15
MIN_LONG_SHARE = 0.15  # a few long texts are no reason to read a table with another checkpoint

# `phrases.FOREIGN` and `phrases.UNKNOWN`, for any number of texts
_FOREIGN = (
    "The text seems to be in another language. The checkpoint reads only {language}, so the "
    "result means little."
)
_UNKNOWN = (
    "The checkpoint knows under half of the tokens, and reads all unknown words alike, so the "
    "result means little."
)


class Mismatch(NamedTuple):
    """How a text is unlike those that a checkpoint learned from."""

    note: str
    countable_note: Note  # without the figures that differ from text to text
    better_checkpoint: str | None = None


@dataclass(frozen=True)
class CheckpointNotes:
    """Writes the notes on one checkpoint's results."""

    card: Card
    vocabulary: Vocabulary
    long_texts: LongTexts | None

    def notes(self, mismatch: Mismatch | None) -> tuple[str, ...]:
        notes = [mismatch.note] if mismatch else []
        if self.card.config.pooling == "max":
            notes.append(phrases.MAX_POOLING)
        return tuple(notes)

    def mismatch(self, tokens: Tokens, ids: Ids) -> Mismatch | None:
        """Find the gravest of: another language, mostly unknown words, and too many words."""
        n, known = len(ids), int(np.count_nonzero(ids != UNKNOWN))
        is_mostly_unknown, language = 2 * known < n, self.card.language
        if is_mostly_unknown and language != "zh" and is_chinese(tokens.text):
            advice = " Try the checkpoint chinese."
            countable = Note(_UNKNOWN + advice, MIN_FOREIGN_SHARE)
            return Mismatch(_unknown_words(known, n) + advice, countable, "chinese")
        if not self.card.encoder and is_foreign(tokens.words, language, self.vocabulary):
            countable = Note(_FOREIGN.format(language=NAMES[language]), MIN_FOREIGN_SHARE)
            return Mismatch(phrases.FOREIGN.format(language=NAMES[language]), countable)
        if is_mostly_unknown:
            return Mismatch(_unknown_words(known, n), Note(_UNKNOWN, MIN_UNKNOWN_SHARE))
        if self.long_texts and n > self.long_texts.over_tokens:
            note = long_text_note(self.long_texts)
            return Mismatch(note, Note(note, MIN_LONG_SHARE), self.long_texts.better_checkpoint)
        return None


def long_text_note(long_texts: LongTexts) -> str:
    tokens, better = long_texts.over_tokens, long_texts.better_checkpoint
    return (
        f"This checkpoint learned from short texts. The checkpoint “{better}” suits a review of "
        f"over {tokens} tokens better."
    )


def _unknown_words(known: int, n: int) -> str:
    share = "none" if known == 0 else "almost none" if known < n / 4 else "under half"
    return phrases.UNKNOWN.format(share=share, known=f"{known:,}", n=f"{n:,}")
