"""The choices that make a user's table ready to train on, with no tuning."""

from collections import Counter
from dataclasses import dataclass, field, replace

from ssa_core import checkpoint, library, limits
from ssa_core.card import Card
from ssa_core.errors import SSAError
from ssa_core.model.config import Config, Settings
from ssa_core.render.wording import count
from ssa_core.text.language import detect_language
from ssa_core.text.tables.table import Table
from ssa_core.text.vocabulary import Vocabulary
from ssa_core.training import vectors
from ssa_core.training.splits import Split, split

STARTS = {"en": "sentiment", "zh": "chinese"}  # the checkpoints whose word vectors are borrowed
MOST_WORDS = 40_000


@dataclass(frozen=True)
class Options:
    """What a user may choose. None leaves it to the data."""

    config: Config = field(default_factory=Config)
    penalty: float | None = None
    term: str = "frobenius"
    epochs: int | None = None
    learning_rate: float = Settings.learning_rate
    seed: int = 0
    pair: bool = False
    language: str | None = None
    init: str | None = None
    vectors: str | None = None

    def settings(self, rows: int, tokens: int = 1) -> Settings:
        """3 to 20 epochs, within 1,200 steps and 1.2 million tokens. A short run needs more λ."""
        batch_size = 16 if rows < 1000 else 32 if rows < 20_000 else 64
        epochs = min(20, max(3, round(min(1200 * batch_size / rows, 1.2e6 / tokens))))
        epochs = epochs if self.epochs is None else self.epochs
        steps = max(1, epochs * rows / batch_size)
        penalty = 0.0 if self.config.r == 1 else float(f"{min(0.1, max(0.004, 25 / steps)):.1g}")
        settings = Settings(
            penalty if self.penalty is None else self.penalty,
            self.term,
            epochs,
            batch_size,
            self.learning_rate,
            seed=self.seed,
        )
        if self.pair and not settings.penalty:
            raise SSAError("With λ = 0 the two of a pair would be the same. Choose a λ above 0.")
        return settings


@dataclass(frozen=True)
class Plan:
    cards: list[Card]  # one, or a pair: the penalty on, then off
    train: Split
    dev: Split
    vocabulary: Vocabulary  # the words of the data, then the rest of the starting vectors'
    used: int  # how many ids the data can reach
    start: vectors.WordVectors
    notes: list[str]


def plan(table: Table, options: Options, dev_table: Table | None = None) -> Plan:
    options.settings(len(table.texts))  # refuses a wrong option before the slow work
    language = options.language or detect_language(table.texts)
    train, dev, notes = split(table, dev_table, language, options.seed)
    counts = Counter(word for words in train.words for word in words)
    settings = options.settings(len(table.texts), counts.total())
    start, source, credits = _start(options, language, counts)
    chosen = vectors.choose_words([counts], start, MOST_WORDS).words
    if not chosen:
        raise SSAError(f"No word occurs twice in {table.name}. Add rows, or starting vectors.")
    seen = counts.keys() | {word for words in dev.words for word in words}
    vocabulary = Vocabulary(sorted(chosen, key=lambda word: word not in seen))
    used = len(vocabulary) - sum(word not in seen for word in chosen)
    _require_storable(options.config, len(vocabulary))
    summary = (
        f"Training on {count(len(train.texts), 'text')} and checking on {len(dev.texts):,}, for "
        f"{count(settings.epochs, 'epoch')} with λ = {settings.penalty:g}. Language: {language}. "
        f"Word vectors: {source}."
    )
    data = f"{table.name}, {count(len(train.texts), 'text')}; word vectors: {source}"
    task = f"{table.label_column} of {table.name}"
    card = Card(list(table.label_counts), language, options.config, settings, task, data, credits)
    cards = [card, replace(card, settings=replace(settings, penalty=0.0))][: 1 + options.pair]
    return Plan(cards, train, dev, vocabulary, used, start, [*notes, summary])


def _start(
    options: Options, language: str, counts: Counter[str]
) -> tuple[vectors.WordVectors, str, list[str]]:
    """The starting vectors, their name, and whom they credit."""
    if options.vectors and options.init:
        raise SSAError("Both --vectors and --init give starting word vectors. Choose one.")
    if options.vectors:
        return vectors.from_spacy(options.vectors), "a spaCy pipeline's", []
    if (wanted := options.init or STARTS.get(language, "none")) != "none":
        name, path = library.find(wanted)
        stored = checkpoint.read(path)
        known = sum(times for word, times in counts.items() if word in stored.vocabulary)
        if options.init or known > counts.total() / 2:
            credits = [f"Through the word vectors of {name}: {c}" for c in stored.card.credits]
            return vectors.from_checkpoint(stored), f"those of {name}", credits
    return vectors.NO_VECTORS, "learned from scratch", []


def _require_storable(config: Config, words: int) -> None:
    d, u, r = config.d, config.u, config.r
    units = config.hidden if config.head == "full" else config.p + config.q
    size = words * d + 2 * (8 * u * (d + u) + 2 * u * config.d_a + 2 * u * r * units)
    if size > 0.98 * limits.CHECKPOINT_BYTES:
        raise SSAError(
            f"These sizes would make a checkpoint of {size / 1e6:,.0f} MB, and the limit is "
            f"{limits.CHECKPOINT_BYTES / 1e6:.0f} MB. Choose a smaller u or r, or the pruned head."
        )
