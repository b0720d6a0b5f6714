"""Hops that find nothing of their kind."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

import ssa_core
from checkpoints.report import idle_shares
from ssa_core import SSAError
from ssa_core.models.idle_thresholds import TopScores, idle_threshold
from ssa_core.results.file_reading import read_views
from ssa_core.store import checkpoint, registry
from tests.helpers import ROOT, SENTENCE, network_of, require_corpora, tiny_checkpoint

RNG = np.random.default_rng(0)
LENGTHS = RNG.integers(5, 30, 1000)
TWO_GROUPS = RNG.normal(np.repeat([0, 10], [400, 600]), 1.5)


def test_two_groups_of_scores_are_split_between_them():
    assert idle_threshold([TopScores(TWO_GROUPS, LENGTHS, TWO_GROUPS > 9)]) == pytest.approx(
        5, abs=1
    )


def test_a_hop_that_peaks_on_a_favourite_word_is_seldom_idle_in_any_corpus():
    on_favourite = TWO_GROUPS > 0.5
    corpora = [TopScores(TWO_GROUPS, LENGTHS, each) for each in (TWO_GROUPS > 9, on_favourite)]
    is_idle = idle_threshold(corpora) > TWO_GROUPS
    assert is_idle[on_favourite].mean() == pytest.approx(0.02, abs=0.003)


@pytest.mark.parametrize(
    ("scores", "lengths"),
    [
        (RNG.normal(0, 10, 1000), LENGTHS),
        (RNG.gumbel(0, 10, 1000), LENGTHS),
        (np.ones(1000), LENGTHS),
        (TWO_GROUPS / 10, LENGTHS),
        (RNG.normal(np.repeat([0, 10], [50, 950]), 0.5), LENGTHS),
        (TWO_GROUPS, np.repeat([8, 200], [400, 600])),
        (TWO_GROUPS[::20], LENGTHS[::20]),
    ],
    ids=["bell", "skewed", "constant", "close", "outliers", "by length", "too few"],
)
def test_other_scores_get_no_threshold(scores, lengths):
    assert idle_threshold([TopScores(scores, lengths, scores > 9)]) is None


@pytest.mark.parametrize(
    ("text", "idle"),
    [
        (SENTENCE, []),
        ("I love this phone", [1, 2, 3]),
        ("The waiter was lovely, but the pasta was awful.", []),
        ("Terrible hotel", [0, 1]),
        ("She is a Muslim woman from Nigeria", [0, 1, 3]),
    ],
)
def test_a_hop_is_idle_when_its_top_score_is_under_its_threshold(text, idle):
    model = ssa_core.load("everyday")
    result, layer = model.analyze_many([text, SENTENCE * 3])[0], network_of(model).attention
    W_s1, W_s2 = (weight.detach().numpy() for weight in layer.parameters())
    top_scores = (W_s2 @ np.tanh(W_s1 @ result.H.T)).max(axis=1)
    assert result.idle == np.flatnonzero(top_scores < model._backend.idle_thresholds).tolist()
    assert result.idle == idle
    np.testing.assert_allclose(result.A.sum(axis=1), 1, atol=1e-5)


@pytest.mark.parametrize(("hop", "aspect"), [(2, "food"), (4, "service")])
def test_an_aspects_hop_is_idle_where_the_aspect_is_not_mentioned(hop, aspect):
    require_corpora()
    without, mentioned = idle_shares(ssa_core.load("aspects"), hop, aspect, "test")
    assert without >= 0.85
    assert mentioned <= 0.12


def test_without_scores_or_thresholds_no_hop_is_idle(sentiment):
    old = ssa_core.load(ROOT / "tests/fixtures/format-2.safetensors")
    assert old.analyze("qzx").idle == sentiment.analyze("qzx").idle == []
    assert ssa_core.view(["a"], [1]).idle == ssa_core.wrap(lambda _: [1]).analyze("a").idle == []


def test_copies_and_exports_keep_the_idle_hops_and_their_true_weights(tmp_path):
    shutil.copy(registry.path_of("everyday"), tmp_path / "copy")
    result = ssa_core.load(tmp_path / "copy").analyze("I love this phone")
    for name in ("a.json", "a.npz"):
        result.save(tmp_path / name)
        (opened,) = read_views(name, (tmp_path / name).read_bytes())
        assert (opened.idle, opened.attention.hop_names[0]) == ([1, 2, 3], "praise")
    assert json.loads((tmp_path / "a.json").read_text())["A"] == result.A.tolist()


def test_training_stores_a_threshold_for_a_hop_with_two_groups(tmp_path):
    rng, fillers = np.random.default_rng(0), "we it then there room day went saw one old".split()  # noqa: SIM905
    kinds = rng.choice(["lovely", "awful", "", ""], 800)
    texts = [
        " ".join(rng.permutation([*rng.choice(fillers, rng.integers(5, 15)), kind]))
        for kind in kinds
    ]
    labels = [kind or "neither" for kind in kinds]
    model = ssa_core.train(texts, labels, hops=1, epochs=8, learning_rate=0.01, progress=False)
    model.save(tmp_path / "mine.safetensors")
    results = ssa_core.load(tmp_path / "mine.safetensors").analyze_many(texts)
    assert [result.idle for result in results] == [[] if kind else [0] for kind in kinds]


def test_a_card_with_the_wrong_number_of_thresholds_is_refused(tmp_path):
    tiny = tiny_checkpoint()
    checkpoint.write(replace(tiny, card=replace(tiny.card, idle_thresholds=[1.0])), tmp_path / "m")
    with pytest.raises(SSAError, match="thresholds"):
        ssa_core.load(tmp_path / "m")
