"""A checkpoint that is ready to read texts."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial

import numpy as np

from ssa_core.common.arguments import require_choice, require_list, require_type
from ssa_core.common.arrays import Floats, Ids
from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.files import as_path
from ssa_core.models.hop_statistics import HopStatistics, shuffled_texts, typed_texts
from ssa_core.network import devices
from ssa_core.network.batches import pad
from ssa_core.network.inference import InferenceNetwork
from ssa_core.network.network import Network, word_ids
from ssa_core.pretrained.frozen_encoder import FrozenEncoder
from ssa_core.pretrained.loading import find_encoder
from ssa_core.pretrained.word_alignment import SubwordLookup
from ssa_core.results.analysis import Analysis
from ssa_core.results.comparison import Comparison
from ssa_core.store import builtin_profiles, checkpoint, registry
from ssa_core.store.card import Profile
from ssa_core.store.checkpoint import Checkpoint
from ssa_core.text.tokens import Tokens, tokeniser_for
from ssa_core.text.word_lookup import WordLookup


class Model:
    """A trained network with its vocabulary. Get one from `ssa_core.load` or `ssa_core.train`."""

    def __init__(
        self,
        name: str,
        stored: Checkpoint,
        device: str = "auto",
        states: FrozenEncoder | None = None,
    ) -> None:
        """`states` are those that training has kept. Without them, any encoder is opened."""
        self.name = name
        self.card = card = stored.card
        self.vocabulary = stored.vocabulary
        chosen, states = devices.choose(device), states or _states_for(name, stored, device)
        self.weights = InferenceNetwork(stored.network, chosen, states)
        self._reader: WordLookup | SubwordLookup
        if states:
            self._reader = SubwordLookup(states.transformer, card.language)
        else:
            tokeniser = tokeniser_for(card.language, card.tokeniser, self.vocabulary.words)
            self._reader = WordLookup(self.vocabulary, tokeniser)
        self._fingerprint = builtin_profiles.fingerprint(stored.network)

    @property
    def labels(self) -> list[str]:
        return list(self.card.labels)

    @property
    def targets(self) -> dict[str, list[str]]:
        """The labels of each target, by its name."""
        return {target.name: list(target.labels) for target in self.card.answers}

    @cached_property
    def profile(self) -> Profile:
        """What each hop does over a corpus. A file of format 1 does not hold one."""
        if known := self.card.profile or builtin_profiles.profiles().get(self._fingerprint):
            return known
        if self.card.language == "en" or self.card.encoder:
            return self.profile_on(self.ids_of(typed_texts()), "model-written sentences")
        return self.profile_on(shuffled_texts(self.vocabulary), "random strings of its own words")

    @property
    def device(self) -> str:
        """`cuda`, `mps` or `cpu`."""
        return self.weights.device.type

    @property
    def network(self) -> Network:
        """A copy: changing it changes neither this model nor its results."""
        return self.weights.thawed()

    def analyze(self, text: str) -> Analysis:
        """Read one text."""
        _, result = next(self.read([self.tokenise(text)]))
        return result

    def analyze_many(self, texts: Iterable[str]) -> list[Analysis]:
        """Read texts in batches. The results are in the order given, as if read one at a time."""
        results = dict(self.read(list(self._tokenised(texts))))
        return [results[index] for index in range(len(results))]

    def embed(self, texts: Iterable[str]) -> Floats:
        """M for each text, in the order given: an array of shape (N, r, 2u)."""
        ids = self.ids_of(texts)
        M = np.empty((len(ids), self.card.config.r, 2 * self.card.config.u), dtype=np.float32)
        for rows, output in self.weights.run(ids):
            M[rows] = output.M.cpu().numpy()
        return M

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a checkpoint that `load`, the command and the app can open."""
        checkpoint.write(Checkpoint(self.card, self.vocabulary, self.network), as_path(path))

    def tokenise(self, text: str) -> Tokens:
        return self._reader.tokenise(text)

    def encode(self, tokens: Tokens) -> Ids:
        return self._reader.encode(tokens)

    def tally(self, texts: int) -> HopStatistics:
        return HopStatistics(self._reader.lexicon(), self.card.config.r, texts)

    def ids_of(self, texts: Iterable[str]) -> list[Ids]:
        return [self.encode(tokens) for tokens in self._tokenised(texts)]

    def profile_on(self, texts: Sequence[Ids], corpus: str) -> Profile:
        tally, empty = self.tally(len(texts)), self._reader.empty
        on_empty = np.zeros((len(texts), self.card.config.r), dtype=np.float32)
        for rows, output in self.weights.run(texts):
            batch, A = [texts[i] for i in rows], output.A.cpu().numpy()
            tally.add(rows.tolist(), batch, A)
            on_empty[rows] = (A * empty[word_ids(pad(batch)).numpy()][:, None]).sum(axis=-1)
        return Profile(corpus, len(texts), tally.profiles(on_empty))

    def read(self, texts: Sequence[Tokens]) -> Iterator[tuple[int, Analysis]]:
        """Each text's index and result, a batch at a time, longest first."""
        ids = [self.encode(tokens) for tokens in texts]
        for rows, output in self.weights.run(ids):
            H, A, M, logits = (tensor.cpu().numpy() for tensor in output)
            for i, row in enumerate(rows.tolist()):
                n = len(ids[row])
                result = Analysis(
                    checkpoint=self.name,
                    card=self.card,
                    vocabulary=self.vocabulary,
                    profile=partial(getattr, self, "profile"),
                    weights=self.weights,
                    tokenised=texts[row],
                    ids=ids[row],
                    H=H[i, :n],
                    A=A[i, :, :n].copy(),
                    M=M[i],
                    all_logits=logits[i],
                )
                yield row, result

    def _tokenised(self, texts: Iterable[str]) -> Iterator[Tokens]:
        for index, text in enumerate(require_list(texts, "texts", ordered=False)):
            try:
                yield self.tokenise(text)
            except SSAError as error:
                raise SSAError(f"texts[{index}]: {error}") from None

    def __repr__(self) -> str:
        return f"<Model {self.name!r}: {self.card.config.r} hops, on {self.device}>"


def _states_for(name: str, stored: Checkpoint, device: str) -> FrozenEncoder | None:
    """Those of its encoder, if it has one."""
    if stored.card.encoder is None:
        return None
    states = FrozenEncoder(find_encoder(stored.card.encoder, name), device)
    if states.transformer.width != 2 * stored.card.config.u:
        raise SSAError(f"{quoted(name)} does not fit its own encoder. Copy or train it again.")
    return states


def load(name: str | os.PathLike[str] = registry.DEFAULT, device: str = "auto") -> Model:
    """Open a checkpoint by its name or path. `auto` is CUDA, then MPS, then the CPU."""
    name, path = registry.find(name)
    return Model(name, checkpoint.read(path), device)


def compare(text: str, left: Model, right: Model) -> Comparison[Analysis, Analysis]:
    """Read one text with two models."""
    left, right = require_model(left, "left"), require_model(right, "right")
    return left.analyze(text).against(right.analyze(text))


def target_of(model: Model, name: str | None) -> str:
    """The target of that name, or the first."""
    return (
        next(iter(model.targets)) if name is None else require_choice(name, model.targets, "target")
    )


def require_model(value: object, name: str = "model") -> Model:
    return require_type(value, Model, name, "Give a model, as ssa_core.load(name) returns.")
