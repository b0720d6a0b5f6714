"""Whether the top-ranked words matter, over many texts: deletion tests and human rationales."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ssa_core.common.arguments import require_list
from ssa_core.common.arrays import Indices
from ssa_core.common.errors import SSAError
from ssa_core.common.progress import ProgressBar
from ssa_core.corpus.evaluation import warn_of_skipped
from ssa_core.models.model import Model, backend_of, target_of
from ssa_core.results.analysis import Analysis, forward_pass_of, token_rankings
from ssa_core.results.deletion import FIFTH, label_probabilities, top_count
from ssa_core.store.card import Faithfulness
from ssa_core.tables.in_memory import is_missing, validate_texts
from ssa_core.tables.table import Table

if TYPE_CHECKING:
    import pandas as pd

_SHARES = (0.01, 0.05, 0.1, 0.2, 0.5)  # those of ERASER (DeYoung et al. 2020)
_TOP_FOR_RATIONALES = 0.02
_MIN_TOKENS = 5

Spans = list[tuple[int, int]]


def faithfulness(
    model: Model,
    texts: Iterable[str],
    rationales: Iterable[Spans | None] | None = None,
    *,
    target: str | None = None,
    progress: bool = True,
) -> "pd.DataFrame":
    """Test whether the words that a model ranks highest matter, by deleting them.

    Args:
        model: A model that predicts labels.
        texts: A list, Series or array of strings. Those under five tokens are not counted.
        rationales: For each text, the [start, end) character spans that justify its label, or None.
        target: Which of the model's targets to test. By default, the first.
        progress: False hides the progress bar.

    Returns:
        A DataFrame with a row for each way of ranking words: "evidence" where the model has it,
        "attention" and "random". The columns are mean drops in the predicted label's probability:
        `top_fifth` on deleting the top fifth, `comprehensiveness` on deleting the top 1 to 50%, and
        `sufficiency` on keeping only those. With rationales, `in_rationale` is the share of the top
        2% of words that lie in one.

    Example:
        >>> texts = ["The soup was cold and the waiter was rude."]
        >>> list(ssa_core.faithfulness(ssa_core.load("sentiment"), texts).index)
        ['evidence', 'attention', 'random']
    """
    import pandas as pd

    backend, given = backend_of(model), validate_texts(texts)
    marked = [None] * len(given) if rationales is None else require_list(rationales, "rationales")
    if len(marked) != len(given):
        counts = f"{len(given):,} texts and {len(marked):,} lists of rationales"
        raise SSAError(f"There are {counts}. Give a list of spans, or None, for each text.")
    backend.count_hops(given)
    rows, skipped = [], []
    for index, (text, spans) in enumerate(zip(given, marked, strict=True)):
        checked = _spans([] if is_missing(spans) else spans, f"rationales[{index}]")
        try:
            rows.append((backend.tokenise(text).text, checked))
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
    rng, remaining, target = np.random.default_rng(0), iter(texts), target_of(model, target)
    drops: dict[str, list[NDArray[np.float64]]] = {"evidence": [], "attention": [], "random": []}
    agreements: dict[str, list[float]] = defaultdict(list)
    while chunk := list(islice(remaining, min(64, backend_of(model).texts_at_once))):
        results = [each.answers[target] for each in model.analyze_many(text for text, _ in chunk)]
        tests = []
        for result, (_, spans) in zip(results, chunk, strict=True):
            rankings = token_rankings(result)
            if len(removable := np.sort(rankings["attention"])) < _MIN_TOKENS:
                continue
            for ranking, share in _agreement(result, rankings, spans or []).items():
                agreements[ranking].append(share)
            rankings["random"] = rng.permutation(removable)
            tests += [(ranking, result, order) for ranking, order in rankings.items()]
        for (ranking, _, _), drop in zip(tests, _drops(model, tests, target), strict=True):
            drops[ranking].append(drop)
    if not drops["random"]:
        raise SSAError(
            f"No text has the {_MIN_TOKENS} tokens that deleting needs. Add longer ones."
        )
    rows = []
    for ranking in (ranking for ranking in drops if drops[ranking]):
        by_share = np.mean(drops[ranking], axis=0)
        top_fifth = float(by_share[_SHARES.index(FIFTH), 0])
        deleted, kept = by_share.mean(axis=0).tolist()
        agreement = float(np.mean(agreements[ranking])) if ranking in agreements else None
        rows.append(Faithfulness(split, ranking, top_fifth, deleted, kept, agreement))
    return rows


def _drops(
    model: Model, tests: list[tuple[str, Analysis, Indices]], target: str
) -> NDArray[np.float64]:
    """Measure the drops in the label's probability, as an array of shape (tests, shares, 2).

    The last axis has the drop on deleting the top words, and then on keeping only those.
    """
    variants, labels, before = [], [], []
    for _, result, order in tests:
        text = forward_pass_of(result).encoded
        for top in (top_count(share, len(order)) for share in _SHARES):
            variants += [np.delete(text, part, axis=0) for part in (order[:top], order[top:])]
        labels += [list(result.probabilities).index(result.label)] * 2 * len(_SHARES)
        before.append(result.probabilities[result.label])
    after = label_probabilities(backend_of(model), variants, target, labels)
    return np.asarray(np.reshape(before, (-1, 1, 1)) - after.reshape(-1, len(_SHARES), 2))


def _agreement(result: Analysis, rankings: dict[str, Indices], spans: Spans) -> dict[str, float]:
    """By ranking, the share of the top tokens inside a span. For random, that of all tokens."""
    if not spans:
        return {}
    starts, ends = np.array(forward_pass_of(result).tokens.spans).T
    inside = np.any([(starts < end) & (start < ends) for start, end in spans], axis=0)
    ranked = rankings["attention"]
    k = top_count(_TOP_FOR_RATIONALES, len(ranked))
    shares = {ranking: inside[order[:k]].mean() for ranking, order in rankings.items()}
    return shares | {"random": inside[ranked].mean()}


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
    """Spans from pairs of numbers, or from their JSON."""
    try:
        pairs = json.loads(given) if isinstance(given, str) else given
        return [(int(start), int(end)) for start, end in pairs]
    except (TypeError, ValueError, OverflowError, RecursionError):
        raise SSAError(
            f"The rationales in {where} are not spans. "
            "Write them as [[start, end], …], counted in characters."
        ) from None
