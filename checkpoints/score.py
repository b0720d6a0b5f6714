"""Scoring a built-in checkpoint on each corpus of its task, beside the baseline."""

from functools import cache

import numpy as np

from checkpoints.corpora import RATIONALES, Corpus, Task
from checkpoints.prepare import gold_labels, tokenise_split
from ssa_core import Model
from ssa_core.common.arrays import Encoded
from ssa_core.common.hop_profile import Profile
from ssa_core.corpus.evaluation import Evaluation, evaluation_of, scores_of
from ssa_core.corpus.faithfulness import faithfulness_of, rationales_in
from ssa_core.models.checkpoint_backend import CheckpointBackend
from ssa_core.models.model import backend_of
from ssa_core.store.card import Faithfulness, Score
from ssa_core.store.twins import off_name
from ssa_core.tables.table import read_table
from ssa_core.training.baseline import Baseline

AGAINST_RATIONALES = ("sentiment", off_name("sentiment"), "sentiment-strong")


def evaluate_corpus(model: Model, task: Task, corpus: Corpus, split: str) -> Evaluation:
    texts, rows = tokenise_split(task, corpus, split)
    backend = backend_of(model)
    gold = gold_labels(rows, backend.card.all_targets)
    return evaluation_of(backend, [*map(backend.encode, texts)], gold)


def score_corpora(model: Model, task: Task, split: str) -> list[Score]:
    results = []
    for corpus in task.corpora:
        baselines = {name: _baseline(task, corpus, split, name) for name in model.targets}
        scored = evaluate_corpus(model, task, corpus, split)
        results += scores_of(scored, f"{corpus.name} {split}", baselines)
    return results


def measure_faithfulness(model: Model, task: Task, split: str) -> list[Faithfulness]:
    """Test on the task's first corpus, and for a few models also against people's rationales."""
    corpus = task.corpora[0]
    texts = [(row["text"], None) for row in corpus.rows(split)]
    tests = faithfulness_of(model, texts, f"{corpus.name} {split}")
    if model.name in AGAINST_RATIONALES:
        table = read_table(RATIONALES.path("dev"))
        with_rationales = zip(table.texts, rationales_in(table) or [], strict=True)
        tests += faithfulness_of(model, with_rationales, RATIONALES.name)
    return tests


def profile_hops(backend: CheckpointBackend, task: Task) -> Profile:
    """Profile the hops on the dev splits of the task's corpora."""
    corpora = [corpus for corpus in [*task.corpora, *task.also_profiled] if corpus.profiled]
    texts = [text for corpus in corpora for text in _dev_texts(backend, task, corpus)]
    return backend.measure_hops(texts, task.texts_name)[0]


def idle_thresholds(backend: CheckpointBackend, task: Task, profile: Profile) -> list[float | None]:
    """Measure on the dev splits of the task's corpora."""
    corpora = [_dev_texts(backend, task, corpus) for corpus in [*task.corpora, *task.also_profiled]]
    return backend.measure_idle_thresholds(corpora, profile)


def _dev_texts(backend: CheckpointBackend, task: Task, corpus: Corpus) -> list[Encoded]:
    return [*map(backend.encode, tokenise_split(task, corpus, "dev")[0])]


@cache
def _baseline(task: Task, corpus: Corpus, split: str, target: str) -> float:
    """Score TF-IDF, fitted on the training texts of this one corpus."""

    def labelled(split: str) -> tuple[list[list[str]], np.ndarray]:
        texts, rows = tokenise_split(task, corpus, split)
        pairs = [(tokens.words, row[target]) for tokens, row in zip(texts, rows, strict=True)]
        words, labels = zip(*(pair for pair in pairs if pair[1] is not None), strict=True)
        return list(words), np.array(labels)

    return Baseline(*labelled("train")).accuracy(*labelled(split))
