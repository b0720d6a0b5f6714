"""The training data of `everyday`: seven corpora in one set of labels, and templated sentences."""

import re
from collections.abc import Iterator
from itertools import compress
from random import Random

import ssa_core
from checkpoints import written
from checkpoints.corpora import ASPECT_NAMES, POLARITY, Corpus, Record, Task
from ssa_core.models.hop_statistics import sample_sentences
from ssa_core.store.card import Target
from ssa_core.text.tokens import tokenise

SCORED = (
    Corpus("sst3"),
    Corpus("dynasent"),
    Corpus("tweets", profiled=False),
    Corpus("reddit", profiled=False),
)
REVIEWS = Corpus("cebab-aspects")
# These targets give spare hops a use, though none is tied to a hop.
SIDE_TARGETS = (
    Target("polarity", ["negative", "positive"]),
    Target("any praise", ["no", "yes"]),
    Target("any complaint", ["no", "yes"]),
    Target("turn", ["contrast", "negation", "none"]),
    Target("source", ["businesses", "films", "reddit", "tweets"]),
)
TURN_WORDS = {
    "contrast": {"but", "though", "although", "however", "yet", "while", "despite"},
    "negation": {"not", "n't", "nt", "never", "no", "nothing"},
}
NEUTRAL_PHRASES = 25_000
DYNASENT_REPEATS = 7  # it is small, and alone has neutral sentences about businesses
YELP_PER_LABEL, FILM_SENTENCES = 15_000, 60_000
TEMPLATED, CONTRASTS = 17_000, 12_000


def mix() -> dict[str, list[Record]]:
    """Return the records by source, without any whose words match a text that is scored."""
    rng = Random(0)
    yelp = list(_yelp(rng))
    sentences = written.fill_templates(TEMPLATED, rng)
    templated = [_record(text, label, None, unmixed=True) for text, label in sentences]
    tweets, reddit = _corpus_records("tweets", "tweets"), _corpus_records("reddit", "reddit")
    sources = {
        "sst3": list(_films(rng)),
        REVIEWS.name: list(_restaurants()),
        "dynasent": _corpus_records("dynasent", "businesses") * DYNASENT_REPEATS,
        # Negative tweets are scarce, and many of the neutral comments are mild complaints.
        "tweets": tweets + [row for row in tweets if row["label"] == "negative"],
        "reddit": [row for row in reddit if row["label"] != "neutral" or rng.random() < 0.5],
        "yelp-sentences": yelp,
        "written": [*templated, *_contrasts([*yelp, *templated], rng)],
        "imdb": list(_imdb(rng)),
    }
    scored = [r["text"] for c in (*SCORED, REVIEWS) for s in ("dev", "test") for r in c.rows(s)]
    held_out = set(map(_comparable_words, [*scored, *sample_sentences()]))
    return {
        name: [row for row in rows if _comparable_words(row["text"]) not in held_out]
        for name, rows in sources.items()
    }


def _comparable_words(text: str) -> tuple[str, ...]:
    return tuple(word for word in tokenise(text, "en").words if word not in (".", ",", "!"))


def _record(text: str, label: str | None, source: str | None, unmixed: bool = False) -> Record:
    """Label a text for every target. `unmixed` says that no part has the opposite sentiment."""
    words = _comparable_words(text)
    turn = next((kind for kind in TURN_WORDS if TURN_WORDS[kind].intersection(words)), "none")
    row = {"text": text, "label": label, "turn": turn, "source": source}
    row["polarity"] = None if label == "neutral" else label
    for target, polarity in (("any praise", "positive"), ("any complaint", "negative")):
        row[target] = "yes" if label == polarity else "no" if unmixed else None
    return row


def _praise_and_complaint(parts: set[str | None]) -> Record:
    """Derive those two side targets from the labels of a text's parts."""
    praise, complaint = ("yes" if side in parts else "no" for side in ("positive", "negative"))
    return {"any praise": praise, "any complaint": complaint}


def _corpus_records(name: str, source: str) -> list[Record]:
    return [_record(row["text"], row["label"], source) for row in Corpus(name).rows("train")]


def _films(rng: Random) -> Iterator[Record]:
    """Yield every positive or negative phrase, and some neutral ones of four words or more."""
    labels = dict(zip(*Corpus("sst3", train="train-phrases").read("train"), strict=True))
    neutral = [text for text in labels if labels[text] == "neutral" and len(text.split()) >= 4]
    polar = [text for text in labels if labels[text] != "neutral"]
    for text in [*polar, *rng.sample(neutral, NEUTRAL_PHRASES)]:
        words = text.split()
        ends = range(len(words) + 1)
        inside = {labels.get(" ".join(words[start:end])) for end in ends for start in range(end)}
        yield _record(text, labels[text], "films") | _praise_and_complaint(inside)


def _restaurants() -> Iterator[Record]:
    for review in REVIEWS.rows("train"):
        label = POLARITY.get(review["stars"])
        parts = {label, *(review[aspect] for aspect in ASPECT_NAMES)}
        yield _record(review["text"], label, "businesses") | _praise_and_complaint(parts)


def _yelp(rng: Random) -> Iterator[Record]:
    pairs = list(zip(*Corpus("yelp-sentences").read("train"), strict=True))
    for side in ("negative", "positive"):
        drawn = rng.sample([pair for pair in pairs if pair[1] == side], YELP_PER_LABEL)
        for text, label in _confirmed_by_sentiment(drawn, 0.9):
            yield _record(text, label, "businesses", unmixed=" but " not in text)


def _imdb(rng: Random) -> Iterator[Record]:
    pairs = [
        (sentence.strip(), row["label"])
        for row in Corpus("imdb").rows("train")
        for sentence in re.split(r"(?<=[.!?])\s+|<br />", row["text"])
        if 5 <= len(sentence.split()) <= 28
    ]
    for text, label in _confirmed_by_sentiment(rng.sample(pairs, FILM_SENTENCES), 0.75):
        yield _record(text, label, "films")


def _confirmed_by_sentiment(
    pairs: list[tuple[str, str]], min_confidence: float
) -> list[tuple[str, str]]:
    """Keep sentences whose label, which is only their whole review's, `sentiment` agrees with."""
    texts, labels = zip(*pairs, strict=True)
    found = ssa_core.survey(ssa_core.load("sentiment", "cpu"), texts, labels).texts
    kept = found["correct"] & (found["confidence"] > min_confidence)
    return list(compress(pairs, kept))


def _contrasts(rows: list[Record], rng: Random) -> Iterator[Record]:
    short = [row for row in rows if len(row["text"].split()) <= 9]
    positive, negative = (
        [row["text"] for row in short if row["label"] == label and row[other] == "no"]
        for label, other in (("positive", "any complaint"), ("negative", "any praise"))
    )
    for _ in range(CONTRASTS):
        text, label = written.make_contrast(positive, negative, rng)
        yield _record(text, label, None) | _praise_and_complaint({"positive", "negative"})


EVERYDAY = Task(
    "Negative, neutral or positive, for short, plain English texts",
    "Short reviews, tweets, comments and model-labelled sentences; started from sentiment",
    SCORED,
    vocabulary_size=24_500,
    min_count=20,
    texts_name="short reviews",
    targets=(Target("label", ["negative", "neutral", "positive"]),),
    side_targets=SIDE_TARGETS,
    also_profiled=(REVIEWS,),
    mix=mix,
    init="sentiment",
    warm_start=True,
    tokeniser=2,
)
