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
from ssa_core.render.card_text import describe_kept_epoch
from ssa_core.store.checkpoint import Checkpoint
from ssa_core.tables.in_memory import Labels, table_from_lists
from ssa_core.training import job
from ssa_core.training.fit import Progress, TrainingDiverged, fit
from ssa_core.training.options import (
    CheckedOptions,
    TrainingOptions,
    check_options,
    document_options,
)
from ssa_core.training.plan import Plan, make_plan
from ssa_core.training.progress_bar import TrainingProgressBar
from ssa_core.training.splits import balance_hint

LabelledTexts = tuple[Iterable[str], Labels]


class Trainer:
    """Trains one model after another on the same texts, under one progress bar."""

    def __init__(
        self,
        data: LabelledTexts,
        dev: LabelledTexts | None,
        device: str,
        progress: bool,
        runs: int = 1,
    ) -> None:
        devices.choose(device)  # refuses a wrong one before the slow work
        if dev is not None and not (isinstance(dev, tuple | list) and len(dev) == 2):
            raise SSAError(f"dev cannot be {describe_value(dev)}. Give a pair: (texts, labels).")
        self.table = table_from_lists(*data)
        self.dev = None if dev is None else table_from_lists(*dev, name="your dev data")
        self.bar = TrainingProgressBar(progress)
        self._device, self._runs, self._runs_done = device, runs, 0
        self._baselines: dict[object, dict[str, float]] = {}  # by split and targets
        self._warned: set[str] = set()
        self._states: dict[object, WordStates] = {}  # by encoder, for all the runs over it

    @property
    def skipped(self) -> list[tuple[int, str]]:
        in_dev = self.dev.skipped if self.dev else []
        return [*self.table.skipped, *((row, f"{reason}, in dev") for row, reason in in_dev)]

    def plan(self, options: CheckedOptions) -> Plan:
        encoder = options.values["encoder"]
        if encoder is not None and encoder not in self._states:
            self._states[encoder] = states_for_training(str(encoder), self._device, self.bar)
        plan = make_plan(self.table, options, self.dev, states=self._states.get(encoder))
        for note in plan.skip_notes:
            if note not in self._warned:
                warnings.warn(note, stacklevel=3)
        self._warned.update(plan.skip_notes)
        return plan

    def train(self, plan: Plan, name: str) -> Model:
        """Train a plan's model. If it diverges, warn and return an earlier epoch, if it has one."""

        def report(progress: Progress) -> None:
            runs_done = self._runs_done + progress.fraction_done
            self.bar.show(name, progress.point, runs_done / self._runs)

        job.cache_encoder_states(plan, self.bar.show_encoding)
        try:
            (stored,) = fit(plan.cards, plan.data, self._device, report)
        except TrainingDiverged as error:
            if not error.checkpoints:
                raise
            (stored,) = error.checkpoints
            outcome = f"{name} keeps epoch {stored.card.kept_epoch}."
            warnings.warn(f"{error.cause} {outcome} {error.remedy}", stacklevel=3)
        finally:
            self._runs_done += 1
        return Model(CheckpointBackend(name, self._add_scores(stored, plan), self._device))

    def _add_scores(self, stored: Checkpoint, plan: Plan) -> Checkpoint:
        card = stored.card
        key = card.settings.seed, card.language, len(card.all_targets), len(plan.train.texts)
        if key not in self._baselines:
            self._baselines[key] = job.baseline_accuracies(plan)
        return job.with_baseline(job.with_scores(stored, plan), self._baselines[key])


@document_options
def train(
    texts: Iterable[str],
    labels: Labels,
    *,
    dev: LabelledTexts | None = None,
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
        dev: A validation set, as (texts, labels), on which to choose the best epoch. Default: a
            split of `texts`.
        name: What captions and errors call the model.
        device: "auto", "cpu", "cuda" or "mps".
        progress: Whether to show a progress bar and the dev accuracy.
        **options: Any of the following, which `ssa train` has too. None stands for the default.

    Returns:
        The model of the best epoch on dev. That is `card.kept_epoch`, and its scores there are
        `card.scores`.

    Example:
        >>> texts = [f"Room {n} was {word}." for n in range(20) for word in ("lovely", "dirty")]
        >>> model = ssa_core.train(texts, ["good", "bad"] * 20, hops=2, epochs=5, progress=False)
        >>> model.analyze("The room was dirty.").label
        'bad'
    """
    name, checked = require_type(name, str, "name", "Give a string."), check_options(options)
    trainer = Trainer((texts, labels), dev, device, progress)
    warn_of_skipped(trainer.skipped)
    with trainer.bar as bar:
        plan = trainer.plan(checked)
        if not checked.values["balance"] and (hint := balance_hint(trainer.table, "balance=True")):
            bar.say(hint)
        bar.say(plan.summary)
        model = trainer.train(plan, name)
        scores = model.card.scores
        accuracies = (
            f"{s.target} {s.accuracy:.1%} (TF-IDF {format_accuracy(s.baseline)})".lstrip()
            for s in scores
        )
        bar.say(describe_kept_epoch(model.card))
        bar.say(f"Dev accuracy {', '.join(accuracies)}, overlap {scores[0].overlap:.2f}.")
    return model
