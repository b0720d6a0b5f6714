"""The built-in frames: a text as the hops read it while λ rises and training goes on."""

from dataclasses import replace
from functools import cache

from ssa_core.attention import Prediction
from ssa_core.models.model import Model
from ssa_core.network import batches
from ssa_core.render.card_text import extra_losses_of
from ssa_core.render.replay_scene import Snapshot
from ssa_core.results.replay import Replay, replay_of_training
from ssa_core.store import watch_frames
from ssa_core.store.checkpoint import Checkpoint


class BuiltInFrames:
    """Always on the CPU: the networks are small, and there are many."""

    def __init__(self) -> None:
        self.contents, vocabulary, self.networks = watch_frames.read()
        self._first = Model("", Checkpoint(self.contents.card, vocabulary, self.networks[0]), "cpu")

    def replay(self, text: str) -> Replay:
        """The text is cut once, and every network reads the same ids."""
        card, first = self.contents.card, self._first.analyze(text)
        shots = {}
        for frame, network in zip(self.contents.frames, self.networks, strict=True):
            ((_, output),) = batches.run(network, [first.ids])
            logits = output.logits[0].numpy()
            answers = {
                target.name: Prediction.of(logits[card.span(i)], target.labels)
                for i, target in enumerate(card.answers)
            }
            name = f"λ = {frame.penalty:g}, epoch {frame.epoch:g}" if frame.epoch else "untrained"
            attention = replace(
                first.outline,
                name=name,
                A=output.A[0].numpy(),
                prediction=answers[card.answers[0].name],
                answers=answers,
                profile=frame.standing.profile,
            )
            shots[frame.penalty, frame.epoch] = Snapshot(attention, frame.standing, frame.epoch > 0)
        return replay_of_training(text, shots, self._source())

    def _source(self) -> str:
        card, dev = self.contents.card, self.contents.frames[0].standing.profile
        return (
            "Each frame is a real network. All runs share one start and one order of batches, and "
            f"learn to rate restaurant reviews, with {extra_losses_of(card)[0]}. "
            f"Dev is {dev.texts if dev else 0:,} other reviews."
        )


@cache
def built_in_frames() -> BuiltInFrames:
    return BuiltInFrames()
