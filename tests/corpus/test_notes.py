"""The warnings of single texts, counted over many."""

import pytest

import ssa_core
from tests.helpers import SENTENCE

SPANISH = "El hotel es muy bonito pero las camas son duras y hay mucho ruido."
CHINESE = "这个房间又小又吵，我不会再来了。"
GIBBERISH = "Xqzt vrrkx plmqw zzgrb kkwq"


def test_each_kind_is_counted_for_the_texts_that_analyze_warns_of(sentiment):
    texts = [SENTENCE, SPANISH, CHINESE, GIBBERISH, "", *[SPANISH] * 5]
    assert [bool(sentiment.analyze(text).notes) for text in texts[:4]] == [False, True, True, True]
    foreign, chinese, unknown = ssa_core.survey(sentiment, texts).notes
    assert foreign.startswith("In 6 of 10 texts (rows 1, 5, 6 and 3 others): ")
    assert "reads only English" in foreign
    assert chinese.startswith("In 1 of 10 texts (row 2): ")
    assert chinese.endswith("Try the checkpoint chinese.")
    assert unknown.startswith("In 1 of 10 texts (row 3): The checkpoint knows under half")


@pytest.mark.parametrize(
    ("odd", "count", "warns"),
    [
        (SPANISH, 1, False),
        (SPANISH, 3, True),
        ("Xqzt", 12, False),
        ("Xqzt", 20, True),
        (CHINESE, 3, True),
    ],
)
def test_a_few_odd_texts_raise_no_alarm(sentiment, odd, count, warns):
    texts = [odd] * count + [SENTENCE] * (100 - count)
    assert bool(ssa_core.survey(sentiment, texts).notes) == warns


def test_the_warnings_about_a_wrapped_function_are_passed_on():
    model = ssa_core.wrap(lambda tokens: ([0.5] * len(tokens), [0.3, 0.7]))
    texts = ["two words", "now three words"]
    found = ssa_core.evaluate(model, texts, [1, 1])
    assert found.notes == ssa_core.survey(model, texts).notes
    assert found.notes[0].startswith("In 2 of 2 texts (rows 0 and 1): The logits look like")
    assert found.notes[1].startswith("In 1 of 2 texts (row 1): Not every row of A sums to 1")
