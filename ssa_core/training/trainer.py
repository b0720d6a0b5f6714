"""Training from Python: a program's lists in, and a model out."""

import warnings
from collections.abc import Iterable
from typing import Any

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
from ssa_core.training.options import Options, options_of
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
        self._states: dict[str | None, WordStates] = {}  # by encoder, for all the runs over it

    @property
    def skipped(self) -> list[tuple[int, str]]:
        in_dev = self.dev.skipped if self.dev else []
        return [*self.table.skipped, *((row, f"{reason}, in dev") for row, reason in in_dev)]

    def planned(self, options: Options) -> Plan:
        if options.encoder is not None and options.encoder not in self._states:
            self._states[options.encoder] = states_for_training(
                options.encoder, self._device, self.bar
            )
        planned = plan(self.table, options, self.dev, states=self._states.get(options.encoder))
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


def train(
    texts: Iterable[str],
    labels: Labels,
    *,
    dev: Labelled | None = None,
    name: str = "mine",
    device: str = "auto",
    progress: bool = True,
    **options: Any,
) -> Model:
    """Train a model, as `ssa train` does on a table with these columns.

    For several targets, `labels` is a dict of lists, with None where a text has no label. The
    options are the command's: penalty, term, empty_cost, side_targets, preset, hops, d_a, units,
    head, pooling, epochs, learning_rate, seed, language, init, vectors and encoder. `dev` is
    (texts, labels) to choose the best epoch on, in place of a split.
    """
    name, chosen = require_type(name, str, "name", "Give a string."), options_of(options)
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
