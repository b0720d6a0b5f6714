from functools import cache

import pytest

import ssa_core
from ssa_core.tour.steps import STEPS, step_of
from ssa_core.wording import percent
from tests.awkward import AWKWARD

load = cache(ssa_core.load)


@pytest.mark.parametrize("name", ["one token", "tex", "chinese", "run"])
def test_every_step_works_on_an_awkward_text_and_keeps_it_out_of_the_formula(name):
    for title in STEPS:
        step = step_of(title, AWKWARD[name], load)
        assert "nan" not in step.caption
        assert r"\times" in step.formula
        assert step.formula.isascii()
        assert "Superb" not in step.formula


def test_captions_and_shapes_come_from_the_text_at_hand(sentiment):
    result = sentiment.analyze("A dreadful little hotel")
    assert r"\underset{8 \times 4}{A}" in step_of("Many hops: A", result.text, load).formula
    caption = step_of("The prediction", result.text, load).caption
    assert f"negative, {percent(result.probabilities['negative'])}" in caption
    assert "“dreadful” pushes" in caption
