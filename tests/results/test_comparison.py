from dataclasses import replace

import numpy as np
import pytest

import ssa_core
from ssa_core import Analysis, Comparison
from ssa_core.models.model import backend_of
from ssa_core.results.analysis import forward_pass_of
from tests.helpers import SENTENCE, model_of, tiny_checkpoint

APART, ALIKE, ONE = [[1, 0], [0, 1]], [[1, 0], [1, 0]], [[1, 0]]


def side(name, A, logits=(0, 2), **settings):
    result = model_of(name, tiny_checkpoint(r=len(A), **settings)).analyze("good food")
    forward = forward_pass_of(result)
    output = replace(forward.output, A=np.array(A, np.float32), logits=np.array(logits, np.float32))
    return Analysis(replace(forward, output=output))


@pytest.mark.parametrize(
    ("on", "off", "how", "numbers", "peaks"),
    [
        (APART, ALIKE, "less than", "0.00 against 1.00", "2 different words against 1"),
        (ALIKE, APART, "more than", "1.00 against 0.00", "1 word against 2"),
        (ALIKE, ALIKE, "about as much as", "1.00 against 1.00", "1 word in both"),
    ],
)
def test_the_verdict_follows_the_numbers_whichever_side_has_the_penalty(
    on, off, how, numbers, peaks
):
    expected = f"{how} without it ({numbers}) and peak on {peaks}"
    on, off = side("on", on, penalty=0.1), side("off", off)
    whole = f"With the penalty, the hops overlap {expected}; both predict yes (88% and 88%)."
    assert Comparison(on, off).verdict == Comparison(off, on).verdict == whole


def test_the_penalty_gets_no_credit_when_something_else_differs_too():
    comparison = Comparison(side("a", APART, penalty=0.1), side("b", ALIKE, (9, 0), u=4))
    assert comparison.differences == {"Penalty λ": ("0.1", "0"), "LSTM units u": ("5", "4")}
    assert comparison.verdict.startswith("In a, the hops overlap less than in b")
    assert comparison.verdict.endswith("it predicts yes (88%) against no (>99%).")


def test_one_hop_is_not_praised_for_having_no_overlap():
    assert "nothing to overlap with" in Comparison(side("a", ONE), side("b", ALIKE)).verdict
    assert "in b there is one hop" in Comparison(side("a", ALIKE), side("b", ONE)).verdict


def test_the_default_pair_differs_in_the_penalty_alone(sentiment, sentiment_off):
    comparison = ssa_core.compare(SENTENCE, sentiment, sentiment_off)
    assert list(comparison.differences) == ["Penalty λ"]
    assert backend_of(sentiment).vocabulary().words == backend_of(sentiment_off).vocabulary().words


def test_a_verdict_leaves_the_evidence_uncomputed(sentiment, sentiment_off):
    comparison = ssa_core.compare(SENTENCE, sentiment, sentiment_off)
    assert comparison.verdict.startswith("With the penalty")
    assert "evidence" not in vars(comparison.left) | vars(comparison.right)


def test_a_repeated_word_is_one_word_wherever_the_hops_peak():
    seen = ssa_core.view(["good", "Good", "good", "bad"], np.eye(4)[:3])
    other = ssa_core.view(seen.tokens, np.eye(4)[1:])
    assert "peak on 1 word against 2" in seen.against(other).verdict
