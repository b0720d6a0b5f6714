"""`SSAClassifier` behaves as scikit-learn expects."""

import inspect
import pickle

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

import ssa_core
from ssa_core import SSAClassifier, SSAError
from ssa_core.training.options import OPTIONS

TEXTS = [f"Room {n} was {word}." for n in range(30) for word in ("lovely", "dirty")]
SMALL = {"units": 8, "d_a": 4, "hops": 2, "epochs": 4, "init": "none", "learning_rate": 0.05}
Y = [10, 9] * 30


@pytest.fixture(scope="module")
def fitted():
    return SSAClassifier(**SMALL).fit(TEXTS, Y)


def test_it_has_the_options_of_train_and_a_clone_is_not_fitted(fitted):
    ours, trains = (inspect.signature(each).parameters for each in (SSAClassifier, ssa_core.train))
    assert trains.keys() - ours.keys() == {"texts", "labels", "dev"}
    assert all(f"\n    {name}: " in SSAClassifier.__init__.__doc__ for name in OPTIONS)
    copy = clone(fitted).set_params(balance=True)
    assert copy.get_params() == fitted.get_params() | {"balance": True}
    assert is_classifier(copy)
    for method in (copy.predict, copy.predict_proba, copy.transform):
        with pytest.raises(NotFittedError):
            method(TEXTS)
    with pytest.raises(SSAError, match="Did you mean hops"):
        SSAClassifier(hop=2)


@pytest.mark.parametrize(
    ("X", "y"),
    [
        (TEXTS, Y),
        (np.array(TEXTS), np.array([True, False] * 30)),
        (pd.Series(TEXTS, range(60, 0, -1)), pd.Series(["good ", "Bad"] * 30, dtype="category")),
        (pd.DataFrame({"text": TEXTS}), np.array(Y, np.int8)),
    ],
)
def test_labels_come_back_in_their_own_type_and_order_and_nothing_is_printed(X, y, capsys):
    classifier = SSAClassifier(**SMALL).fit(X, y)
    np.testing.assert_array_equal(classifier.classes_, np.unique(list(y)), strict=True)
    assert classifier.predict(X).tolist() == list(y)
    assert classifier.predict_proba(X)[:2].argmax(axis=1).tolist() == [1, 0]
    assert capsys.readouterr() == ("", "")


def test_a_missing_label_is_no_class():
    with pytest.warns(UserWarning, match="no label"):
        classifier = SSAClassifier(**SMALL).fit([*TEXTS, "Hm."], pd.array([*Y, None]))
    assert classifier.classes_.tolist() == [9, 10]


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (pd.DataFrame({"a": TEXTS, "b": TEXTS}), Y, "X has 2 columns"),
        (TEXTS, ["Good", "good", "bad"] * 20, '"Good" and "good" would be trained as one'),
        (TEXTS, [1, "bad"] * 30, "one type"),
        (TEXTS, None, "not None"),
    ],
)
def test_what_it_cannot_train_on_is_refused(X, y, message):
    with pytest.raises(SSAError, match=message):
        SSAClassifier(**SMALL).fit(X, y)


def test_a_fitted_one_survives_pickling(fitted):
    copy = pickle.loads(pickle.dumps(fitted))
    np.testing.assert_array_equal(copy.predict_proba(TEXTS), fitted.predict_proba(TEXTS))
    assert copy.model_.card == fitted.model_.card


def test_as_a_middle_step_it_passes_on_the_embedding():
    table = pd.DataFrame({"text": TEXTS, "nights": 2})
    choose = ColumnTransformer([("text", "passthrough", ["text"])])
    pipeline = make_pipeline(choose, SSAClassifier(**SMALL), LogisticRegression()).fit(table, Y)
    assert pipeline.score(table, Y) == 1
    features = pipeline[:-1].set_output(transform="pandas").transform(table)
    np.testing.assert_array_equal(features, pipeline[1].model_.embed(TEXTS).reshape(60, 32))


def test_it_is_cross_validated_and_searched():
    classifier = SSAClassifier(**SMALL | {"epochs": 8})
    assert cross_val_score(classifier, TEXTS, Y, cv=2, scoring="roc_auc").tolist() == [1, 1]
    search = GridSearchCV(classifier, {"learning_rate": [1e-8, 0.05]}, cv=2, n_jobs=2)
    with joblib.parallel_config("threading"):  # processes would each take seconds to import torch
        assert search.fit(TEXTS, Y).best_params_ == {"learning_rate": 0.05}
