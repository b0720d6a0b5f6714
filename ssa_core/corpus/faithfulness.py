"""The deletion tests over many texts, and agreement with people's rationales."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from ssa_core.common.arguments import require_list
from ssa_core.common.errors import SSAError
from ssa_core.common.progress import ProgressBar
from ssa_core.corpus.evaluation import warn_of_skipped
from ssa_core.models.model import Model, require_model, target_of
from ssa_core.results.analysis import Analysis
from ssa_core.results.deletion import FIFTH, RANKINGS, probabilities, ranked, top
from ssa_core.store.card import Faithfulness
from ssa_core.tables.in_memory import is_missing, texts_in
from ssa_core.tables.table import Table

if TYPE_CHECKING:
    import pandas as pd

SHARES = (0.01, 0.05, 0.1, 0.2, 0.5)  # those of ERASER (DeYoung et al. 2020)
TOP_FOR_RATIONALES = 0.02
FEWEST_TOKENS = 5

Spans = list[tuple[int, int]]


def faithfulness(
    model: Model,
    texts: Iterable[str],
    rationales: Iterable[Spans | None] | None = None,
    *,
    target: str | None = None,
    progress: bool = True,
) -> "pd.DataFrame":
    """The deletion tests: a row each for evidence, attention and random words.

    `rationales` has, for each text, the [start, end) character spans that justify its label.
    `target` chooses among a model's several.
    """
    import pandas as pd

    model, given = require_model(model), texts_in(texts)
    marked = [None] * len(given) if rationales is None else require_list(rationales, "rationales")
    if len(marked) != len(given):
        counts = f"{len(given):,} texts and {len(marked):,} lists of rationales"
        raise SSAError(f"There are {counts}. Give a list of spans, or None, for each text.")
    rows, skipped = [], []
    for index, (text, spans) in enumerate(zip(given, marked, strict=True)):
        checked = _spans([] if is_missing(spans) else spans, f"rationales[{index}]")
        try:
            rows.append((model.tokenise(text).text, checked))
        except SSAError as error:
            skipped.append((index, str(error)))
    warn_of_skipped(skipped)
    with ProgressBar(progress) as bar:
        tests = faithfulness_of(model, bar.track(rows, "Deleting words"), "", target)
    table = pd.DataFrame(map(asdict, tests)).set_index("ranking").drop(columns="split")
    return table.dropna(axis="columns")


def faithfulness_of(
    model: Model, texts: Iterable[tuple[str, Spans | None]], split: str, target: str | None = None
) -> list[Faithfulness]:
    """Means over the texts of five or more tokens. Each comes with its rationales, or None."""
    rng, remaining = np.random.default_rng(0), iter(texts)
    falls, agreements, target = [], [], target_of(model, target)
    span, known = model.card.span(list(model.targets).index(target)), model.targets[target]
    while chunk := list(islice(remaining, 64)):
        results = [each.answers[target] for each in model.analyze_many(text for text, _ in chunk)]
        variants, labels, before = [], [], []
        for result, (_, spans) in zip(results, chunk, strict=True):
            if (n := len(result.ids)) < FEWEST_TOKENS:
                continue
            orders = [*ranked(result.evidence, result.A), rng.permutation(n)]
            for words in (order[: top(share, n)] for order in orders for share in SHARES):
                variants += [np.delete(result.ids, words, axis=0), result.ids[np.sort(words)]]
                labels += [known.index(result.label)] * 2
                before += [result.probabilities[result.label]] * 2
            if spans:
                agreements.append(_agreement(result, spans))
        falls.append(np.array(before) - probabilities(model.weights, variants, labels, span))
    if not sum(map(len, falls)):
        raise SSAError(
            f"No text has the {FEWEST_TOKENS} tokens that deleting needs. Add longer ones."
        )
    means = np.concatenate(falls).reshape(-1, len(RANKINGS), len(SHARES), 2).mean(axis=0)
    marked = np.mean(agreements, axis=0).tolist() if agreements else [None] * len(RANKINGS)
    fifths, over_shares = means[:, SHARES.index(FIFTH), 0].tolist(), means.mean(axis=1).tolist()
    rows = zip(RANKINGS, fifths, over_shares, marked, strict=True)
    return [
        Faithfulness(split, ranking, fifth, deleted, kept, share)
        for ranking, fifth, (deleted, kept), share in rows
    ]


def rationales_in(table: Table) -> list[Spans] | None:
    """The [start, end) character spans in a column named `rationales`, if there is one."""
    if "rationales" not in table.columns:
        return None
    column, found = table.columns.index("rationales"), []
    for row in table.rows:
        cell = row.cells[column] if column < row.filled else ""
        found.append(_spans(cell or [], f"{table.unit} {row.line:,} of {table.name}"))
    return found


def _spans(given: Any, where: str) -> Spans:
    """From pairs of numbers, or from their JSON."""
    try:
        pairs = json.loads(given) if isinstance(given, str) else given
        return [(int(start), int(end)) for start, end in pairs]
    except (TypeError, ValueError, OverflowError, RecursionError):
        raise SSAError(
            f"The rationales in {where} are not spans. "
            "Write them as [[start, end], …], counted in characters."
        ) from None


def _agreement(result: Analysis, spans: Spans) -> list[float]:
    """The share of top tokens inside a span, by ranking. For random, that of all tokens."""
    starts, ends = np.array(result.tokenised.spans).T
    inside = np.any([(starts < end) & (start < ends) for start, end in spans], axis=0)
    k = top(TOP_FOR_RATIONALES, len(inside))
    return [
        *(inside[order[:k]].mean() for order in ranked(result.evidence, result.A)),
        inside.mean(),
    ]
