"""The public corpora in SSA_DATA, and the tasks that are built from them."""

import gzip
import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ssa_core.common.errors import SSAError, quoted
from ssa_core.store.card import Target

CREDITS = {
    "sst2": "Stanford Sentiment Treebank (Socher et al. 2013), labelled by crowd workers",
    "imdb": "Large Movie Review Dataset (Maas et al. 2011), from the reviewers' own ratings",
    "cebab": "CEBaB 1.1 (Abraham et al. 2022), labelled by crowd workers; CC BY 4.0",
    "trec": "TREC question classification, labelled by Li and Roth (2002)",
    "shopping-zh": "online_shopping_10_cats, collected in ChineseNlpCorpus",
    "dynasent": "DynaSent 1.1 (Potts et al. 2021), labelled by crowd workers; CC BY 4.0",
    "tweets": "SemEval 2017 task 4 (Rosenthal et al.), as split in TweetEval (Barbieri et al. "
    "2020), labelled by crowd workers; Twitter's terms",
    "reddit": "GoEmotions (Demszky et al. 2020), labelled by its raters; Apache 2.0",
    "yelp-sentences": "Yelp sentences (Shen et al. 2017), from the reviewers' own ratings; "
    "Yelp's terms",
    "written": "Sentences from frames, and joined contrasts: model-labelled",
    "movie-rationales": "Rationales, for measuring only: the annotators of Zaidan et al. (2007)",
}
CREDITS |= {"sst3": CREDITS["sst2"], "cebab-aspects": CREDITS["cebab"]}
VECTORS_CREDIT = "Word vectors from spaCy's en_core_web_lg; CC0"
POLARITY = {"1": "negative", "2": "negative", "4": "positive", "5": "positive"}
ASPECT_NAMES = ("food", "service", "ambience", "noise")

Record = dict[str, Any]  # the text, and a label or None for each target


@dataclass(frozen=True)
class Corpus:
    name: str
    train: str = "train"
    max_train_tokens: int | None = None  # a longer training text is truncated
    polarity: bool = False  # stars become negative and positive, and three stars are left out
    profiled: bool = True  # whether favourite words may come from it: some hold rude ones

    def path(self, split: str) -> Path:
        path = Path(os.environ.get("SSA_DATA", ""), self.name, f"{split}.jsonl.gz")
        if not path.is_file():
            raise SSAError(
                f"There is no {quoted(path, 200)}. Set SSA_DATA to the folder of corpora that "
                "docs/background/checkpoints.md describes."
            )
        return path

    def rows(self, split: str) -> list[Record]:
        """Read the records of `train`, `dev` or `test`."""
        path = self.path(self.train if split == "train" else split)
        with gzip.open(path, "rt", encoding="utf-8") as file:
            rows = list(map(json.loads, file))
        if self.polarity:
            return [r | {"label": POLARITY[r["label"]]} for r in rows if r["label"] in POLARITY]
        return rows

    def read(self, split: str) -> tuple[list[str], list[str]]:
        """Read the texts and labels of a corpus with one target."""
        rows = self.rows(split)
        return [row["text"] for row in rows], [row["label"] for row in rows]


@dataclass(frozen=True, eq=False)
class Task:
    """The data and the vocabulary that a built-in checkpoint is trained with."""

    name: str
    data: str
    corpora: tuple[Corpus, ...]
    vocabulary_size: int
    language: str = "en"
    pretrained: bool = True
    min_count: int = 5  # times that a word with no pretrained vector must be seen
    texts_name: str = "reviews"  # what the hop profile calls its texts
    targets: tuple[Target, ...] = ()  # by default one, with the labels that the corpora have
    side_targets: tuple[Target, ...] = ()
    also_profiled: tuple[Corpus, ...] = ()
    mix: Callable[[], dict[str, list[Record]]] | None = None  # replaces the corpora in training
    init: str | None = None  # a checkpoint whose word vectors to start from
    warm_start: bool = False  # whether to start from that checkpoint's BiLSTM too
    tokeniser: int = 1


RATIONALES = Corpus("movie-rationales")
SENTIMENT = Task(
    "Sentiment of English reviews",
    "Phrases from film reviews, whole film reviews and restaurant reviews",
    (
        Corpus("sst2", train="train-phrases"),
        Corpus("imdb", max_train_tokens=400, profiled=False),
        Corpus("cebab", polarity=True),
    ),
    vocabulary_size=28_000,
)
STARS = Task(
    "Stars of restaurant reviews",
    "Short restaurant reviews",
    (Corpus("cebab"),),
    vocabulary_size=12_000,
)
QUESTIONS = Task(
    "Type of answer that a question asks for",
    "Questions",
    (Corpus("trec"),),
    vocabulary_size=12_000,
    texts_name="questions",
)
CHINESE = Task(
    "Sentiment of Chinese reviews",
    "Product and hotel reviews, read by character",
    (Corpus("shopping-zh"),),
    vocabulary_size=5_000,
    language="zh",
    pretrained=False,
    min_count=2,
)
ASPECTS = Task(
    "Stars, food, service, ambience and noise of restaurant reviews",
    "Short restaurant reviews; word vectors from sentiment",
    (Corpus("cebab-aspects"),),
    vocabulary_size=9_400,
    targets=(
        Target("stars", list("12345")),
        *(Target(name, ["negative", "not mentioned", "positive"]) for name in ASPECT_NAMES),
    ),
    init="sentiment",
    tokeniser=2,
)
