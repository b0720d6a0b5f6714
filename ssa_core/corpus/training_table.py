"""Recognising the table that a checkpoint was trained on, by fingerprints of whole sets of texts.

There is no hash of a single text, and no sketch that overlapping tables would share: either could
be used to ask whether one text was in the table.
"""

import hashlib
from collections.abc import Iterable
from itertools import compress

from ssa_core.common.formatting import count
from ssa_core.models.model import Model, require_model
from ssa_core.store.card import Card
from ssa_core.tables.in_memory import validate_texts
from ssa_core.tables.labels import match_columns
from ssa_core.tables.table import Table
from ssa_core.text.normalise import normalise
from ssa_core.text.tokens import is_blank

_MIN_FINGERPRINTED_TEXTS = 20  # fewer might be guessed all at once


def training_table_notes(model: Model, texts: Iterable[str]) -> dict[str, str]:
    """By target, a warning that the model was trained on these texts, with its dev accuracy.

    The result is empty for any other texts, and for a model that has no fingerprints.
    """
    card = getattr(require_model(model), "card", None)
    if card is None or not card.table_fingerprints:
        return {}
    if _fingerprint(set(_digests(validate_texts(texts)).values())) not in card.table_fingerprints:
        return {}
    return {target: _note(card, target) for target in model.targets}


def _note(card: Card, target: str) -> str:
    note = "These are the texts it was trained on, so any score on them flatters it."
    for score in card.scores:
        if score.split == "dev" and score.target in ("", target):
            held_out = count(score.rows, "held-out dev row")
            return f"{note} On {held_out} it was right on {score.accuracy:.1%}."
    return note


def table_fingerprints(
    table: Table, dev_table: Table | None, main_targets: int, unreadable: set[str]
) -> list[str]:
    """Fingerprint each set of texts that a training table can come back as. Most have just one.

    Which rows are read depends on the label columns that are chosen, the caller may have dropped
    those that are `unreadable`, and a dev table may have been cut from the same whole.
    """
    tables = [table, dev_table] if dev_table else [table]
    digests = _digests(text for each in tables for text in (*each.texts, *each.unlabelled_texts))
    names = list(table.targets)
    selections: set[frozenset[str]] = set()
    for columns in (None, names, names[:main_targets], *([name] for name in names)):
        texts: frozenset[str] = frozenset()
        for each in tables:
            texts |= _texts_labelled_in(each, columns)
            selections |= {texts, texts - unreadable}
    sets = ({digests[text] for text in texts} for texts in selections)
    return sorted({_fingerprint(each) for each in sets if len(each) >= _MIN_FINGERPRINTED_TEXTS})


def _texts_labelled_in(table: Table, columns: list[str] | None) -> set[str]:
    """The texts with a label in any of the columns, or with None every text."""
    if columns is None:
        return {*table.texts, *table.unlabelled_texts}
    found = match_columns(columns, list(table.targets)).values()
    return {text for column in found for text in compress(table.texts, table.targets[column])}


def _digests(texts: Iterable[str]) -> dict[str, bytes]:
    """Hash each text without what a format may change: spaces, and a spreadsheet's ' in front."""
    return {
        text: hashlib.sha256(normalise("".join(text.split())).lstrip("'").encode()).digest()
        for text in set(texts)
        if not is_blank(text)
    }


def _fingerprint(digests: set[bytes]) -> str:
    # With a sum or an XOR, two fingerprints would differ by the hash of the texts in only one.
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()[:32]
