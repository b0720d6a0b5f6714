"""A checkpoint that is ready to read texts."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial

import numpy as np

from ssa_core.analysis.comparison import Comparison
from ssa_core.analysis.profiles import HopTally, shuffled_texts, typed_texts
from ssa_core.analysis.result import Analysis
from ssa_core.arguments import instance, list_of, one_of
from ssa_core.arrays import Floats, Ids
from ssa_core.errors import SSAError, quoted
from ssa_core.files import as_path
from ssa_core.network import devices
from ssa_core.network.batches import pad
from ssa_core.network.frozen import Frozen
from ssa_core.network.network import Network, word_ids
from ssa_core.pretrained.loading import source_of
from ssa_core.pretrained.states import States
from ssa_core.pretrained.words import PieceReader
from ssa_core.store import checkpoint, released, shelf
from ssa_core.store.card import Profile
from ssa_core.store.checkpoint import Checkpoint
from ssa_core.text.reading import Reader
from ssa_core.text.tokens import Tokens, tokeniser_for


class Model:
    """A trained network with its vocabulary. Get one from `ssa_core.load` or `ssa_core.train`."""

    def __init__(
        self, name: str, stored: Checkpoint, device: str = "auto", states: States | None = None
    ) -> None:
        """`states` are those that training has kept. Without them, any encoder is opened."""
        self.name = name
        self.card = card = stored.card
        self.vocabulary = stored.vocabulary
        chosen, states = devices.choose(device), states or _states_for(name, stored, device)
        self.weights = Frozen(stored.network, chosen, states)
        self._reader: Reader | PieceReader
        if states:
            self._reader = PieceReader(states.transformer, card.language)
        else:
            tokeniser = tokeniser_for(card.language, card.tokeniser, self.vocabulary.words)
            self._reader = Reader(self.vocabulary, tokeniser)
        self._fingerprint = released.fingerprint(stored.network)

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
        if known := self.card.profile or released.profiles().get(self._fingerprint):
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

    def tally(self, texts: int) -> HopTally:
        return HopTally(self._reader.lexicon(), self.card.config.r, texts)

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
        for index, text in enumerate(list_of(texts, "texts", ordered=False)):
            try:
                yield self.tokenise(text)
            except SSAError as error:
                raise SSAError(f"texts[{index}]: {error}") from None

    def __repr__(self) -> str:
        return f"<Model {self.name!r}: {self.card.config.r} hops, on {self.device}>"


def _states_for(name: str, stored: Checkpoint, device: str) -> States | None:
    """Those of its encoder, if it has one."""
    if stored.card.encoder is None:
        return None
    states = States(source_of(stored.card.encoder, name), device)
    if states.transformer.width != 2 * stored.card.config.u:
        raise SSAError(f"{quoted(name)} does not fit its own encoder. Copy or train it again.")
    return states


def load(name: str | os.PathLike[str] = shelf.DEFAULT, device: str = "auto") -> Model:
    """Open a checkpoint by its name or path. `auto` is CUDA, then MPS, then the CPU."""
    name, path = shelf.find(name)
    return Model(name, checkpoint.read(path), device)


def compare(text: str, left: Model, right: Model) -> Comparison[Analysis, Analysis]:
    """Read one text with two models."""
    left, right = require_model(left, "left"), require_model(right, "right")
    return left.analyze(text).against(right.analyze(text))


def target_of(model: Model, name: str | None) -> str:
    """The target of that name, or the first."""
    return next(iter(model.targets)) if name is None else one_of(name, model.targets, "target")


def require_model(value: object, name: str = "model") -> Model:
    return instance(value, Model, name, "Give a model, as ssa_core.load(name) returns.")
