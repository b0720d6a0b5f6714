"""`Model.predict` and `predict_proba`."""

import weakref

import numpy as np
import pandas as pd
import pytest

import ssa_core
from ssa_core import SSAError
from ssa_core.models.chunks import tokenised_chunks
from ssa_core.models.model import backend_of

TEXTS = ["A lovely stay.", "The waiter was rude, but the soup was superb.", "Awful", "so goood 😍"]


def by_length(tokens):
    if "boom" in tokens:
        raise ValueError("no such word")
    return np.full(len(tokens), 1 / len(tokens)), [2.5, len(tokens)]


@pytest.mark.parametrize(
    "kind", [list, iter, np.array, lambda texts: pd.Series(texts, [7, 3, 5, 1])]
)
def test_they_give_what_each_text_gets_alone(sentiment, kind):
    results = [sentiment.analyze(text) for text in TEXTS]
    assert sentiment.predict(kind(TEXTS)).tolist() == [result.label for result in results]
    expected = [[result.probabilities[label] for label in sentiment.labels] for result in results]
    np.testing.assert_allclose(sentiment.predict_proba(kind(TEXTS)), expected, atol=1e-5)


def test_a_target_is_chosen_by_name():
    model = ssa_core.load("aspects")
    for target, labels in model.targets.items():
        expected = ssa_core.survey(model, TEXTS).answers[target].texts
        assert model.predict(TEXTS, target=target).tolist() == expected["prediction"].tolist()
        probabilities = model.predict_proba(TEXTS, target=target)
        assert probabilities.shape == (len(TEXTS), len(labels))
        np.testing.assert_allclose(probabilities.max(axis=1), expected["confidence"], atol=1e-5)
    with pytest.raises(SSAError, match='no target "price"'):
        model.predict([], target="price")


def test_no_texts_give_an_empty_array(sentiment):
    assert sentiment.predict([]).shape == (0,)
    assert sentiment.predict_proba(iter([])).shape == (0, 2)


def test_a_stream_is_read_in_order_and_not_kept():
    class Text(str):
        __slots__ = ("__weakref__",)

    alive, counts = weakref.WeakSet(), []

    def stream():
        for row in range(300):
            alive.add(text := Text(f"{row:0100}" + " word" * (row % 4)))
            counts.append(len(alive))
            yield text

    model = ssa_core.wrap(by_length)  # which shows its labels only once it has run
    assert model.predict(stream()).tolist() == ["0", "0", "1", "1"] * 75
    assert max(counts) < 50


@pytest.mark.parametrize("bad", [" ", None, "boom"])
def test_an_unreadable_text_is_named_by_its_index(bad):
    model = ssa_core.wrap(by_length, labels=["short", "long"])
    with pytest.raises(SSAError, match=r"^texts\[40\]: "):
        model.predict_proba(["word " * 20] * 40 + [bad, "fine"])


def test_chunks_can_pass_over_unreadable_texts(sentiment):
    problems = {}
    chunks = tokenised_chunks(backend_of(sentiment), ["ab", "", "cd", "ef", 3], problems, 4)
    assert [chunk.rows for chunk in chunks] == [[0, 2], [3]]
    assert list(problems) == [1, 4]


@pytest.mark.parametrize("wrong", ["text", None, {"a": 1}, pd.DataFrame({"a": TEXTS}), np.eye(2)])
def test_what_is_no_list_of_texts_is_refused(sentiment, wrong):
    with pytest.raises(SSAError, match="must be a list of texts"):
        sentiment.predict(wrong)


def test_a_model_without_labels_says_so():
    with pytest.raises(SSAError, match="predicts nothing"):
        ssa_core.wrap(lambda tokens: by_length(tokens)[0]).predict(TEXTS)
