"""The public corpora in SSA_DATA, and the tasks that are built from them."""

import gzip
import json
import os
from dataclasses import dataclass
from pathlib import Path

from ssa_core.errors import SSAError, quoted

CREDITS = {
    "sst2": "Stanford Sentiment Treebank (Socher et al. 2013), labelled by crowd workers",
    "imdb": "Large Movie Review Dataset (Maas et al. 2011), from the reviewers' own ratings",
    "cebab": "CEBaB 1.1 (Abraham et al. 2022), labelled by crowd workers; CC BY 4.0",
    "trec": "TREC question classification, labelled by Li and Roth (2002)",
    "shopping-zh": "online_shopping_10_cats, collected in ChineseNlpCorpus",
    "movie-rationales": "Rationales, for measuring only: the annotators of Zaidan et al. (2007)",
}
VECTORS_CREDIT = "Word vectors from spaCy's en_core_web_lg; CC0"
POLARITY = {"1": "negative", "2": "negative", "4": "positive", "5": "positive"}


@dataclass(frozen=True)
class Corpus:
    name: str
    train: str = "train"
    first_tokens: int | None = None  # of each training text
    polarity: bool = False  # stars become negative and positive, and three stars are left out

    def path(self, split: str) -> Path:
        path = Path(os.environ.get("SSA_DATA", ""), self.name, f"{split}.jsonl.gz")
        if not path.is_file():
            raise SSAError(
                f"There is no {quoted(path, 200)}. Set SSA_DATA to the folder of corpora that "
                "docs/model.md describes."
            )
        return path

    def read(self, split: str) -> tuple[list[str], list[str]]:
        """The texts and labels of `train`, `dev` or `test`."""
        path = self.path(self.train if split == "train" else split)
        with gzip.open(path, "rt", encoding="utf-8") as file:
            rows = [(row["text"], row["label"]) for row in map(json.loads, file)]
        if self.polarity:
            rows = [(text, POLARITY[label]) for text, label in rows if label in POLARITY]
        return [text for text, _ in rows], [label for _, label in rows]


@dataclass(frozen=True)
class Task:
    name: str
    data: str
    corpora: tuple[Corpus, ...]
    words: int
    language: str = "en"
    pretrained: bool = True
    least: int = 5  # times that a word with no pretrained vector must be seen


RATIONALES = Corpus("movie-rationales")
SENTIMENT = Task(
    "Sentiment of English reviews",
    "Phrases from film reviews, whole film reviews and restaurant reviews",
    (
        Corpus("sst2", train="train-phrases"),
        Corpus("imdb", first_tokens=400),
        Corpus("cebab", polarity=True),
    ),
    words=28_000,
)
STARS = Task("Stars of restaurant reviews", "Short restaurant reviews", (Corpus("cebab"),), 12_000)
QUESTIONS = Task("Type of answer that a question asks for", "Questions", (Corpus("trec"),), 12_000)
CHINESE = Task(
    "Sentiment of Chinese reviews",
    "Product and hotel reviews, read by character",
    (Corpus("shopping-zh"),),
    words=5_000,
    language="zh",
    pretrained=False,
    least=2,
)
