"""Replays of one text: across any models, or across the built-in frames of the Watch page."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from ssa_core.attention import Attention, Prediction
from ssa_core.common import limits
from ssa_core.common.arguments import require_index, require_list
from ssa_core.common.errors import SSAError
from ssa_core.models.checkpoint_backend import CheckpointBackend
from ssa_core.models.model import Model, require_model
from ssa_core.network import batches
from ssa_core.render.card_text import describe_extra_losses
from ssa_core.render.replay_scene import (
    FrameRequest,
    SingleFrame,
    Snapshot,
    build_single_frame,
    model_slider,
)
from ssa_core.results.analysis import attention_without_evidence, forward_pass_of
from ssa_core.results.replay import Replay, replay_of_training
from ssa_core.store import watch_frames
from ssa_core.store.checkpoint import Checkpoint


def watch(models: Iterable[Model], text: str) -> Replay:
    """Put several models on a slider, to watch how their hops differ on one text.

    Args:
        models: Two or more models in order, such as a wrapped copy of a network after each epoch.
        text: The text that they all read.

    Returns:
        A replay, which plays in a notebook, and which `save` writes as an HTML file.

    Example:
        >>> models = [ssa_core.load(name) for name in ("sentiment-off", "sentiment")]
        >>> ssa_core.watch(models, "The soup was cold.").at([1]).name
        'sentiment'
    """
    given = require_list(models, "models")
    if not 2 <= len(given) <= limits.WATCHED_MODELS:
        raise SSAError(
            f"A slider cannot hold {len(given):,} of them. Give from 2 to "
            f"{limits.WATCHED_MODELS} models, or use one's model.analyze(text)."
        )
    checked = [require_model(model, f"models[{index}]") for index, model in enumerate(given)]
    snapshots = [Snapshot(model.analyze(text).attention) for model in checked]
    slider, last = model_slider([model.name for model in checked]), len(checked) - 1
    source = "Each frame is one model's reading. The chart and the sentence are of this text alone."
    return Replay(
        snapshots[0].attention.text, [slider], list(range(last + 1)), [last], snapshots, source
    )


class BuiltInFrames:
    """Small networks from runs at several λ, as training goes on. They always run on the CPU."""

    def __init__(self) -> None:
        self.header, vocabulary, self.networks = watch_frames.read()
        first = Checkpoint(self.header.card, vocabulary, self.networks[0])
        self._first = Model(CheckpointBackend("", first, "cpu"))

    def replay(self, text: str) -> Replay:
        frames = self.header.frames
        attentions = self._read(text, range(len(frames)))
        snapshots = {
            (frame.penalty, frame.epoch): Snapshot(attention, frame.standing, frame.epoch > 0)
            for frame, attention in zip(frames, attentions, strict=True)
        }
        return replay_of_training(text, snapshots, self._source())

    def single_frame(self, text: str, request: FrameRequest) -> SingleFrame:
        """Run one frame's network alone. The charts and captions, being of dev, need no run."""
        index = require_index(request.index, len(self.networks), "frame")
        (attention,) = self._read(text, [index])
        return build_single_frame(attention, request)

    def _read(self, text: str, indices: Iterable[int]) -> Iterator[Attention]:
        """Tokenise the text once, and have the networks of those frames read the same ids."""
        first = self._first.analyze(text)
        forward, shared = forward_pass_of(first), attention_without_evidence(first)
        targets = forward.backend.targets
        columns = {target: forward.backend.logit_slice(target) for target in targets}
        for index in indices:
            frame = self.header.frames[index]
            ((_, output),) = batches.run(self.networks[index], [forward.encoded])
            logits = output.logits[0].numpy()
            answers = {
                target: Prediction.of(logits[columns[target]], labels)
                for target, labels in targets.items()
            }
            name = f"λ = {frame.penalty:g}, epoch {frame.epoch:g}" if frame.epoch else "untrained"
            yield replace(
                shared,
                name=name,
                A=output.A[0].numpy(),
                M=None,
                prediction=answers[first.target],
                answers=answers,
                profile=frame.standing.profile,
            )

    def _source(self) -> str:
        card, dev = self.header.card, self.header.frames[0].standing.profile
        return (
            "Each frame is a real network. All runs share one start and one order of batches, and "
            f"learn to rate restaurant reviews, with {describe_extra_losses(card)[0]}. "
            f"Dev is {dev.texts if dev else 0:,} other reviews."
        )


@cache
def built_in_frames() -> BuiltInFrames:
    return BuiltInFrames()
