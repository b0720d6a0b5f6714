"""Train a small network with the paper's layer, and hand each epoch to SSA Explorer.

ssa app --models examples/own_model.py    # type into it in the browser
python examples/own_model.py              # or write a replay of its epochs
"""

import copy
import csv
import re

import torch
from torch import Tensor, nn

import ssa_core
from ssa_core.common.folders import bundled_folder
from ssa_core.nn import StructuredSelfAttention, penalty

TABLE = bundled_folder("app") / "sample-reviews.csv"  # put the path of your own table here
LABELS = ["negative", "positive"]
PADDING, UNKNOWN = 0, 1
EPOCHS, BATCH_SIZE = 6, 8


def tokenize(text: str) -> list[str]:
    return re.findall(r"[\w']+|[^\w\s]", text)


with TABLE.open(encoding="utf-8") as file:
    rows = list(csv.DictReader(file))
texts = [tokenize(row["text"]) for row in rows]
labels = torch.tensor([LABELS.index(row["sentiment"]) for row in rows])
words = sorted({token.lower() for text in texts for token in text})
vocabulary = {word: index for index, word in enumerate(words, start=UNKNOWN + 1)}


def ids_of(tokens: list[str]) -> Tensor:
    return torch.tensor([vocabulary.get(token.lower(), UNKNOWN) for token in tokens])


class Classifier(nn.Module):
    def __init__(self, size: int = 32, hops: int = 3) -> None:
        super().__init__()
        self.embedding = nn.Embedding(len(vocabulary) + 2, size, padding_idx=PADDING)
        self.context = nn.Conv1d(size, size, kernel_size=3, padding=1)
        self.attention = StructuredSelfAttention(size, hops, d_a=32)
        self.out = nn.Linear(hops * size, len(LABELS))
        nn.init.normal_(self.embedding.weight[UNKNOWN:], std=0.1)

    def forward(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        S = self.embedding(ids)  # (batch, n, size)
        H = S + self.context(S.mT).mT.tanh()
        M, A = self.attention(H, mask=ids != PADDING)
        return self.out(M.flatten(1)), A


def wrapped(network: Classifier, name: str) -> ssa_core.Model:
    snapshot = copy.deepcopy(network).eval()  # so that later epochs do not change it

    def forward(tokens: list[str]) -> tuple[Tensor, Tensor]:
        logits, A = snapshot(ids_of(tokens)[None])
        return A[0], logits[0]

    return ssa_core.wrap(forward, tokenize, LABELS, name)


torch.manual_seed(0)
network = Classifier()
optimiser = torch.optim.Adam(network.parameters(), lr=0.03)
models = []  # the list that `ssa app --models` looks for
for epoch in range(1, EPOCHS + 1):
    for batch in torch.randperm(len(texts)).chunk(len(texts) // BATCH_SIZE):
        ids = nn.utils.rnn.pad_sequence([ids_of(texts[i]) for i in batch], batch_first=True)
        logits, A = network(ids)
        loss = nn.functional.cross_entropy(logits, labels[batch]) + 0.1 * penalty(A)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
    models.append(wrapped(network, f"epoch-{epoch}"))

if __name__ == "__main__":
    ssa_core.watch(models, "The soup was cold and the waiter was rude.").save("epochs.html")
    print(ssa_core.faithfulness(models[-1], [row["text"] for row in rows]))
    print("Wrote epochs.html.")
