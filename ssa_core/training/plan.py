"""Planning a run: the split, vocabulary and settings for a user's table, chosen with no tuning."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from ssa_core.common import limits
from ssa_core.common.arrays import UNLABELLED
from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.formatting import count
from ssa_core.corpus.training_table import table_fingerprints
from ssa_core.network.config import Config
from ssa_core.pretrained.word_alignment import SubwordIds, SubwordLookup
from ssa_core.pretrained.word_states import WordStates
from ssa_core.store import checkpoint, registry
from ssa_core.store.card import Card
from ssa_core.tables.table import Table
from ssa_core.text.language import detect_language
from ssa_core.text.stop_words import stop_word_mask
from ssa_core.text.tokens import LATEST_VERSION, Tokeniser, Tokens, tokenise_with
from ssa_core.text.vocabulary import RESERVED, Vocabulary
from ssa_core.text.word_lookup import WordLookup
from ssa_core.training import vectors
from ssa_core.training.fit import TrainingData
from ssa_core.training.loop import Examples
from ssa_core.training.options import CheckedOptions
from ssa_core.training.splits import Split, require_trainable, train_dev_split

_DEFAULT_INIT = {"en": "sentiment", "zh": "chinese"}  # whose word vectors to start from
_MAX_WORDS = 40_000


@dataclass(frozen=True)
class Plan:
    """All that `fit` needs for a table, and the notes to show the user."""

    cards: list[Card]  # one, or a pair: the penalty on, then off
    train: Split
    dev: Split
    data: TrainingData  # the same texts as ids. The vocabulary has their words first.
    states: WordStates | None  # the frozen transformer's, if there is one
    skip_notes: list[str]  # what is left out, and why
    summary: str

    @property
    def notes(self) -> list[str]:
        return [*self.skip_notes, self.summary]


def make_plan(
    table: Table,
    options: CheckedOptions,
    dev_table: Table | None = None,
    version: int = LATEST_VERSION,
    states: WordStates | None = None,
) -> Plan:
    """Split and encode a table, and fill in the cards of the checkpoints to train.

    `version` is the tokeniser's, and is an older one only for a run that was started with it.
    `states` belong to the encoder that the options name.
    """
    language = options.values["language"] or detect_language(table.texts)
    tokeniser, targets = Tokeniser(language, version), require_trainable(table)
    main_targets = targets[: _count_main_targets(len(targets), options.values["side_targets"])]
    lookup = SubwordLookup(states.transformer, language) if states else None
    subwords: dict[str, SubwordIds] = {}  # by text
    unreadable: set[str] = set()

    def tokenise(text: str) -> Tokens:
        """Use our own tokeniser even with an encoder, so the split and baseline stay the same."""
        try:
            if lookup:
                subwords[text] = lookup.encode(lookup.tokenise(text))
            return tokenise_with(text, tokeniser)
        except SSAError:  # such as a text that is too long
            unreadable.add(text)
            raise

    train, dev, notes = train_dev_split(table, dev_table, targets, tokenise, options.values["seed"])
    if (dev.labels[:, : len(main_targets)] == UNLABELLED).all():
        raise SSAError(f"No dev text has a label for {quoted(main_targets[0].name)}. Add some.")
    settings = options.settings(len(table.texts), sum(map(len, train.words)))
    if states:
        setup = _set_up_transformer(states, options, [train, dev], subwords)
    else:
        setup = _set_up_bilstm(table.name, options, [train, dev], tokeniser)
    main_dev = Examples(setup.data.dev.texts, dev.labels[:, : len(main_targets)])
    summary = (
        f"Training on {count(len(train.texts), 'text')} and checking on {len(dev.texts):,}, for "
        f"{count(settings.epochs, 'epoch')} with λ = {settings.penalty:g}. Language: {language}. "
        f"{setup.source[0].upper()}{setup.source[1:]}."
    )
    origin = f"{table.name}, {count(len(train.texts), 'text')}; {setup.source}"
    task = f"{', '.join(target.name for target in main_targets)} of {table.name}"
    card = Card(
        labels=targets[0].labels,
        language=language,
        config=setup.config,
        settings=settings,
        task=task,
        data=origin,
        credits=setup.credits,
        targets=main_targets,
        side_targets=targets[len(main_targets) :],
        tokeniser=version,
        encoder=states.encoder if states else None,
        keeps_last_epoch=options.keeps_last_epoch,
        table_fingerprints=table_fingerprints(table, dev_table, len(main_targets), unreadable),
    )
    off = replace(card, settings=replace(settings, penalty=0.0))
    cards = [card, off] if options.pair else [card]
    data = replace(setup.data, dev=main_dev)
    return Plan(cards, train, dev, data, states, [*table.notes, *notes], summary)


class _EncoderSetup(NamedTuple):
    """The part of a plan that differs between a BiLSTM and a frozen transformer."""

    data: TrainingData
    config: Config
    source: str
    credits: list[str]


def _set_up_transformer(
    states: WordStates, options: CheckedOptions, parts: list[Split], subwords: dict[str, SubwordIds]
) -> _EncoderSetup:
    width = states.transformer.width
    if width % 2:
        raise SSAError(
            f"The encoder's states have {width} numbers. Choose one with an even number."
        )
    train, dev = (Examples([subwords[text] for text in part.texts], part.labels) for part in parts)
    config = replace(options.config, u=width // 2)
    _require_storable(config, None)
    data = TrainingData(
        Vocabulary([]), vectors.NO_VECTORS, train, dev, SubwordLookup.stop_words, states=states
    )
    return _EncoderSetup(data, config, f"encoder: {states.encoder.name}, frozen", [])


def _set_up_bilstm(
    name: str, options: CheckedOptions, parts: list[Split], tokeniser: Tokeniser
) -> _EncoderSetup:
    language, counts = tokeniser.language, Counter(chain.from_iterable(parts[0].words))
    pretrained, source, credits = _pretrained_vectors(options, language, counts)
    vocabulary = vectors.build_vocabulary([counts], pretrained, _MAX_WORDS)
    if not vocabulary.words:
        raise SSAError(f"No word occurs twice in {name}. Add rows, or starting vectors.")
    lookup = WordLookup(vocabulary, tokeniser)

    def examples(part: Split) -> Examples:
        tokenised = zip(part.texts, part.words, strict=True)
        ids = [lookup.encode(Tokens(text, tokeniser, words)) for text, words in tokenised]
        return Examples(ids, part.labels)

    vocabulary, (train, dev) = _move_seen_words_first(vocabulary, list(map(examples, parts)))
    if tokeniser.version > 1:
        pretrained = vectors.add_substitute_vectors(pretrained, vocabulary, language)
    _require_storable(options.config, len(vocabulary))
    data = TrainingData(vocabulary, pretrained, train, dev, stop_word_mask(vocabulary, language))
    return _EncoderSetup(data, options.config, f"word vectors: {source}", credits)


def _count_main_targets(targets: int, side: int) -> int:
    if side < 0:
        raise SSAError(f"side_targets cannot be {side}: choose from 0 to {targets - 1}.")
    if side >= targets:
        raise SSAError(
            f"{side} of {count(targets, 'label column')} cannot be side targets, since one has to "
            f"be answered. Add label columns, or have at most {targets - 1}."
        )
    return targets - side


def _move_seen_words_first(
    vocabulary: Vocabulary, parts: list[Examples]
) -> tuple[Vocabulary, list[Examples]]:
    """Renumber the words, so that training can leave out those that no text has."""
    unseen = np.arange(len(vocabulary)) >= RESERVED
    unseen[np.concatenate([ids for part in parts for ids in part.texts])] = False
    order = np.argsort(unseen, kind="stable")
    new_ids = np.argsort(order).astype(np.int32)
    words = Vocabulary(vocabulary.words[i - RESERVED] for i in order[RESERVED:])
    return words, [Examples([new_ids[ids] for ids in part.texts], part.labels) for part in parts]


def _pretrained_vectors(
    options: CheckedOptions, language: str, counts: Counter[str]
) -> tuple[vectors.WordVectors, str, list[str]]:
    """Return the word vectors to start from, a description of them, and their credits."""
    pipeline, init = options.values["vectors"], options.values["init"]
    if pipeline and init:
        raise SSAError("Both vectors and init give starting word vectors. Choose one.")
    if pipeline:
        return vectors.from_spacy(str(pipeline)), "a spaCy pipeline's", []
    if (wanted := init or _DEFAULT_INIT.get(language, "none")) != "none":
        name, path = registry.find(wanted)
        stored = checkpoint.read(path)
        if stored.card.encoder:
            raise SSAError(
                f"{quoted(name)} reads with a pretrained encoder, and has no word vectors to start "
                "from. Choose another checkpoint, or none."
            )
        known = sum(n for word, n in counts.items() if word in stored.vocabulary)
        if init or known > counts.total() / 2:
            credits = [f"Through the word vectors of {name}: {c}" for c in stored.card.credits]
            return vectors.from_checkpoint(stored), f"those of {name}", credits
    return vectors.NO_VECTORS, "learned from scratch", []


def _require_storable(config: Config, words: int | None) -> None:
    """Refuse sizes past the checkpoint limit. `words` is None if there is no BiLSTM."""
    d, u, r = config.d, config.u, config.r
    units = config.hidden if config.head == "full" else config.p + config.q
    bilstm = 0 if words is None else words * d + 16 * u * (d + u)
    size = bilstm + 4 * u * (config.d_a + r * units)
    if size > 0.98 * limits.CHECKPOINT_BYTES:
        raise SSAError(
            f"These sizes would make a checkpoint of {size / 1e6:,.0f} MB, and the limit is "
            f"{limits.CHECKPOINT_BYTES / 1e6:.0f} MB. Choose a smaller u or r, or the pruned head."
        )
