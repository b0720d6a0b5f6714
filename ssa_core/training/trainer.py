"""Training from Python: a program's lists in, and a model out."""

import warnings
from collections.abc import Iterable
from typing import Unpack

from ssa_core.common.arguments import describe_value, require_type
from ssa_core.common.errors import SSAError
from ssa_core.common.formatting import format_accuracy
from ssa_core.corpus.evaluation import warn_of_skipped
from ssa_core.models.checkpoint_backend import CheckpointBackend
from ssa_core.models.model import Model
from ssa_core.network import devices
from ssa_core.pretrained.word_states import WordStates, states_for_training
from ssa_core.store.checkpoint import Checkpoint
from ssa_core.tables.in_memory import Labels, table_of
from ssa_core.training import job
from ssa_core.training.fit import Progress, Unfinished, fit
from ssa_core.training.options import (
    CheckedOptions,
    TrainingOptions,
    check_options,
    document_options,
)
from ssa_core.training.plan import Plan, plan
from ssa_core.training.progress_bar import TrainingBar

Labelled = tuple[Iterable[str], Labels]


class Trainer:
    """Trains one model after another on the same texts, under one progress bar."""

    def __init__(
        self, data: Labelled, dev: Labelled | None, device: str, progress: bool, runs: int = 1
    ) -> None:
        devices.choose(device)  # refuses a wrong one before the slow work
        if dev is not None and not (isinstance(dev, tuple | list) and len(dev) == 2):
            raise SSAError(f"dev cannot be {describe_value(dev)}. Give a pair: (texts, labels).")
        self.table = table_of(*data)
        self.dev = None if dev is None else table_of(*dev, name="your dev data")
        self.bar = TrainingBar(progress)
        self._device, self._runs, self._done = device, runs, 0
        self._baselines: dict[object, dict[str, float]] = {}  # by split and targets
        self._said: set[str] = set()
        self._states: dict[object, WordStates] = {}  # by encoder, for all the runs over it

    @property
    def skipped(self) -> list[tuple[int, str]]:
        in_dev = self.dev.skipped if self.dev else []
        return [*self.table.skipped, *((row, f"{reason}, in dev") for row, reason in in_dev)]

    def planned(self, options: CheckedOptions) -> Plan:
        encoder = options.values["encoder"]
        if encoder is not None and encoder not in self._states:
            self._states[encoder] = states_for_training(str(encoder), self._device, self.bar)
        planned = plan(self.table, options, self.dev, states=self._states.get(encoder))
        for note in planned.skipped:
            if note not in self._said:
                warnings.warn(note, stacklevel=3)
        self._said.update(planned.skipped)
        return planned

    def trained(self, planned: Plan, name: str) -> Model:
        """If the loss stops being finite, this warns and gives the best epoch, if there was one."""

        def report(progress: Progress) -> None:
            self.bar.show(name, progress.point, (self._done + progress.done) / self._runs)

        job.read_states(planned, self.bar.reading)
        try:
            (stored,) = fit(planned.cards, planned.data, self._device, report)
        except Unfinished as stop:
            if not stop.kept:
                raise
            warnings.warn(f"{stop.cause} {name} has the best before. {stop.remedy}", stacklevel=3)
            (stored,) = stop.kept
        finally:
            self._done += 1
        return Model(CheckpointBackend(name, self._scored(stored, planned), self._device))

    def _scored(self, stored: Checkpoint, planned: Plan) -> Checkpoint:
        card = stored.card
        key = card.settings.seed, card.language, len(card.answers), len(planned.train.texts)
        if key not in self._baselines:
            self._baselines[key] = job.baseline_of(planned)
        return job.with_baseline(job.scored(stored, planned), self._baselines[key])


@document_options
def train(
    texts: Iterable[str],
    labels: Labels,
    *,
    dev: Labelled | None = None,
    name: str = "mine",
    device: str = "auto",
    progress: bool = True,
    **options: Unpack[TrainingOptions[None]],
) -> Model:
    """Train a model on labelled texts, as `ssa train` does on a table with these columns.

    Args:
        texts: A list, Series or array of at least 20 different strings.
        labels: A label for each text. For several targets, a dict of such lists, with None where
            a text has no label. A row with no text or no label is left out, with a warning.
        dev: The (texts, labels) on which to choose the best epoch. Default: a split of `texts`.
        name: What captions and errors call the model.
        device: "auto", "cpu", "cuda" or "mps".
        progress: Whether to show a progress bar and the dev accuracy.
        **options: The options of `ssa train`, with _ for -. None stands for the default.

    Returns:
        The model of the best epoch on dev. Its scores there are in `card.scores`.

    Example:
        >>> texts = [f"Room {n} was {word}." for n in range(20) for word in ("lovely", "dirty")]
        >>> model = ssa_core.train(texts, ["good", "bad"] * 20, hops=2, epochs=5, progress=False)
        >>> model.analyze("The room was dirty.").label
        'bad'
    """
    name, chosen = require_type(name, str, "name", "Give a string."), check_options(options)
    trainer = Trainer((texts, labels), dev, device, progress)
    warn_of_skipped(trainer.skipped)
    with trainer.bar as bar:
        planned = trainer.planned(chosen)
        bar.say(planned.summary)
        model = trainer.trained(planned, name)
        scores = model.card.scores
        each = (
            f"{s.target} {s.accuracy:.1%} (TF-IDF {format_accuracy(s.baseline)})".lstrip()
            for s in scores
        )
        bar.say(f"Dev accuracy {', '.join(each)}, overlap {scores[0].overlap:.2f}.")
    return model
