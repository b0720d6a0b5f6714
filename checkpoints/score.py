"""Scoring a built-in checkpoint on each corpus of its task, beside the baseline."""

from functools import cache

import numpy as np

from checkpoints.corpora import RATIONALES, Corpus, Task
from checkpoints.prepare import cut, truth
from ssa_core import Model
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


def evaluation(model: Model, task: Task, corpus: Corpus, split: str) -> Evaluation:
    texts, rows = cut(task, corpus, split)
    backend = backend_of(model)
    return evaluation_of(backend, [*map(backend.encode, texts)], truth(rows, backend.card.answers))


def scores(model: Model, task: Task, split: str) -> list[Score]:
    found = []
    for corpus in task.corpora:
        baselines = {name: _baseline(task, corpus, split, name) for name in model.targets}
        scored = evaluation(model, task, corpus, split)
        found += scores_of(scored, f"{corpus.name} {split}", baselines)
    return found


def faithfulness(model: Model, task: Task, split: str) -> list[Faithfulness]:
    """On the task's first corpus, and for a few also against people's rationales."""
    corpus = task.corpora[0]
    texts = [(row["text"], None) for row in corpus.rows(split)]
    tests = faithfulness_of(model, texts, f"{corpus.name} {split}")
    if model.name in AGAINST_RATIONALES:
        table = read_table(RATIONALES.path("dev"))
        marked = zip(table.texts, rationales_in(table) or [], strict=True)
        tests += faithfulness_of(model, marked, RATIONALES.name)
    return tests


def profile(backend: CheckpointBackend, task: Task) -> Profile:
    """On the dev splits."""
    corpora = [corpus for corpus in [*task.corpora, *task.also_profiled] if corpus.profiled]
    texts = [backend.encode(tokens) for corpus in corpora for tokens in cut(task, corpus, "dev")[0]]
    return backend.measure_hops(texts, task.texts)[0]


@cache
def _baseline(task: Task, corpus: Corpus, split: str, target: str) -> float:
    """Fitted on the training texts of this one corpus."""

    def labelled(split: str) -> tuple[list[list[str]], np.ndarray]:
        pairs = [(t.words, r[target]) for t, r in zip(*cut(task, corpus, split), strict=True)]
        words, labels = zip(*(pair for pair in pairs if pair[1] is not None), strict=True)
        return list(words), np.array(labels)

    return Baseline(*labelled("train")).accuracy(*labelled(split))
