"""The committed checkpoints: that they are what their recipes and their cards say."""

import pytest

import ssa_core
from checkpoints.recipes import RECIPES
from checkpoints.report import peak_shares
from checkpoints.score import evaluate_corpus, profile_hops
from ssa_core.models.model import backend_of
from ssa_core.store import registry
from ssa_core.store.checkpoint import read_card
from tests.helpers import require_corpora


def card(name):
    return read_card(registry.path_of(name))


def test_each_file_follows_its_recipe_within_the_size_budget():
    sizes = {name: path.stat().st_size for name, path in registry.built_in().items()}
    assert sizes.keys() == RECIPES.keys()
    assert max(sizes.values()) <= 5_000_000
    for name, budget in (("everyday", 8_000_000), ("aspects", 4_000_000)):
        assert sizes.pop(name) + sizes.pop(f"{name}-off") <= budget
    assert sum(sizes.values()) <= 45_000_000
    for name, recipe in RECIPES.items():
        assert (card(name).config, card(name).settings) == (recipe.config, recipe.settings)
        assert card(name).credits


@pytest.mark.parametrize(
    "name", ["everyday", "aspects", "sentiment", "sentiment-30", "stars", "questions", "chinese"]
)
def test_the_penalty_at_least_halves_the_overlap(name):
    assert card(name).scores[0].overlap <= card(f"{name}-off").scores[0].overlap / 2


@pytest.mark.parametrize("name", RECIPES)
def test_a_cards_score_is_what_the_stored_file_gets_on_the_public_corpus(name):
    require_corpora()
    model, task = ssa_core.load(name), RECIPES[name].task
    found = evaluate_corpus(model, task, task.corpora[0], "test")
    stated = model.card.scores[0]
    assert found.rows == stated.rows
    figures = [(score.accuracy, score.overlap, score.edge) for score in (found, stated)]
    assert figures[0] == pytest.approx(figures[1], abs=0.003)


@pytest.mark.parametrize(
    ("name", "text", "label"),
    [
        (
            "sentiment",
            "The staff couldn’t have been kinder, and the pasta was delicious.",
            "positive",
        ),
        ("sentiment", "Our room was dirty and the wifi didn’t work.", "negative"),
        ("sentiment", "These headphones are not good.", "negative"),
        ("sentiment", "Fast delivery and excellent quality!", "positive"),
        ("everyday", "The cat sat on the mat.", "neutral"),
        ("everyday", "Not bad at all!", "positive"),
        ("everyday", "These headphones are not good.", "negative"),
        ("stars", "Disgusting food and rude service. Never again.", "1"),
        ("questions", "Who painted the ceiling of the opera house?", "person"),
        ("chinese", "质量很好，物流也快，非常满意。", "positive"),
    ],
)
def test_it_reads_what_people_type(name, text, label):
    assert ssa_core.load(name).analyze(text).label == label


@pytest.mark.parametrize("name", ["everyday", "aspects", "sentiment", "questions-off"])
def test_favourite_words_are_what_measuring_gives(name):
    require_corpora()
    model = ssa_core.load(name)
    measured = profile_hops(backend_of(model), RECIPES[name].task)
    assert [hop.words for hop in measured.hops] == [hop.words for hop in model.profile.hops]


def test_food_service_and_noise_each_have_a_hop_of_aspects():
    require_corpora()
    model = ssa_core.load("aspects")
    shares = [peak_shares(model, aspect, "dev") for aspect in ("food", "service", "noise")]
    assert len({each.argmax() for each in shares}) == 3
    assert min(each.max() for each in shares) >= 0.65
