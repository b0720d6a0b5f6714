"""A user's own function, as a model."""

import sys
import time
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

import ssa_core
from ssa_core import SSAError
from ssa_core.results.file_reading import read_views
from tests.own_networks import LABELS, OwnNetwork, by_length, wrap_network

TEXT = "the soup was cold and the waiter rude"
TEXTS = [TEXT, "a lovely evening with lovely friends", "never again will we eat here"]


def evidence_by_finite_differences(network, tokens):
    network = network.double()
    with torch.no_grad():
        weights, logits = network(tokens)
        first, second = logits[0].argsort(descending=True)[:2]
        evidence = torch.zeros_like(weights[0])
        for token, hop in np.ndindex(*evidence.shape):
            nudged = weights.clone()
            nudged[0, token, hop] *= 1 + 1e-7
            change = (network.classify(nudged, network.states(tokens)) - logits)[0]
            evidence[token, hop] = (change[first] - change[second]) / 1e-7
    return evidence.T.numpy()


@pytest.mark.parametrize(
    "take",
    [lambda w: w.mT, lambda w: w[0].T, lambda w: w.squeeze(0).permute(1, 0), lambda w: w.mT[0, :]],
)
def test_evidence_is_right_for_any_view_of_the_attention(take):
    result = wrap_network(take=take).analyze(TEXT)
    expected = evidence_by_finite_differences(OwnNetwork(), TEXT.split())
    assert np.abs(expected).max() > 0.01
    np.testing.assert_allclose(result.evidence, expected, atol=1e-5)


def test_one_hop_of_several_gets_its_own_row_of_evidence():
    result = wrap_network(take=lambda weights: weights[0, :, 1]).analyze(TEXT)
    expected = evidence_by_finite_differences(OwnNetwork(), TEXT.split())
    np.testing.assert_allclose(result.evidence, expected[1:], atol=1e-5)


@pytest.mark.parametrize(
    "take", [lambda w: w.mT.detach(), lambda w: w.mT.clone(), lambda w: w.mT.detach().numpy()]
)
def test_without_a_graph_there_is_no_evidence_and_never_zeros(take, tmp_path):
    result = wrap_network(take=take).analyze(TEXT)
    with pytest.raises(SSAError, match=r"mine.*no evidence"):
        _ = result.evidence
    assert result.attention.evidence is None
    assert list(result.deletion().curves) == ["attention", "random"]
    with pytest.raises(SSAError, match="no evidence"):
        result.save(tmp_path / "figure.svg", show="evidence")


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
def test_the_callers_gradient_mode_does_not_take_the_evidence_away(mode):
    model = wrap_network()
    with mode():
        evidence = model.analyze(TEXT).evidence
    np.testing.assert_array_equal(evidence, model.analyze(TEXT).evidence)


def test_the_network_is_left_as_it_was():
    network = OwnNetwork()
    network.out.weight.grad = before = torch.ones_like(network.out.weight)
    model = wrap_network(network)
    assert model.analyze(TEXT).evidence.any()
    ssa_core.faithfulness(model, TEXTS, progress=False)
    assert network.training
    assert [name for name, p in network.named_parameters() if p.grad is not None] == ["out.weight"]
    assert network.out.weight.grad is before
    assert (before == 1).all()


def test_what_if_reads_the_other_tokens_again_and_cannot_switch_hops_off():
    model = wrap_network()
    result = model.analyze(TEXT)
    shorter = model.analyze("the soup and the waiter rude")
    assert result.what_if(without_words=[2, 3]).probabilities == shorter.probabilities
    with pytest.raises(SSAError, match="cannot switch hops off"):
        result.what_if(without_hops=[0])


def test_a_table_is_read_as_each_text_is_alone():
    model = wrap_network()
    results = [model.analyze(text) for text in TEXTS]
    labels = [results[0].label, results[1].runner_up, results[2].label]
    survey = ssa_core.survey(model, TEXTS * 10, labels * 10)
    assert list(survey.texts["prediction"][:3]) == [result.label for result in results]
    assert list(survey.texts["overlap"][:3]) == pytest.approx([r.overlap for r in results], 1e-4)
    assert survey.accuracy == ssa_core.evaluate(model, TEXTS, labels).accuracy == 2 / 3
    assert list(ssa_core.faithfulness(model, TEXTS).index) == ["evidence", "attention", "random"]


def test_a_survey_finds_a_hops_favourite_word():
    def on_soup(tokens):
        scores = np.array([100.0 if token == "soup" else 1 for token in tokens])
        return scores / scores.sum()

    texts = [f"{start} soup {end}" for start in ("hot", "the cold") for end in ("today", "again")]
    survey = ssa_core.survey(ssa_core.wrap(on_soup), texts * 10)
    assert survey.hops["words"][1][0] == "soup"
    assert "prediction" not in survey.texts


@pytest.mark.parametrize("suffix", [".json", ".npz", ".svg", ".html", ".tex", ".csv", ".png"])
def test_it_compares_with_a_checkpoint_and_exports(sentiment, suffix, tmp_path):
    for model in (wrap_network(), ssa_core.wrap(by_length)):
        result = model.analyze(TEXT)
        result.against(sentiment.analyze(TEXT)).save(path := tmp_path / f"pair{suffix}")
        assert path.stat().st_size > 100
        if suffix in (".json", ".npz"):
            np.testing.assert_allclose(
                read_views(path.name, path.read_bytes())[0].A, result.A, 1e-5
            )


