import numpy as np
import pytest
import torch

from ssa_core import SSAError
from ssa_core.corpus.faithfulness import faithfulness_of, rationales_in
from ssa_core.results.analysis import forward_pass_of
from ssa_core.results.deletion import _verdict
from ssa_core.tables.table import read_table
from tests.helpers import SENTENCE, model_of, network_of, tiny_checkpoint


@pytest.mark.parametrize("head", ["full", "pruned"])
def test_evidence_equals_finite_differences_of_the_margin(head):
    model = model_of("tiny", tiny_checkpoint(labels="abc", head=head))
    result = model.analyze(SENTENCE)
    with torch.inference_mode():  # as a caller's own code may have it
        evidence = result.evidence
    head = network_of(model).head.double()
    best, second = np.argsort(-forward_pass_of(result).output.logits)[:2]

    def margin(A):
        logits = head(torch.from_numpy(A @ result.H)[None])[0].detach()
        return float(logits[best] - logits[second])

    A, expected = result.A.astype(np.float64), np.zeros(result.A.shape)
    for cell in np.ndindex(A.shape):
        nudge = np.zeros_like(A)
        nudge[cell] = 1e-6
        expected[cell] = A[cell] * (margin(A + nudge) - margin(A - nudge)) / 2e-6
    assert evidence.dtype == np.float32
    assert np.abs(expected).max() > 1e-3
    np.testing.assert_allclose(evidence, expected, atol=1e-6)


def test_evidence_is_not_computed_until_it_is_used(sentiment):
    assert "evidence" not in vars(sentiment.analyze(SENTENCE))


def test_a_struck_word_is_removed_and_the_text_read_again(sentiment):
    changed = sentiment.analyze("It was not good").what_if(without_words=[2])
    assert changed.probabilities == pytest.approx(sentiment.analyze("It was good").probabilities)
    assert changed.label == "positive"


def test_a_hop_that_is_off_has_its_row_of_M_at_zero(sentiment):
    result = sentiment.analyze(SENTENCE)
    M = torch.from_numpy(result.M * (np.arange(8) != 2)[:, None])
    expected = network_of(sentiment).head(M[None])[0].softmax(dim=0).tolist()
    assert list(result.what_if(without_hops=[2]).probabilities.values()) == pytest.approx(expected)
    assert result.what_if().probabilities == result.probabilities


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"without_words": [0, 1]}, "Every word"),
        ({"without_words": ["good"]}, 'no token "good".*0 to 1'),
        ({"without_hops": [8]}, "0 to 7"),
    ],
)
def test_a_what_if_that_makes_no_sense_is_refused(sentiment, asked, message):
    with pytest.raises(SSAError, match=message):
        sentiment.analyze("very good").what_if(**asked)


def test_each_point_of_a_deletion_curve_is_that_what_if(sentiment):
    result = sentiment.analyze(SENTENCE)
    deletion = result.deletion()
    for name, matrix in {"evidence": result.evidence, "attention": result.A}.items():
        order = np.argsort(-matrix.sum(axis=0))
        expected = [result.what_if(order[:k]).probabilities[result.label] for k in deletion.removed]
        assert deletion.curves[name] == pytest.approx(expected, abs=1e-5)
    assert deletion == result.deletion()


@pytest.mark.parametrize(
    ("evidence", "attention", "opening"),
    [
        (0.1, 0.5, "Here both"),
        (0.1, 0.78, "Here attention does no better than chance, but"),
        (0.9, 0.99, "Here attention does no better than chance, and nor"),
        (0.8, 0.2, "Here attention finds"),
    ],
)
def test_the_verdict_says_when_attention_is_no_better_than_chance(
    sentiment, evidence, attention, opening
):
    assert _verdict(
        sentiment.analyze(SENTENCE).what_if(),
        2,
        {"evidence": evidence, "attention": attention, "random": 0.8},
        "label",
    ).startswith(opening)


def test_faithfulness_follows_its_definitions(sentiment):
    result = sentiment.analyze(SENTENCE)
    order, before = np.argsort(-result.evidence.sum(axis=0)), result.probabilities[result.label]
    start, end = forward_pass_of(result).tokens.spans[order[0]]
    tests = faithfulness_of(sentiment, [(SENTENCE, [(start, end)]), ("Too short", None)], "x")

    def fall(struck):
        return before - result.what_if(struck).probabilities[result.label]

    tops = [1, 1, 1, 2, 6]  # of 12 tokens
    assert [test.ranking for test in tests] == ["evidence", "attention", "random"]
    assert tests[0].top_fifth == pytest.approx(fall(order[:2]), abs=1e-5)
    assert tests[0].comprehensiveness == pytest.approx(
        np.mean([fall(order[:k]) for k in tops]), abs=1e-5
    )
    assert tests[0].sufficiency == pytest.approx(np.mean([fall(order[k:]) for k in tops]), abs=1e-5)
    assert (tests[0].in_rationale, tests[2].in_rationale) == (1, pytest.approx(1 / 12))


def test_rationales_keep_pointing_at_their_characters(tmp_path):
    path = tmp_path / "t.jsonl"
    path.write_text('{"text": "  so\\r\\ngood", "label": "a", "rationales": [[6, 10]]}')
    table = read_table(path)
    [[(start, end)]] = rationales_in(table)
    assert table.texts[0][start:end] == "good"
    path.write_text('{"text": "so good", "label": "a", "rationales": "six"}')
    with pytest.raises(SSAError, match="not spans"):
        rationales_in(read_table(path))
