"""A wrong type anywhere in the public interface is an SSAError."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

import ssa_core
from ssa_core import SSAError
from ssa_core.training.options import OPTIONS
from tests.helpers import model_of, tiny_checkpoint

TEXTS, LABELS = ["the food was good", "the service was bad , slow"], ["yes", "no"]
FRAME = pd.DataFrame({"text": TEXTS, "label": LABELS}, index=[7, 3])
MODEL = model_of("tiny", tiny_checkpoint())
RESULT, SURVEY = MODEL.analyze(TEXTS[0]), ssa_core.survey(MODEL, TEXTS)
DATA = {"texts": TEXTS, "labels": LABELS}
CALLS = {  # with arguments that would do
    "load": (ssa_core.load, {"name": "questions", "device": "cpu"}),
    "analyze": (MODEL.analyze, {"text": "good"}),
    "analyze_many": (MODEL.analyze_many, {"texts": TEXTS}),
    "embed": (MODEL.embed, {"texts": TEXTS}),
    "predict": (MODEL.predict, {"texts": TEXTS, "target": None}),
    "predict_proba": (MODEL.predict_proba, {"texts": TEXTS, "target": None}),
    "Model.save": (MODEL.save, {"path": "a.safetensors"}),
    "compare": (ssa_core.compare, {"text": "good", "left": MODEL, "right": MODEL}),
    "survey": (ssa_core.survey, {"model": MODEL} | DATA),
    "evaluate": (ssa_core.evaluate, {"model": MODEL, "mapping": {}, "progress": False} | DATA),
    "faithfulness": (
        ssa_core.faithfulness,
        {"model": MODEL, "texts": TEXTS, "rationales": None, "target": None, "progress": False},
    ),
    "view": (ssa_core.view, {"tokens": ["a"], "A": [1], "name": "a"}),
    "stack": (ssa_core.stack, {"results": [RESULT]}),
    "against": (RESULT.against, {"other": RESULT}),
    "what_if": (RESULT.what_if, {"without_words": [0], "without_hops": [0]}),
    "figure": (RESULT.figure, {"matrix": "A"}),
    "save": (
        RESULT.save,
        {
            "path": "a.svg",
            "width": 3,
            "show": "evidence",
            "hops": [0],
            "square": "cosine",
            "dpi": 99,
        },
    ),
    "neighbours": (SURVEY.neighbours, {"row": 0, "hop": 0, "count": 1}),
    "search": (SURVEY.search, {"query": "good", "hop": 0, "count": 1}),
    "keywords": (SURVEY.keywords, {"count": 1}),
    "disagreements": (SURVEY.disagreements, {"other": SURVEY}),
}
WRONG = [object(), 1j, FRAME, np.zeros((2, 2)), b"ab", [[object()]] * 3]


@pytest.mark.parametrize("name", CALLS)
def test_each_argument_refuses_what_is_of_no_use(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    function, arguments = CALLS[name]
    function(**arguments)
    for key in arguments:
        for wrong in WRONG:
            with pytest.raises(SSAError):
                function(**arguments | {key: wrong})


@pytest.mark.parametrize("function", [ssa_core.train, ssa_core.sweep])
@pytest.mark.parametrize("key", [*OPTIONS, "texts", "labels", "dev", "device", "progress"])
def test_so_does_each_of_training(function, key):
    for wrong in WRONG:
        if function is ssa_core.sweep and key in OPTIONS and isinstance(wrong, pd.DataFrame):
            wrong = [wrong]
        with pytest.raises(SSAError) as error:
            function(**DATA | {key: wrong})
        assert "too few rows" not in str(error.value)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (partial(MODEL.analyze_many, FRAME), "not a DataFrame.*one of its columns"),
        (partial(ssa_core.survey, MODEL, FRAME), "not a DataFrame"),
        (partial(MODEL.embed, {"text": TEXTS}), "not a dict"),
        (partial(ssa_core.evaluate, MODEL, set(TEXTS), LABELS), "no order"),
        (partial(ssa_core.survey, MODEL, TEXTS, "no"), "list of labels"),
        (partial(ssa_core.evaluate, MODEL, TEXTS, LABELS[:1]), "2 texts and 1 labels"),
        (partial(ssa_core.train, [("a", "b")], ["x"]), "pairs are not supported"),
        (partial(ssa_core.train, TEXTS, LABELS, hop=4), "Did you mean hops"),
        (partial(ssa_core.train, TEXTS, LABELS, hops=4.0), 'the float "4.0"'),
        (partial(ssa_core.train, TEXTS, LABELS, pair=True), "a sweep of two"),
        (partial(SURVEY.neighbours, 1.0), 'no row "1.0"'),
        (partial(SURVEY.disagreements, MODEL), "cannot be a Model.*survey"),
        (partial(RESULT.what_if, [True]), 'no token "True"'),
        (partial(RESULT.what_if, np.array([True, False])), 'no token "True"'),
        (partial(ssa_core.load, "~nouser/x"), "home folder"),
        (partial(RESULT.save, "~nouser/x.svg"), "home folder"),
        (partial(MODEL.save, "~nouser/x"), "home folder"),
    ],
)
def test_the_message_names_the_value_and_the_remedy(call, message):
    with pytest.raises(SSAError, match=message):
        call()


@pytest.mark.parametrize("kind", [tuple, np.array, lambda items: pd.Series(items, [7, 3]), iter])
def test_a_series_or_an_array_does_for_a_list(kind):
    expected = MODEL.analyze_many(TEXTS)
    np.testing.assert_array_equal(MODEL.embed(kind(TEXTS)), [result.M for result in expected])
    answers = [result.label for result in expected]
    assert ssa_core.evaluate(MODEL, kind(TEXTS), kind(answers)).accuracy == 1
    assert ssa_core.survey(MODEL, kind(TEXTS), kind(answers)).accuracy == 1
    assert RESULT.what_if(kind([1, 2])) == RESULT.what_if([1, 2])
