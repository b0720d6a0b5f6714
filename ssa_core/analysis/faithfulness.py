"""Whether the words at the top of a ranking matter: delete them, and read the text again."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ssa_core.analysis.model import Model
from ssa_core.analysis.result import Analysis
from ssa_core.card import Faithfulness
from ssa_core.errors import SSAError
from ssa_core.model.batches import Ids, Rows, run
from ssa_core.render.wording import count, percent
from ssa_core.text.tables.table import Table

RANKINGS = ("evidence", "attention", "random")
SHARES = (0.01, 0.05, 0.1, 0.2, 0.5)  # those of ERASER (DeYoung et al. 2020)
FIFTH = 0.2
TOP_FOR_RATIONALES = 0.02
FEWEST_TOKENS = 5
CLEAR_GAP = 0.05  # of probability: a smaller lead over random words is called none

Spans = list[tuple[int, int]]


@dataclass(frozen=True)
class Deletion:
    removed: list[int]  # numbers of words
    curves: dict[str, list[float]]  # by ranking, the predicted label's probability at each
    verdict: str


def deletion_of(result: Analysis) -> Deletion:
    """One text's curves. The random one is a mean over seeded orders."""
    n = len(result.ids)
    if n < 2:
        raise SSAError("With one word there is nothing to delete. Type a longer text.")
    fifth = _top(FIFTH, n)
    removed = sorted({0, fifth, *np.linspace(1, _top(0.6, n), 10).round().astype(int).tolist()})
    rng = np.random.default_rng(0)
    shuffles = [rng.permutation(n) for _ in range(min(30, max(3, 2000 // n)))]
    orders = [*_orders(result), *shuffles]
    texts = [np.delete(result.ids, order[:k]) for order in orders for k in removed]
    found = _probabilities(result.model, texts, [_predicted(result)] * len(texts))
    by_evidence, by_attention, *random = found.reshape(len(orders), -1)
    curves = np.stack([by_evidence, by_attention, np.mean(random, axis=0)])
    verdict = _verdict(result, fifth, *curves[:, removed.index(fifth)].tolist())
    return Deletion(removed, dict(zip(RANKINGS, curves.tolist(), strict=True)), verdict)


def _verdict(result: Analysis, k: int, evidence: float, attention: float, random: float) -> str:
    beats = (random - attention >= CLEAR_GAP, random - evidence >= CLEAR_GAP)
    conclusion = {
        (True, True): "Here both attention and evidence find words that matter",
        (
            True,
            False,
        ): "Here attention finds words that matter, and evidence is no better than chance",
        (
            False,
            True,
        ): "Here attention does no better than chance, but evidence finds words that matter",
        (False, False): "Here attention does no better than chance, and nor does evidence",
    }[beats]
    return (
        f"{conclusion}: without the top {count(k, 'word')}, {result.label} goes from "
        f"{percent(result.probabilities[result.label])} to {percent(evidence)} by evidence, "
        f"{percent(attention)} by attention and {percent(random)} at random."
    )


def faithfulness_of(
    model: Model, texts: Iterable[tuple[str, Spans | None]], split: str
) -> list[Faithfulness]:
    """Means over the texts of five or more tokens. Each comes with its rationales, or None."""
    rng, remaining = np.random.default_rng(0), iter(texts)
    falls, agreements = [], []
    while chunk := list(islice(remaining, 64)):
        results = model.analyze_many(text for text, _ in chunk)
        variants, labels, before = [], [], []
        for result, (_, spans) in zip(results, chunk, strict=True):
            if (n := len(result.ids)) < FEWEST_TOKENS:
                continue
            orders = [*_orders(result), rng.permutation(n)]
            for top in (order[: _top(share, n)] for order in orders for share in SHARES):
                variants += [np.delete(result.ids, top), result.ids[np.sort(top)]]
                labels += [_predicted(result)] * 2
                before += [result.probabilities[result.label]] * 2
            if spans:
                agreements.append(_agreement(result, spans))
        falls.append(np.array(before) - _probabilities(model, variants, labels))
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
    for line, cells in table.rows:
        try:
            found.append([(int(a), int(b)) for a, b in json.loads(cells[column] or "[]")])
        except (TypeError, ValueError, OverflowError, RecursionError):
            raise SSAError(
                f"The rationales in {table.unit} {line:,} of {table.name} are not spans. "
                "Write them as [[start, end], …], counted in characters."
            ) from None
    return found


def _agreement(result: Analysis, spans: Spans) -> list[float]:
    """The share of top tokens inside a span, by ranking. For random, that of all tokens."""
    starts, ends = np.array(result.tokenised.spans).T
    inside = np.any([(starts < end) & (start < ends) for start, end in spans], axis=0)
    k = _top(TOP_FOR_RATIONALES, len(inside))
    return [*(inside[order[:k]].mean() for order in _orders(result)), inside.mean()]


def _orders(result: Analysis) -> list[Rows]:
    """Token positions from most to least, by evidence and by attention, over all hops."""
    return [np.argsort(-m.sum(axis=0), kind="stable") for m in (result.evidence, result.A)]


def _top(share: float, n: int) -> int:
    return min(n - 1, max(1, round(share * n)))


def _predicted(result: Analysis) -> int:
    return int(result.logits.argmax())


def _probabilities(model: Model, texts: Sequence[Ids], labels: list[int]) -> NDArray[np.float64]:
    found, wanted = np.zeros(len(texts)), np.array(labels)
    for rows, output in run(model.network, texts):
        found[rows] = output.logits.softmax(dim=-1).cpu().numpy()[range(len(rows)), wanted[rows]]
    return found
