"""The model card: the metadata that a checkpoint stores beside its weights."""

from dataclasses import dataclass, field

from ssa_core.common import limits
from ssa_core.common.errors import SSAError
from ssa_core.common.hop_profile import Profile
from ssa_core.network.config import Config, Settings


@dataclass(frozen=True)
class Target:
    """One classification task of a network, with its labels."""

    name: str
    labels: list[str]


@dataclass(frozen=True)
class HistoryPoint:
    """A point on the training curve. Only the end of an epoch has metrics on the dev split."""

    epoch: float
    loss: float  # cross-entropy, without the penalty
    penalty: float  # P, whatever λ and the term are
    accuracy: float | None = None
    overlap: float | None = None
    macro_recall: float | None = None  # only where the labels are balanced

    @property
    def dev_score(self) -> float | None:
        """What the best epoch is chosen by. Accuracy would favour one that ignores rare labels."""
        return self.accuracy if self.macro_recall is None else self.macro_recall


@dataclass(frozen=True)
class Score:
    """The metrics of the stored weights on one split."""

    split: str
    rows: int
    accuracy: float
    macro_f1: float
    overlap: float
    edge: float  # the share of texts in which the worst hop peaks on the first or last token
    baseline: float | None = None  # the accuracy of TF-IDF with logistic regression
    target: str = ""  # where there are several


@dataclass(frozen=True)
class Faithfulness:
    """How much a ranking of words matters, as drops in the predicted label's probability."""

    split: str
    ranking: str  # evidence, attention or random
    top_fifth: float  # on deleting the top fifth
    comprehensiveness: float  # on deleting the top 1, 5, 10, 20 and 50%
    sufficiency: float  # on keeping only those
    in_rationale: float | None = None  # the share of the top 2% that people marked


@dataclass(frozen=True)
class DevMetrics:
    """A network's metrics on the dev split, at one point of its training."""

    accuracy: float  # the mean over its targets
    overlap: float
    edge: float
    profile: Profile | None
    positional_hops: list[int] = field(default_factory=list)  # hops that stay on one position


@dataclass(frozen=True)
class EncoderIdentity:
    """A pretrained encoder in the BiLSTM's place. Its weights are not in the file."""

    name: str
    fingerprint: str


@dataclass(frozen=True)
class Card:
    labels: list[str]  # of the first target
    language: str
    config: Config = field(default_factory=Config)
    settings: Settings = field(default_factory=Settings)
    task: str = ""
    data: str = ""
    credits: list[str] = field(default_factory=list)
    history: list[HistoryPoint] = field(default_factory=list)
    scores: list[Score] = field(default_factory=list)
    faithfulness: list[Faithfulness] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)  # none in format 1: see `all_targets`
    side_targets: list[Target] = field(default_factory=list)  # auxiliary; trained, but not stored
    tokeniser: int = 1  # the version of the tokeniser that it was trained with
    profile: Profile | None = None
    encoder: EncoderIdentity | None = None
    positional_hops: list[int] = field(default_factory=list)  # in the profile's corpus
    idle_thresholds: list[float | None] = field(default_factory=list)  # of each hop's top score
    keeps_last_epoch: bool = False  # or else the best on dev
    shared_epoch: int | None = None  # of a balanced pair: the best of its first checkpoint
    table_fingerprints: list[str] = field(default_factory=list)  # see corpus/training_table.py
    limitations: str = ""  # a few sentences on where it should not be trusted

    @property
    def kept_epoch(self) -> int | None:
        """The epoch that the weights are from, counted from 1. None if there is no history."""
        scores = [point.dev_score for point in self.history if point.dev_score is not None]
        if not scores:
            return None
        if self.keeps_last_epoch:
            return len(scores)
        best = len(scores) - scores[::-1].index(max(scores))  # the later of a tie
        return self.shared_epoch or best

    @property
    def all_targets(self) -> list[Target]:
        """The targets, in the order of their logits. Format 1 has one, called `label`."""
        return self.targets or [Target("label", self.labels)]


def require_label_limits(targets: list[Target], owner: str) -> None:
    """Limit the labels, since every result holds them all and a confusion matrix their square."""
    most = max(len(target.labels) for target in targets)
    characters = sum(len(label) for target in targets for label in target.labels)
    if most > limits.LABELS or characters > limits.LABEL_CHARACTERS:
        raise SSAError(
            f"{owner} has {most:,} labels, of {characters:,} characters in all. The limits are "
            f"{limits.LABELS:,} and {limits.LABEL_CHARACTERS:,}. Use fewer or shorter labels."
        )
