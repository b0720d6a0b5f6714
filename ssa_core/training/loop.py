"""The training loop. It needs only torch, numpy and safetensors."""

import math
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ssa_core.common.arrays import UNLABELLED, Encoded, Indices
from ssa_core.network import penalties
from ssa_core.network.batches import TRAINING_TOKENS, batch_by_length, pad, run
from ssa_core.network.config import Settings
from ssa_core.network.devices import device_context, is_out_of_memory
from ssa_core.network.dropout import Dropout
from ssa_core.network.encoders import PADDING, UNKNOWN, VECTORS_KEY
from ssa_core.network.metrics import compute_metrics
from ssa_core.network.network import Network
from ssa_core.nn import penalty
from ssa_core.store.card import HistoryPoint
from ssa_core.training.balance import label_weights, macro_recall

_MAX_GRADIENT_NORM = 0.5
_WARM_UP = 0.15  # the share of the steps over which the learning rate rises
_REPORTS_PER_EPOCH = 8


class Examples(NamedTuple):
    texts: Sequence[Encoded]
    labels: Indices  # (texts, targets), with UNLABELLED where there is none


class NonFiniteLoss(Exception):
    """The loss stopped being finite."""


@dataclass
class TrainingRun:
    """A network in training, with all that is needed to resume it from the end of an epoch."""

    network: Network
    settings: Settings
    stop_words: Tensor | None = None  # a mask over the word ids
    side_targets: int = 0  # how many of the last targets serve training only
    history: list[HistoryPoint] = field(default_factory=list)
    best: dict[str, Tensor] = field(default_factory=dict)  # the weights of the best epoch
    leader: "TrainingRun | None" = None  # which trains each epoch first, and decides the best

    def __post_init__(self) -> None:
        other_weights = dict(self.network.named_parameters())
        vectors = [other_weights.pop(VECTORS_KEY)] if VECTORS_KEY in other_weights else []
        # Without decay, the vectors of words that the data lacks stay as they came.
        groups: list[dict[str, Any]] = [
            {"params": list(other_weights.values())},
            {"params": vectors, "weight_decay": 0.0},
        ]
        self.optimiser = torch.optim.AdamW(groups, fused=True)
        # Mixed precision uses float16, which cuDNN's LSTM has on every card. A fused optimiser
        # skips an overflowing step on the device, so scaling costs no synchronisation.
        self._use_amp = self.network.device.type == "cuda"
        self._scaler = torch.amp.GradScaler("cuda", init_scale=1024, enabled=self._use_amp)
        self._label_weights: list[Tensor | None] = [None] * len(self.network.labels)  # by target

    @property
    def epochs_done(self) -> int:
        return sum(point.accuracy is not None for point in self.history)

    def copy_weights(self) -> dict[str, Tensor]:
        return {name: t.to("cpu", copy=True) for name, t in self.network.state_dict().items()}

    def step(self, ids: Tensor, labels: Tensor, rate: float) -> Tensor:
        """Make one update, and return the cross-entropy and P on the device, with no sync.

        If memory runs out, the gradient is accumulated over smaller and smaller parts of the batch.
        """
        size = len(ids)
        while True:
            try:
                self.optimiser.zero_grad()
                parts = zip(ids.split(size), labels.split(size), strict=True)  # type: ignore[no-untyped-call]
                totals = torch.stack([self._backward(*part, len(ids)) for part in parts])
                break
            except RuntimeError as error:
                if size == 1 or not is_out_of_memory(error):
                    raise
                size = (size + 1) // 2
        self._scaler.unscale_(self.optimiser)
        nn.utils.clip_grad_norm_(self.network.parameters(), _MAX_GRADIENT_NORM)
        shares = (1.0, self.settings.vector_rate)
        for group, share in zip(self.optimiser.param_groups, shares, strict=True):
            group["lr"] = rate * share
        self._scaler.step(self.optimiser)
        self._scaler.update()
        return totals.sum(dim=0)

    def _backward(self, ids: Tensor, labels: Tensor, batch_size: int) -> Tensor:
        settings, share = self.settings, len(ids) / batch_size
        with torch.autocast("cuda", torch.float16) if self._use_amp else nullcontext():
            output = self.network(ids)
        loss = cross_entropy = self._cross_entropy(output.logits.float(), labels)
        P, words = penalty(output.A, "none"), self.network.encoder.word_ids(ids)
        if settings.penalty:
            term = penalties.negative_kl(output.A) if settings.term == "kl" else P
            is_penalised = (words != PADDING).sum(dim=1) >= settings.shortest_penalised
            loss = cross_entropy + settings.penalty * (term * is_penalised).mean()
        if settings.empty_cost and self.stop_words is not None:
            on_stop_words = (output.A * self.stop_words[words][:, None]).sum(dim=-1)
            loss = loss + settings.empty_cost * on_stop_words.mean()
        torch.autograd.backward(self._scaler.scale(loss * share))
        return torch.stack([cross_entropy, P.mean()]).detach() * share

    def _cross_entropy(self, logits: Tensor, labels: Tensor) -> Tensor:
        """Average over texts and targets. A side target counts half, and a missing label as 0."""
        loss = partial(nn.functional.cross_entropy, ignore_index=UNLABELLED, reduction="none")
        by_target = zip(self.network.by_target(logits), labels.T, self._label_weights, strict=True)
        losses = torch.stack([loss(scores, gold, weights) for scores, gold, weights in by_target])
        if side := self.side_targets:
            return torch.cat([losses[:-side], losses]).mean()
        return losses.mean()

    def epoch(self, train: Examples, dev: Examples, report: Callable[[HistoryPoint], None]) -> None:
        """Train one more epoch, and keep its weights if they are the best on `dev`."""
        settings, network, epochs_done = self.settings, self.network, self.epochs_done
        if settings.balance:
            by_target = zip(train.labels.T, network.labels, strict=True)
            self._label_weights = [label_weights(*each).to(network.device) for each in by_target]
        # Seeded by the epoch, so that a resumed run draws what an uninterrupted one would.
        rng = np.random.default_rng([settings.seed, epochs_done])
        generator = self._seed_dropout(int(rng.integers(2**63)))
        batches = batch_by_length(train.texts, settings.batch_size, TRAINING_TOKENS, rng)
        intervals = np.array_split(range(len(batches)), min(_REPORTS_PER_EPOCH, len(batches)))
        points = []
        for interval in intervals:
            network.train()  # cuDNN's backward pass needs this mode too
            totals = torch.zeros(2, dtype=torch.float32, device=network.device)
            for index in interval:
                rows = batches[index]
                ids = pad([train.texts[i] for i in rows])
                ids = _drop_words(ids, settings.word_dropout, generator)
                batch = torch.cat([ids.flatten(1), torch.from_numpy(train.labels[rows])], dim=1)
                batch = batch.pin_memory() if self._use_amp else batch
                batch = batch.to(network.device, non_blocking=self._use_amp)  # the one transfer
                progress = (epochs_done + (index + 0.5) / len(batches)) / settings.epochs
                rate = settings.learning_rate * _one_cycle(float(progress))
                device_ids, labels = batch.tensor_split([ids[0].numel()], dim=1)
                with device_context(network.device):
                    totals += self.step(device_ids.reshape(ids.shape), labels, rate)
            loss, P = (totals / len(interval)).tolist()
            if not (math.isfinite(loss + P) and _is_finite(network)):
                raise NonFiniteLoss
            network.eval()
            point = HistoryPoint(epochs_done + float(interval[-1] + 1) / len(batches), loss, P)
            if interval is intervals[-1]:
                point = self._evaluate(point, dev)
            points.append(point)
            report(point)
        self.history += points

    def _seed_dropout(self, seed: int) -> torch.Generator:
        """Seed the dropout layers, and return a CPU generator for word dropout."""
        device, on_cpu = self.network.device, torch.Generator().manual_seed(seed)
        on_device = on_cpu if device.type == "cpu" else torch.Generator(device).manual_seed(seed)
        for module in self.network.modules():
            if isinstance(module, Dropout):
                module.generator = on_device
        return on_cpu

    def _evaluate(self, point: HistoryPoint, dev: Examples) -> HistoryPoint:
        metrics = compute_metrics(run(self.network, dev.texts), dev.texts, self.network.labels)
        predictions = metrics.predictions[:, : dev.labels.shape[1]]  # dev may lack side targets
        correct, labelled = predictions == dev.labels, dev.labels != UNLABELLED
        scored = labelled.any(axis=0)
        accuracy = float((correct.sum(axis=0)[scored] / labelled.sum(axis=0)[scored]).mean())
        recall = macro_recall(dev.labels, predictions) if self.settings.balance else None
        point = replace(point, accuracy=accuracy, overlap=metrics.overlap, macro_recall=recall)
        *earlier, latest = self.leader.history if self.leader else [*self.history, point]
        if all((latest.dev_score or 0) >= (each.dev_score or 0) for each in earlier):
            self.best = self.copy_weights()
        return point


def _one_cycle(progress: float) -> float:
    """Return the share of the peak learning rate: a linear warm-up, then a cosine decay."""
    if progress < _WARM_UP:
        return progress / _WARM_UP
    return (1 + math.cos(math.pi * (progress - _WARM_UP) / (1 - _WARM_UP))) / 2


def _drop_words(ids: Tensor, share: float, generator: torch.Generator) -> Tensor:
    draws = torch.rand(ids.shape, generator=generator, dtype=torch.float32)
    return ids.masked_fill((draws < share) & (ids != PADDING), UNKNOWN)


def _is_finite(network: Network) -> bool:
    """Whether every weight is finite, even as the float16 in which it will be stored."""
    return all(bool(p.detach().half().isfinite().all()) for p in network.parameters())
