"""`SSAClassifier`: training and prediction behind scikit-learn's interface."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import NDArray
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.exceptions import NotFittedError

from ssa_core.common.arguments import require_list
from ssa_core.common.arrays import Floats
from ssa_core.common.errors import SSAError, quoted
from ssa_core.models.checkpoint_backend import CheckpointBackend
from ssa_core.models.model import Model, backend_of
from ssa_core.store import checkpoint
from ssa_core.tables.in_memory import validate_labels
from ssa_core.tables.labels import label_key
from ssa_core.training.options import OPTIONS, TrainingOptions, document_options, require_option
from ssa_core.training.trainer import train


class NotFitted(SSAError, NotFittedError):  # type: ignore[misc]
    """scikit-learn's own error, which a program can also catch as an `SSAError`."""


class SSAClassifier(
    ClassNamePrefixFeaturesOutMixin,  # type: ignore[misc]
    ClassifierMixin,  # type: ignore[misc]
    TransformerMixin,  # type: ignore[misc]
    BaseEstimator,  # type: ignore[misc]
):
    """A scikit-learn classifier of raw texts, and a transformer of them into the embedding M.

    Attributes:
        model_: The `Model` that `fit` has trained, to analyze texts with or to save.
        classes_: The labels of `y`, sorted and in their own type.

    Example:
        >>> texts = [f"Room {n} was {word}." for n in range(20) for word in ("lovely", "dirty")]
        >>> classifier = ssa_core.SSAClassifier(hops=2, epochs=5).fit(texts, [1, 0] * 20)
        >>> classifier.predict(["The room was dirty."]).tolist()
        [0]
    """

    @document_options
    def __init__(
        self,
        *,
        name: str = "mine",
        device: str = "auto",
        progress: bool = False,
        **options: Unpack[TrainingOptions[None]],
    ) -> None:
        """Keep the options of `ssa_core.train`. Their values are checked by `fit`.

        Args:
            name: What captions and errors call `model_`.
            device: "auto", "cpu", "cuda" or "mps".
            progress: Whether `fit` shows a progress bar and the dev accuracy.
        """
        self.name, self.device, self.progress = name, device, progress
        for key in options:
            require_option(key)
        for key, option in OPTIONS.items():
            setattr(self, key, options.get(key, option.default))

    def fit(
        self,
        X: Iterable[str],
        y: Iterable[Any],
        dev: tuple[Iterable[str], Iterable[Any]] | None = None,
    ) -> Self:
        """Train a new model, as `ssa_core.train` does.

        Args:
            X: A list, Series, array or one-column DataFrame of at least 20 different strings.
            y: A string, number or bool for each text.
            dev: The (texts, labels) on which to choose the best epoch. Default: a split of `X`.

        Returns:
            This classifier.
        """
        y = _one_column(y, "y")
        labels = require_list(y, "labels")
        classes = _classes_by_key(labels)
        model = train(_one_column(X, "X"), labels, dev=dev, **self.get_params())
        # The model's labels are strings, and so have another order: "10" comes before "9".
        found = [classes[label_key(label)] for label in model.labels]
        self.model_, self._columns = model, np.argsort(found)
        self.classes_ = np.array(found, _plain_dtype(y))[self._columns]
        self._n_features_out = int(np.prod(backend_of(model).embedding_shape))
        return self

    def predict(self, X: Iterable[str]) -> NDArray[Any]:
        """Predict the label of each text.

        Args:
            X: A list, Series, array or one-column DataFrame of strings.

        Returns:
            An array with one of `classes_` for each text.
        """
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def predict_proba(self, X: Iterable[str]) -> Floats:
        """Compute each label's probability for each text.

        Args:
            X: A list, Series, array or one-column DataFrame of strings.

        Returns:
            An array of shape (texts, labels), with its columns in the order of `classes_`.
        """
        return self._fitted_model().predict_proba(_one_column(X, "X"))[:, self._columns]

    def transform(self, X: Iterable[str]) -> Floats:
        """Compute the embedding M of each text, as a row of features for a later step.

        Args:
            X: A list, Series, array or one-column DataFrame of strings.

        Returns:
            An array of shape (texts, hops × 2u), with one hop after another.
        """
        return self._fitted_model().embed(_one_column(X, "X")).reshape(-1, self._n_features_out)

    def _fitted_model(self) -> Model:
        if not hasattr(self, "model_"):
            raise NotFitted("This SSAClassifier is not fitted yet. Call fit(texts, labels) first.")
        return self.model_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        tags.transformer_tags.preserves_dtype = []
        return tags

    def __getstate__(self) -> dict[str, Any]:
        """Pickle the model as its checkpoint, which holds no device, open file or encoder."""
        state = dict(super().__getstate__())
        if "model_" in state:
            backend = backend_of(self.model_)
            assert isinstance(backend, CheckpointBackend)
            state["model_"] = self.model_.name, checkpoint.serialise(backend.to_checkpoint())
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "model_" in state:
            name, content = state["model_"]
            with TemporaryDirectory() as folder:
                (path := Path(folder, "pickled.safetensors")).write_bytes(content)
                self.model_ = Model(CheckpointBackend(name, checkpoint.read(path), self.device))


def _one_column(values: Any, name: str) -> Any:
    """Flatten a table of one column, and leave whatever has one dimension as it is."""
    shape: tuple[int, ...] = getattr(values, "shape", ())
    if len(shape) != 2:
        return values
    if shape[1] != 1:
        raise SSAError(f'{name} has {shape[1]:,} columns. Give one, as in table["column"].')
    return np.asarray(values).ravel()


def _classes_by_key(labels: list[Any]) -> dict[str, Any]:
    """Map each `label_key` to its value in y. Refuses values that training would merge."""
    classes: dict[str, Any] = {}
    spellings = validate_labels(labels, len(labels))
    for spelling, label in dict.fromkeys(zip(spellings, labels, strict=True)):
        if (key := label_key(spelling)) and classes.setdefault(key, label) != label:
            raise SSAError(
                f"The labels {quoted(classes[key])} and {quoted(label)} would be trained as one. "
                "Spell them alike, or make them differ by more than case and spaces."
            )
    if len({isinstance(label, str) for label in classes.values()}) > 1:
        raise SSAError("y has both strings and numbers. Give labels of one type.")
    return classes


def _plain_dtype(y: object) -> np.dtype[Any] | None:
    """The NumPy type of an array or Series of numbers or bools. Otherwise NumPy is to infer one."""
    dtype = getattr(y, "dtype", None)
    return dtype if isinstance(dtype, np.dtype) and dtype.kind in "biuf" else None
