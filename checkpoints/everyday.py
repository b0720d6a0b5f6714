"""What `everyday` learns from: seven corpora in one set of labels, and written sentences."""

import re
from collections.abc import Iterator
from itertools import compress
from random import Random

import ssa_core
from checkpoints import written
from checkpoints.corpora import ASPECT_NAMES, POLARITY, Corpus, Row, Task
from ssa_core.models.hop_statistics import typed_texts
from ssa_core.store.card import Target
from ssa_core.text.tokens import tokenise

SCORED = (
    Corpus("sst3"),
    Corpus("dynasent"),
    Corpus("tweets", profiled=False),
    Corpus("reddit", profiled=False),
)
REVIEWS = Corpus("cebab-aspects")
# They give spare hops a use, though none is tied to a hop.
SIDE_TARGETS = (
    Target("polarity", ["negative", "positive"]),
    Target("any praise", ["no", "yes"]),
    Target("any complaint", ["no", "yes"]),
    Target("turn", ["contrast", "negation", "none"]),
    Target("source", ["businesses", "films", "reddit", "tweets"]),
)
TURNS = {
    "contrast": {"but", "though", "although", "however", "yet", "while", "despite"},
    "negation": {"not", "n't", "nt", "never", "no", "nothing"},
}
NEUTRAL_PHRASES = 25_000
DYNASENT_TIMES = 7  # it is small, and alone has neutral sentences about businesses
YELP_A_LABEL, FILM_SENTENCES = 15_000, 60_000
FRAMED, CONTRASTS = 17_000, 12_000


def mix() -> dict[str, list[Row]]:
    """The rows by where they came from, less any that reads like a text which is scored."""
    rng = Random(0)
    yelp = list(_yelp(rng))
    framed = [_row(text, label, None, unmixed=True) for text, label in written.framed(FRAMED, rng)]
    tweets, reddit = _plain("tweets", "tweets"), _plain("reddit", "reddit")
    sources = {
        "sst3": list(_films(rng)),
        REVIEWS.name: list(_restaurants()),
        "dynasent": _plain("dynasent", "businesses") * DYNASENT_TIMES,
        # Negative tweets are scarce, and many of the neutral comments are mild complaints.
        "tweets": tweets + [row for row in tweets if row["label"] == "negative"],
        "reddit": [row for row in reddit if row["label"] != "neutral" or rng.random() < 0.5],
        "yelp-sentences": yelp,
        "written": [*framed, *_contrasts([*yelp, *framed], rng)],
        "imdb": list(_imdb(rng)),
    }
    scored = [r["text"] for c in (*SCORED, REVIEWS) for s in ("dev", "test") for r in c.rows(s)]
    held_out = set(map(_words, [*scored, *typed_texts()]))
    return {
        name: [row for row in rows if _words(row["text"]) not in held_out]
        for name, rows in sources.items()
    }


def _words(text: str) -> tuple[str, ...]:
    return tuple(word for word in tokenise(text, "en").words if word not in (".", ",", "!"))


def _row(text: str, label: str | None, source: str | None, unmixed: bool = False) -> Row:
    """`unmixed` says that no part of the text pulls the other way."""
    words = _words(text)
    turn = next((kind for kind in TURNS if TURNS[kind].intersection(words)), "none")
    row = {"text": text, "label": label, "turn": turn, "source": source}
    row["polarity"] = None if label == "neutral" else label
    for target, own in (("any praise", "positive"), ("any complaint", "negative")):
        row[target] = "yes" if label == own else "no" if unmixed else None
    return row


def _sides(parts: set[str | None]) -> Row:
    """From the labels of a text's parts."""
    praise, complaint = ("yes" if side in parts else "no" for side in ("positive", "negative"))
    return {"any praise": praise, "any complaint": complaint}


def _plain(name: str, source: str) -> list[Row]:
    return [_row(row["text"], row["label"], source) for row in Corpus(name).rows("train")]


def _films(rng: Random) -> Iterator[Row]:
    """Every phrase that takes a side, and some neutral ones of four words or more."""
    labels = dict(zip(*Corpus("sst3", train="train-phrases").read("train"), strict=True))
    neutral = [text for text in labels if labels[text] == "neutral" and len(text.split()) >= 4]
    sided = [text for text in labels if labels[text] != "neutral"]
    for text in [*sided, *rng.sample(neutral, NEUTRAL_PHRASES)]:
        words = text.split()
        ends = range(len(words) + 1)
        inside = {labels.get(" ".join(words[start:end])) for end in ends for start in range(end)}
        yield _row(text, labels[text], "films") | _sides(inside)


def _restaurants() -> Iterator[Row]:
    for review in REVIEWS.rows("train"):
        label = POLARITY.get(review["stars"])
        parts = {label, *(review[aspect] for aspect in ASPECT_NAMES)}
        yield _row(review["text"], label, "businesses") | _sides(parts)


def _yelp(rng: Random) -> Iterator[Row]:
    pairs = list(zip(*Corpus("yelp-sentences").read("train"), strict=True))
    for side in ("negative", "positive"):
        drawn = rng.sample([pair for pair in pairs if pair[1] == side], YELP_A_LABEL)
        for text, label in _agreed(drawn, 0.9):
            yield _row(text, label, "businesses", unmixed=" but " not in text)


def _imdb(rng: Random) -> Iterator[Row]:
    pairs = [
        (sentence.strip(), row["label"])
        for row in Corpus("imdb").rows("train")
        for sentence in re.split(r"(?<=[.!?])\s+|<br />", row["text"])
        if 5 <= len(sentence.split()) <= 28
    ]
    for text, label in _agreed(rng.sample(pairs, FILM_SENTENCES), 0.75):
        yield _row(text, label, "films")


def _agreed(pairs: list[tuple[str, str]], sure: float) -> list[tuple[str, str]]:
    """A sentence has only its whole review's label, so `sentiment` has to agree with that."""
    texts, labels = zip(*pairs, strict=True)
    found = ssa_core.survey(ssa_core.load("sentiment", "cpu"), texts, labels).texts
    kept = found["correct"] & (found["confidence"] > sure)
    return list(compress(pairs, kept))


def _contrasts(rows: list[Row], rng: Random) -> Iterator[Row]:
    short = [row for row in rows if len(row["text"].split()) <= 9]
    positive, negative = (
        [row["text"] for row in short if row["label"] == label and row[other] == "no"]
        for label, other in (("positive", "any complaint"), ("negative", "any praise"))
    )
    for _ in range(CONTRASTS):
        text, label = written.contrast(positive, negative, rng)
        yield _row(text, label, None) | _sides({"positive", "negative"})


EVERYDAY = Task(
    "Negative, neutral or positive, for any English text",
    "Reviews, tweets, comments and model-labelled sentences; started from sentiment",
    SCORED,
    words=24_500,
    least=20,
    texts="short reviews",
    targets=(Target("label", ["negative", "neutral", "positive"]),),
    side_targets=SIDE_TARGETS,
    also_profiled=(REVIEWS,),
    mix=mix,
    start="sentiment",
    warm=True,
    tokeniser=2,
)