def test_what_it_cannot_do_raises_the_reason():
    model = ssa_core.wrap(by_length, name="lengths")
    result = model.analyze(TEXT)
    for ask in (
        lambda: result.label,
        lambda: result.M,
        lambda: result.what_if([0]),
        lambda: model.embed([TEXT]),
        lambda: model.profile,
        lambda: model.save("never.safetensors"),
        lambda: ssa_core.evaluate(model, TEXTS, LABELS),
        lambda: ssa_core.faithfulness(model, TEXTS),
        lambda: ssa_core.survey(model, TEXTS).map,
    ):
        with pytest.raises(SSAError, match="lengths"):
            ask()


def test_dropout_that_is_left_on_gets_a_warning_and_a_note():
    network = OwnNetwork(dropout=0.5)
    with pytest.warns(UserWarning, match=r"mine.*two different answers.*eval") as caught:
        result = wrap_network(network).analyze(TEXT)
    assert caught[0].filename == __file__
    assert "two different answers" in result.notes[0]
    with warnings.catch_warnings(action="error"):
        assert wrap_network(network.eval()).analyze(TEXT).notes == []


def test_the_function_is_never_called_from_two_threads_at_once():
    running, buffer = [], np.zeros(50)

    def unsafe(tokens):
        running.append(None)
        buffer[: len(tokens)] = by_length(tokens)
        time.sleep(0.001)
        assert len(running) == 1
        running.pop()
        return buffer[: len(tokens)]

    model = ssa_core.wrap(unsafe)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(model.analyze, TEXTS * 10))
    for result in results:
        assert result.A[0] == pytest.approx(by_length(result.tokens))


@pytest.mark.parametrize("fail", [lambda: {}["soup"], lambda: sys.exit("soup")])
def test_its_exception_comes_with_its_name_and_spoils_only_that_text(fail):
    model = ssa_core.wrap(lambda ts: fail() if "soup" in ts else by_length(ts), name="picky")
    with pytest.raises(SSAError, match=r"picky.*raised.*soup") as raised:
        model.analyze(TEXT)
    assert isinstance(raised.value.__cause__, KeyError | SystemExit)
    problems = ssa_core.survey(model, TEXTS).texts["problem"]
    assert list(problems.notna()) == [True, False, False]


@pytest.mark.parametrize(
    ("returned", "cause"),
    [
        (None, "A"),
        (np.ones((2, 5)) / 5, "5"),
        (np.ones((2, 2, 3)) / 3, "shape"),
        ([np.nan, 0.5, 0.5], "NaN"),
        (([0.2, 0.3, 0.5], [1.0]), "one logit"),
        (([0.2, 0.3, 0.5], [1.0, 2.0]), "2 logits and 3 labels"),
        (([0.2, 0.3, 0.5], [1.0, 2.0, np.inf]), "infinite"),
    ],
)
def test_a_wrong_return_value_is_explained(returned, cause):
    with pytest.raises(SSAError, match=f"mine.*{cause}"):
        ssa_core.wrap(lambda tokens: returned, labels=LABELS).analyze("one two three")


def test_any_models_go_on_a_slider_in_order(sentiment, tmp_path):
    models = [wrap_network(OwnNetwork(seed), name=f"epoch <{seed}>") for seed in (1, 2)]
    models += [ssa_core.wrap(by_length), sentiment]
    replay = ssa_core.watch(models, "It wasn't good.")
    for position, model in enumerate(models):
        assert replay.at([position]).name == model.name
        np.testing.assert_array_equal(replay.at([position]).A, model.analyze(replay.text).A)
    replay.save(tmp_path / "epochs.html")
    assert "epoch <1>" not in (tmp_path / "epochs.html").read_text("utf-8")
    for wrong in ([sentiment], [sentiment, "stars"], sentiment):
        with pytest.raises(SSAError):
            ssa_core.watch(wrong, TEXT)


def test_the_errors_lead_from_torchs_multi_head_attention_to_evidence():
    layer = torch.nn.MultiheadAttention(4, num_heads=2, batch_first=True).eval()
    H = torch.linspace(-1, 1, 12).reshape(1, 3, 4)

    def analyze(take, **options):
        def forward(tokens):
            states, A = layer(H, H, H, **options)
            return take(A), states[0, 0, :2]

        return ssa_core.wrap(forward).analyze("a b c")

    with pytest.raises(SSAError, match="average_attn_weights=False"):
        _ = analyze(lambda A: A[0, 0]).evidence
    with pytest.raises(SSAError, match=r"one query .* as in A\[0, :, 0\]"):
        analyze(lambda A: A, average_attn_weights=False)
    with pytest.raises(SSAError, match=r"one query .* as in A\[:, 0\]"):
        analyze(lambda A: A[0], average_attn_weights=False)
    assert analyze(lambda A: A[0, :, 0], average_attn_weights=False).evidence.shape == (2, 3)
