"""A checkpoint that is ready to read texts."""

import os
from collections.abc import Iterable, Iterator, Sequence

from ssa_core import checkpoint, library
from ssa_core.analysis.result import Analysis
from ssa_core.errors import SSAError
from ssa_core.model import batches, devices
from ssa_core.text.tokens import Tokens, tokenise


class Model:
    """A trained network with its vocabulary. Get one from `ssa_core.load`."""

    def __init__(self, name: str, stored: checkpoint.Checkpoint, device: str = "auto") -> None:
        self.name = name
        self.card = stored.card
        self.vocabulary = stored.vocabulary
        self.network = stored.network.to(devices.choose(device))

    @property
    def labels(self) -> list[str]:
        return list(self.card.labels)

    @property
    def device(self) -> str:
        """`cuda`, `mps` or `cpu`."""
        return self.network.device.type

    def analyze(self, text: str) -> Analysis:
        """Read one text."""
        _, result = next(self.read([tokenise(text, self.card.language)]))
        return result

    def analyze_many(self, texts: Iterable[str]) -> list[Analysis]:
        """Read texts in batches. The results are in the order given, as if read one at a time."""
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
            raise SSAError("analyze_many takes a list of texts. For one text, call analyze.")
        tokenised = []
        for index, text in enumerate(texts):
            try:
                tokenised.append(tokenise(text, self.card.language))
            except SSAError as error:
                raise SSAError(f"texts[{index}]: {error}") from None
        results = dict(self.read(tokenised))
        return [results[index] for index in range(len(results))]

    def read(self, texts: Sequence[Tokens]) -> Iterator[tuple[int, Analysis]]:
        """Each text's index and result, a batch at a time, longest first."""
        ids = [self.vocabulary.encode(tokens.words) for tokens in texts]
        for rows, output in batches.run(self.network, ids):
            H, A, M, logits = (tensor.cpu().numpy() for tensor in output)
            for i, row in enumerate(rows.tolist()):
                n = len(ids[row])
                arrays = H[i, :n], A[i, :, :n].copy(), M[i], logits[i]
                yield row, Analysis(self, texts[row], ids[row], *arrays)

    def __repr__(self) -> str:
        return f"<Model {self.name!r}: {self.card.config.r} hops, on {self.device}>"


def load(name: str | os.PathLike[str] = library.DEFAULT, device: str = "auto") -> Model:
    """Open a checkpoint by its name or path. `auto` is CUDA, then MPS, then the CPU."""
    name, path = library.find(name)
    return Model(name, checkpoint.read(path), device)
