"""Splitting a user's table into training and dev texts, or saying why it cannot be trained on."""

import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ssa_core.common import limits
from ssa_core.common.arrays import UNLABELLED, Indices
from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.formatting import count
from ssa_core.corpus.evaluation import tokenise_rows
from ssa_core.corpus.gold_labels import gold_labels_of
from ssa_core.store.card import Target, require_label_limits
from ssa_core.tables.grid import Skipped
from ssa_core.tables.table import Table
from ssa_core.text.tokens import Tokens

_MIN_TEXTS = 20
_MAX_LABELS = 500
_MAX_DEV_TEXTS = 5_000
_UNEVEN_RATIO = 8  # of the commonest label's rows to the rarest's


@dataclass(frozen=True)
class Split:
    texts: list[str]
    words: list[list[str]]
    labels: Indices  # (texts, targets)

    def take(self, rows: list[int]) -> "Split":
        return Split(
            [self.texts[i] for i in rows], [self.words[i] for i in rows], self.labels[rows]
        )

    def labelled(self, target: int) -> tuple[list[list[str]], Indices]:
        """Return the words and labels of the texts that have a label for a target."""
        rows = np.flatnonzero(self.labels[:, target] != UNLABELLED)
        return [self.words[i] for i in rows], self.labels[rows, target]


def require_trainable(table: Table) -> list[Target]:
    """Return a table's targets, or raise `SSAError` if it cannot be trained on."""
    if table.labels is None:
        raise SSAError(
            f"No label column was found in {table.name}, and training needs one. "
            "Add a column of labels, or say which column holds them."
        )
    if len(table.targets) > limits.TARGETS:
        raise SSAError(
            f"There are {len(table.targets):,} targets, and the limit is {limits.TARGETS}. "
            "Choose fewer label columns."
        )
    targets = [Target(column, _checked_labels(table.only(column))) for column in table.targets]
    require_label_limits(targets, table.name)
    return targets


def _checked_labels(table: Table) -> list[str]:
    labels, texts = list(table.label_counts), len(set(table.texts))
    rows = sum(table.label_counts.values())
    column = f"The column {quoted(table.label_column)} of {table.name}"
    if not labels:
        raise SSAError(f"{column} has no label at all. Fill some in, or leave it out.")
    if len(labels) == 1:
        raise SSAError(
            f"{column} has a single label, {quoted(labels[0])}, so there is nothing to learn. "
            "Add texts with another label, or choose another column."
        )
    if texts < _MIN_TEXTS:
        raise SSAError(
            f"There are too few rows: {texts} different texts in {table.name}, where training "
            f"needs at least {_MIN_TEXTS}. Add more; a few hundred for each label work well."
        )
    if len(labels) > min(_MAX_LABELS, rows / 2):
        if several := table.multi_label_note:
            raise SSAError(several)
        raise SSAError(
            f"{column} has {len(labels):,} different values in {rows:,} rows, so it "
            "looks like free text and not labels. Choose a column with a few repeated values."
        )
    return labels


def balance_hint(table: Table, switch: str) -> str | None:
    """Suggest balancing, if a target's labels are very uneven. `switch` is how to ask for it."""
    for column in table.targets:
        counts = table.only(column).label_counts
        rare, *_, common = sorted(counts, key=counts.__getitem__)
        if counts[common] >= _UNEVEN_RATIO * counts[rare]:
            of = f" of {quoted(column)}" if len(table.targets) > 1 else ""
            return (
                f"The label {quoted(rare)}{of} has only {count(counts[rare], 'row')}, against "
                f"{counts[common]:,} for {quoted(common)}, and so may seldom be predicted. "
                f"To give it more weight, use {switch}."
            )
    return None


def train_dev_split(
    table: Table,
    dev_table: Table | None,
    targets: list[Target],
    tokenise: Callable[[str], Tokens],
    seed: int,
) -> tuple[Split, Split, list[str]]:
    """Return train, dev, and notes on the rows left out. No text is in both splits."""
    notes: list[str] = []

    def read(source: Table) -> Split:
        known = {target.name: target.labels for target in targets}
        gold = gold_labels_of(source, known, {}, "Give a dev table with the same labels.")
        skipped: list[Skipped] = []
        rows = tokenise_rows(source, tokenise, skipped)
        by_row = {i: list(map(sys.intern, tokens.words)) for i, tokens in rows}
        notes.extend(f"Skipped {source.unit} {n:,} of {source.name}. {why}" for n, why in skipped)
        return Split([source.texts[i] for i in by_row], list(by_row.values()), gold[list(by_row)])

    whole = read(table)
    dev = read(dev_table) if dev_table else whole.take(_stratified_sample(whole, seed))
    in_dev = set(map(tuple, dev.words))
    train = whole.take([i for i, words in enumerate(whole.words) if tuple(words) not in in_dev])
    if dev_table and (leaked := len(whole.texts) - len(train.texts)):
        notes.append(f"Left out {leaked:,} training rows whose text is also in {dev_table.name}.")
    for i, target in enumerate(targets):
        if not dev.texts or len(set(train.labelled(i)[1].tolist())) < 2:
            which = f" of {quoted(target.name)}" if len(targets) > 1 else ""
            raise SSAError(
                f"There are too few different texts in {table.name} to train on some and check on "
                f"others. Add more, with at least two for each label{which}."
            )
    return train, dev, notes


def _stratified_sample(whole: Split, seed: int) -> list[int]:
    """Draw the dev rows: a share of each label's texts, with duplicates kept together."""
    duplicates = defaultdict(list)
    for row, words in enumerate(whole.words):
        duplicates[tuple(words)].append(row)
    # A text counts for the sparsest target that it has a label for, so that dev has some of each.
    sparsest = np.argsort((whole.labels != UNLABELLED).sum(axis=0), kind="stable").tolist()
    by_label = defaultdict(list)
    for rows in duplicates.values():
        labels = whole.labels[rows[0]].tolist()
        first = next(i for i in sparsest if labels[i] != UNLABELLED)
        by_label[first, labels[first]].append(rows)
    share = min(0.2 if len(duplicates) < 1000 else 0.1, _MAX_DEV_TEXTS / len(duplicates))
    rng, chosen = np.random.default_rng(seed), []
    for groups in by_label.values():
        size = min(len(groups) - 1, max(1, round(share * len(groups))))
        chosen += [row for i in rng.permutation(len(groups))[:size] for row in groups[i]]
    return sorted(chosen)
