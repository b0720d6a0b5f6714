"""The names of a transformer's logits: a classifier's labels, or a decoder's vocabulary."""

from collections.abc import Iterable

from ssa_core.common.formatting import printable, visible_token
from ssa_core.pretrained.transformer import Transformer


def class_labels(transformer: Transformer) -> list[str]:
    names = transformer.config.id2label
    return _distinct(str(names.get(index, index)) for index in range(len(names)))


def vocabulary_labels(transformer: Transformer) -> list[str]:
    """Each token as it would continue a text, so with the space before a word."""
    tokens = transformer.continuations()
    # A control character is escaped, since `printable` would turn it into a space.
    return _distinct(token if printable(token) == token else repr(token)[1:-1] for token in tokens)


def _distinct(labels: Iterable[str]) -> list[str]:
    """Make each label visible, and add its index to one that repeats an earlier one."""
    found: dict[str, None] = {}
    for index, label in enumerate(map(visible_token, labels)):
        found[f"{label} (#{index})" if label in found else label] = None
    return list(found)
