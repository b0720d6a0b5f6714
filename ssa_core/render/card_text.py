"""A checkpoint's card, formatted for display."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

from ssa_core.common.formatting import format_setting
from ssa_core.common.hop_profile import Profile
from ssa_core.store.card import Card, Faithfulness

SETTING_NAMES = {
    "task": "Task",
    "data": "Data",
    "labels": "Labels",
    "side_targets": "Targets for training only",
    "language": "Language",
    "encoder": "Encoder",
    "tokeniser": "Tokeniser's version",
    "words": "Words known",
    "penalty": "Penalty λ",
    "term": "Penalty term",
    "shortest_penalised": "Shortest text penalised",
    "empty_cost": "Cost of empty words",
    "balance": "Labels balanced",
    "pooling": "Pooling",
    "r": "Hops r",
    "d": "Word vector size d",
    "u": "LSTM units u",
    "d_a": "Attention units d_a",
    "head": "Head",
    "hidden": "Units of a full head",
    "p": "Row units p of a pruned head",
    "q": "Column units q of a pruned head",
    "epochs": "Epochs",
    "kept_epoch": "Epoch kept",
    "batch_size": "Batch size",
    "learning_rate": "Learning rate",
    "vector_rate": "Its share for word vectors",
    "dropout": "Dropout",
    "word_dropout": "Word dropout",
    "seed": "Seed",
}
_BILSTM_ONLY = ("tokeniser", "words", "d", "u", "vector_rate", "word_dropout")


def faithfulness_table(tests: Sequence[Faithfulness]) -> list[list[str]]:
    """Tabulate faithfulness tests: a header, and a row for each ranking of words."""
    rows = [["Words ranked by", "Top fifth deleted", "Comprehensiveness", "Sufficiency"]]
    rows += [
        [t.ranking, *(f"{x:.3f}" for x in (t.top_fifth, t.comprehensiveness, t.sufficiency))]
        for t in tests
    ]
    if all(test.in_rationale is not None for test in tests):
        in_rationale = ["Top 2% in a rationale", *(f"{test.in_rationale:.1%}" for test in tests)]
        return [[*row, cell] for row, cell in zip(rows, in_rationale, strict=True)]
    return rows


def profile_table(profile: Profile) -> list[list[str]]:
    """Tabulate a hop profile: a header, and a row for each hop."""
    rows = [
        [str(number), " · ".join(hop.words), f"{hop.sharpness:.1f}", f"{hop.empty:.0%}"]
        for number, hop in enumerate(profile.hops, start=1)
    ]
    return [["Hop", "Favourite words", "Sharpness", "On stop words"], *rows]


def describe_labels(card: Card) -> str:
    if len(card.all_targets) == 1:
        return ", ".join(card.labels)
    return "; ".join(f"{target.name}: {', '.join(target.labels)}" for target in card.all_targets)


def describe_extra_losses(card: Card) -> tuple[str, ...]:
    """Describe the terms that a checkpoint's training added to the paper's loss."""
    added = {
        "a cost on looking at words like “the”": card.settings.empty_cost,
        "extra questions about each text": card.side_targets,
        "more weight on rare labels": card.settings.balance,
    }
    return tuple(description for description, is_used in added.items() if is_used)


def format_kept_epoch(card: Card) -> str:
    """Write "5 of 6", or nothing for a card with no history."""
    return f"{card.kept_epoch} of {card.settings.epochs}" if card.kept_epoch else ""


def describe_kept_epoch(card: Card) -> str:
    """Say which epoch a run has kept, and why."""
    reason = "the last, so that only λ differs" if card.keeps_last_epoch else "the best on dev"
    if card.shared_epoch:
        reason = "the best on dev with the penalty, for both of the pair"
    recalls = [point.macro_recall for point in card.history if point.macro_recall is not None]
    if recalls and card.kept_epoch:
        reason += f". The labels' mean recall was then {recalls[card.kept_epoch - 1]:.1%}"
    return f"Kept epoch {format_kept_epoch(card)}: {reason}."


def checkpoint_settings(card: Card, vocabulary_size: int) -> dict[str, object]:
    """Collect a checkpoint's settings under the keys of SETTING_NAMES."""
    values = asdict(card.settings) | asdict(card.config)
    values |= {"task": card.task, "data": card.data, "labels": describe_labels(card)}
    values["side_targets"] = ", ".join(target.name for target in card.side_targets) or "none"
    values |= {"language": card.language, "tokeniser": card.tokeniser}
    values["balance"] = "yes" if card.settings.balance else "no"
    values["words"] = f"{vocabulary_size:,}"
    values["encoder"] = card.encoder.name if card.encoder else "BiLSTM"
    if card.kept_epoch:
        values["kept_epoch"] = card.kept_epoch
    unused = _BILSTM_ONLY if card.encoder else ()
    return {key: values[key] for key in SETTING_NAMES if key in values and key not in unused}


def describe_settings(settings: Mapping[str, object]) -> dict[str, str]:
    """Format settings for display, keyed by their names on screen."""
    return {SETTING_NAMES[key]: format_setting(value) for key, value in settings.items()}
