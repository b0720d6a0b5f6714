"""The backend for SSA Explorer's own checkpoints, over a BiLSTM or a frozen transformer."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from ssa_core.attention import Attention
from ssa_core.backend import Backend, BatchOutput, Note, TextOutput
from ssa_core.common.arrays import Encoded, Floats, Ids, Indices
from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.hop_profile import Profile
from ssa_core.models.checkpoint_notes import CheckpointNotes
from ssa_core.models.hop_statistics import HopStatistics, sample_sentences, shuffled_texts
from ssa_core.models.idle_thresholds import TopScores, idle_threshold
from ssa_core.models.model import Model
from ssa_core.network import devices
from ssa_core.network.batches import pad
from ssa_core.network.encoders import UNKNOWN, FrozenEncoder
from ssa_core.network.inference import InferenceNetwork
from ssa_core.network.network import NetworkOutput
from ssa_core.network.threads import single_threaded
from ssa_core.pretrained.loading import find_encoder
from ssa_core.pretrained.word_alignment import SubwordLookup
from ssa_core.pretrained.word_states import WordStates
from ssa_core.render.card_text import checkpoint_settings, describe_extra_losses
from ssa_core.store import builtin_profiles, checkpoint, registry
from ssa_core.store.card import Card
from ssa_core.store.checkpoint import Checkpoint
from ssa_core.text.tokens import Tokens, tokeniser_for
from ssa_core.text.vocabulary import Vocabulary
from ssa_core.text.word_lookup import WordLookup


class CheckpointBackend(Backend):
    def __init__(
        self, name: str, stored: Checkpoint, device: str = "auto", states: WordStates | None = None
    ) -> None:
        """`states` are a transformer's cached outputs. By default the card's encoder is loaded."""
        card, network, chosen = stored.card, stored.network, devices.choose(device)
        self.name, self.device = name, chosen.type
        self.targets = {target.name: target.labels for target in card.all_targets}
        self._card, self._vocabulary = card, stored.vocabulary
        self._lookup: WordLookup | SubwordLookup
        if states := states or _open_encoder(name, card, device):
            network = network.with_encoder(FrozenEncoder(states))
            self._lookup, self.slowness = SubwordLookup(states.transformer, card.language), 15
        else:
            tokeniser = tokeniser_for(card.language, card.tokeniser, stored.vocabulary.words)
            self._lookup = WordLookup(stored.vocabulary, tokeniser)
        self.network = InferenceNetwork(network, chosen)
        self._fingerprint = builtin_profiles.fingerprint(network)
        known = builtin_profiles.hop_facts().get(self._fingerprint, builtin_profiles.HopFacts())
        self.idle_thresholds = card.idle_thresholds or known.idle_thresholds
        self._hop_names = tuple(known.hop_names)
        self.long_texts = builtin_profiles.long_texts(self._fingerprint)
        self._notes = CheckpointNotes(card, stored.vocabulary, self.long_texts)

    def tokenise(self, text: str) -> Tokens:
        return self._lookup.tokenise(text)

    def encode(self, tokens: Tokens) -> Encoded:
        return self._lookup.encode(tokens)

    def run(
        self, texts: Sequence[Encoded], failures: dict[int, str] | None = None
    ) -> Iterator[tuple[Indices, BatchOutput]]:
        for rows, output in self.network.run(texts):
            yield rows, BatchOutput(output.A, output.logits, output.M)

    def outputs(self, texts: Sequence[Encoded]) -> Iterator[tuple[int, TextOutput]]:
        for rows, output in self.network.run(texts):
            H, A, M, logits = (tensor.cpu().numpy() for tensor in output)
            is_idle = self._is_idle(output)
            for i, row in enumerate(rows.tolist()):
                n, idle = len(texts[row]), tuple(np.flatnonzero(is_idle[i]).tolist())
                yield row, TextOutput(A[i, :, :n].copy(), logits[i], H[i, :n], M[i], idle=idle)

    def vocabulary(self) -> Vocabulary:
        return self._lookup.vocabulary()

    def count_hops(self, texts: Iterable[str]) -> int:
        return self.card.config.r

    def annotate(self, attention: Attention, tokens: Tokens, encoded: Encoded) -> Attention:
        ids = self._word_ids([encoded])[0]
        mismatch = self._notes.mismatch(tokens, ids)
        return replace(
            attention,
            unknown=tuple(np.flatnonzero(ids == UNKNOWN).tolist()),
            read_as=self._lookup.read_as(tokens, encoded),
            notes=self._notes.notes(mismatch),
            suggested_checkpoint=mismatch.better_checkpoint if mismatch else None,
            hop_names=self._hop_names,
            extra_losses=describe_extra_losses(self.card),
        )

    def input_notes(self, tokens: Tokens, encoded: Encoded) -> list[Note]:
        ids = encoded[:, 0] if self.card.encoder else encoded
        mismatch = self._notes.mismatch(tokens, ids)
        return [mismatch.countable_note] if mismatch else []

    def evidence(self, output: TextOutput, towards: int, against: int) -> Floats:
        assert output.M is not None
        return self.split_by_token(output, self.network.margin_gradient(output.M, towards, against))

    def split_by_token(self, output: TextOutput, direction: Floats) -> Floats:
        assert output.H is not None and output.M is not None  # noqa: PT018
        if self.card.config.pooling == "max":  # a unit's push goes to the token that supplied it
            pushes = np.bincount(output.H.argmax(axis=0), (direction * output.M)[0], len(output.H))
            return pushes[None].astype(np.float32)
        return output.A * (direction @ output.H.T)  # since M = AH

    def run_with_evidence(
        self, texts: Sequence[Encoded], targets: list[str], failures: dict[int, str] | None = None
    ) -> Iterator[tuple[Indices, BatchOutput]]:
        for rows, output in self.network.run(texts):
            with single_threaded():  # the other cores are running the next batches
                evidence = {
                    target: self.network.token_evidence(output, self.logit_slice(target))
                    for target in targets
                }
            yield rows, BatchOutput(output.A, output.logits, output.M, evidence=evidence)

    def require_evidence(self, texts: Iterable[str]) -> None:
        """Every checkpoint has evidence."""

    def words(self, tokens: Tokens) -> Tokens:
        """A copy, since spans that stayed cached for many texts would slow garbage collection."""
        return replace(tokens)

    def ablate(self, output: TextOutput, kept: Floats) -> Floats:
        assert output.M is not None
        return self.network.classify(output.M * kept[..., None])

    def word_vectors(self, text: Encoded) -> Floats:
        return self.network.word_vectors(text)

    def save(self, path: Path) -> None:
        checkpoint.write(self.to_checkpoint(), path)

    def to_checkpoint(self) -> Checkpoint:
        """Return a checkpoint with a copy of the network, which is safe to train or to change."""
        return Checkpoint(self.card, self._vocabulary, self.network.trainable_copy())

    @property
    def embedding_shape(self) -> tuple[int, int]:
        return self.card.config.r, 2 * self.card.config.u

    @property
    def card(self) -> Card:
        return self._card

    @cached_property
    def settings(self) -> dict[str, object]:
        return checkpoint_settings(self.card, len(self._vocabulary.words))

    @cached_property
    def profile(self) -> Profile:
        """A file of format 1 holds no profile, so for a user's own it is measured here."""
        if known := self.card.profile or builtin_profiles.profiles().get(self._fingerprint):
            return known
        if self.card.language == "en" or self.card.encoder:
            texts = self.encode_all(sample_sentences())
            return self.measure_hops(texts, "model-written sentences")[0]
        texts = shuffled_texts(self._vocabulary)
        return self.measure_hops(texts, "random strings of its own words")[0]

    def encode_all(self, texts: Iterable[str]) -> list[Encoded]:
        return [self.encode(self.tokenise(text)) for text in texts]

    def measure_hops(self, texts: Sequence[Encoded], corpus: str) -> tuple[Profile, list[int]]:
        """The hops' profile over some texts, and those hops that stay on one position."""
        r = self.card.config.r
        statistics = HopStatistics(self.vocabulary(), r, len(texts))
        on_stop_words = np.zeros((len(texts), r), dtype=np.float32)
        for rows, output in self.run(texts):
            batch, A = [texts[i] for i in rows], output.A.cpu().numpy()
            statistics.add(rows.tolist(), batch, A)
            is_stop_word = self._lookup.stop_words[self._word_ids(batch)]
            on_stop_words[rows] = (A * is_stop_word[:, None]).sum(axis=-1)
        profile = Profile(corpus, len(texts), statistics.profiles(on_stop_words))
        return profile, statistics.positional_hops()

    def measure_idle_thresholds(
        self, corpora: Sequence[Sequence[Encoded]], profile: Profile
    ) -> list[float | None]:
        """Find for each hop, from some lists of texts, the top score below which it is idle."""
        if self.card.config.pooling == "max":
            return []
        by_corpus = [self._top_scores(texts, profile) for texts in corpora]
        return [idle_threshold(of_hop) for of_hop in zip(*by_corpus, strict=True)]

    def _top_scores(self, texts: Sequence[Encoded], profile: Profile) -> list[TopScores]:
        vocabulary, lengths = self.vocabulary(), np.array([len(text) for text in texts])
        top_scores = np.zeros((len(texts), self.card.config.r), dtype=np.float32)
        peak_words = np.zeros(top_scores.shape, dtype=np.int32)
        for rows, output in self.network.run(texts):
            top_scores[rows] = self.network.top_scores(output)
            for row, peaks in zip(rows, output.A.argmax(dim=-1).tolist(), strict=True):
                peak_words[row] = vocabulary.word_ids(texts[row])[peaks]
        return [
            TopScores(scores, lengths, np.isin(words, vocabulary.encode(hop.words)))
            for scores, words, hop in zip(top_scores.T, peak_words.T, profile.hops, strict=True)
        ]

    def _is_idle(self, output: NetworkOutput) -> np.ndarray:
        # None becomes NaN, and no score is less than that.
        thresholds = np.array(self.idle_thresholds, dtype=float)
        if np.isnan(thresholds).all():
            return np.zeros(output.A.shape[:2], dtype=bool)
        return self.network.top_scores(output) < thresholds

    def _word_ids(self, texts: Sequence[Encoded]) -> Ids:
        return self.network.word_ids(pad(texts)).numpy()

    def __str__(self) -> str:
        return f"{self.card.config.r} hops, on {self.device}"


def load(name: str | os.PathLike[str] = registry.DEFAULT, device: str = "auto") -> Model:
    """Open a checkpoint.

    Args:
        name: One of the names that `ssa_core.available()` lists, or the path of a checkpoint.
        device: "auto" (CUDA, then MPS, then the CPU), "cpu", "mps", "cuda" or "cuda:N".

    Returns:
        The model, ready to read texts.

    Example:
        >>> ssa_core.load("sentiment").labels
        ['negative', 'positive']
    """
    return Model(open_checkpoint(name, device))


def open_checkpoint(name: str | os.PathLike[str], device: str = "auto") -> CheckpointBackend:
    name, path = registry.find(name)
    return CheckpointBackend(name, checkpoint.read(path), device)


def _open_encoder(name: str, card: Card, device: str) -> WordStates | None:
    if card.encoder is None:
        return None
    states = WordStates(find_encoder(card.encoder, name), device)
    if states.transformer.width != 2 * card.config.u:
        raise SSAError(f"{quoted(name)} does not fit its own encoder. Copy or train it again.")
    return states
