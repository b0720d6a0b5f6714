"""Scoring a built-in checkpoint on each corpus of its task, beside the baseline."""

from functools import cache

import numpy as np

from checkpoints.corpora import RATIONALES, Task
from checkpoints.prepare import words_of
from ssa_core import Model
from ssa_core.analysis.evaluation import evaluation_of
from ssa_core.analysis.faithfulness import faithfulness_of, rationales_in
from ssa_core.store.card import Faithfulness, Score
from ssa_core.store.twins import off_name
from ssa_core.tables.table import read_table
from ssa_core.training.baseline import Baseline

AGAINST_RATIONALES = ("sentiment", off_name("sentiment"), "sentiment-strong")


def scores(model: Model, task: Task, split: str) -> list[Score]:
    found = []
    for index, (words, labels) in enumerate(words_of(task, split)):
        ids = [model.vocabulary.encode(text) for text in words]
        result = evaluation_of(
            model, ids, np.array([model.labels.index(label) for label in labels])
        )
        name = f"{task.corpora[index].name} {split}"
        found.append(result.score(name, _baseline(task, index, split)))
    return found


def faithfulness(model: Model, task: Task, split: str) -> list[Faithfulness]:
    """On the task's first corpus, and for a few also against people's rationales."""
    corpus = task.corpora[0]
    texts = [(text, None) for text in corpus.read(split)[0]]
    tests = faithfulness_of(model, texts, f"{corpus.name} {split}")
    if model.name in AGAINST_RATIONALES:
        table = read_table(RATIONALES.path("dev"))
        marked = zip(table.texts, rationales_in(table) or [], strict=True)
        tests += faithfulness_of(model, marked, RATIONALES.name)
    return tests


@cache
def _baseline(task: Task, index: int, split: str) -> float:
    """Fitted on the training texts of this one corpus."""
    (train, known), (texts, labels) = (words_of(task, s)[index] for s in ("train", split))
    return Baseline(train, np.array(known)).accuracy(texts, np.array(labels))
