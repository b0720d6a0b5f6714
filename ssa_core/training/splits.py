"""From a user's table to training and dev texts, or the reason why it cannot be trained on."""

import sys
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ssa_core.analysis.evaluation import readable, truth_of
from ssa_core.arrays import Rows
from ssa_core.errors import SSAError, quoted
from ssa_core.tables.grid import Skipped
from ssa_core.tables.table import Table
from ssa_core.text.vocabulary import Vocabulary
from ssa_core.training.loop import Examples

FEWEST_TEXTS = 20
MOST_LABELS = 500
MOST_DEV = 5_000


@dataclass(frozen=True)
class Split:
    texts: list[str]
    words: list[list[str]]
    labels: Rows

    def take(self, rows: list[int]) -> "Split":
        return Split(
            [self.texts[i] for i in rows], [self.words[i] for i in rows], self.labels[rows]
        )

    def examples(self, vocabulary: Vocabulary) -> Examples:
        return Examples([vocabulary.encode(words) for words in self.words], self.labels)


def require_trainable(table: Table) -> list[str]:
    """The labels of a table that can be trained on."""
    if table.labels is None:
        raise SSAError(
            f"No label column was found in {table.name}, and training needs one. "
            "Add a column of labels, or say which column holds them."
        )
    labels, texts = list(table.label_counts), len(set(table.texts))
    column = f"The column {quoted(table.label_column)} of {table.name}"
    if len(labels) == 1:
        raise SSAError(
            f"{column} has a single label, {quoted(labels[0])}, so there is nothing to learn. "
            "Add texts with another label, or choose another column."
        )
    if texts < FEWEST_TEXTS:
        raise SSAError(
            f"There are too few rows: {texts} different texts in {table.name}, where training "
            f"needs at least {FEWEST_TEXTS}. Add more; a few hundred for each label work well."
        )
    if len(labels) > min(MOST_LABELS, len(table.texts) / 2):
        raise SSAError(
            f"{column} has {len(labels):,} different values in {len(table.texts):,} rows, so it "
            "looks like free text and not labels. Choose a column with a few repeated values."
        )
    return labels


def split(
    table: Table, dev_table: Table | None, language: str, seed: int
) -> tuple[Split, Split, list[str]]:
    """Train, dev and notes on what was left out. No text is on both sides."""
    labels, notes = require_trainable(table), list[str]()

    def read(source: Table) -> Split:
        truth = truth_of(source, labels, {}, "Give a dev table with the same labels.")
        skipped: list[Skipped] = []
        found = {i: list(map(sys.intern, t.words)) for i, t in readable(source, language, skipped)}
        notes.extend(f"Skipped {source.unit} {n:,} of {source.name}. {why}" for n, why in skipped)
        return Split([source.texts[i] for i in found], list(found.values()), truth[list(found)])

    whole = read(table)
    dev = read(dev_table) if dev_table else whole.take(_stratified(whole, seed))
    in_dev = set(map(tuple, dev.words))
    train = whole.take([i for i, words in enumerate(whole.words) if tuple(words) not in in_dev])
    if dev_table and (both := len(whole.texts) - len(train.texts)):
        notes.append(f"Left out {both:,} training rows whose text is also in {dev_table.name}.")
    if not dev.texts or len(set(train.labels.tolist())) < 2:
        raise SSAError(
            f"There are too few different texts in {table.name} to train on some and check on "
            "others. Add more, with at least two for each label."
        )
    return train, dev, notes


def _stratified(whole: Split, seed: int) -> list[int]:
    """A share of each label's texts. Copies of a text go together."""
    copies = defaultdict(list)
    for row, words in enumerate(whole.words):
        copies[tuple(words)].append(row)
    by_label = defaultdict(list)
    for rows in copies.values():
        by_label[int(whole.labels[rows[0]])].append(rows)
    share = min(0.2 if len(copies) < 1000 else 0.1, MOST_DEV / len(copies))
    rng, chosen = np.random.default_rng(seed), []
    for groups in by_label.values():
        count = min(len(groups) - 1, max(1, round(share * len(groups))))
        chosen += [row for i in rng.permutation(len(groups))[:count] for row in groups[i]]
    return sorted(chosen)
