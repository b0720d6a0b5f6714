"""The committed checkpoints: that they are what their recipes and their cards say."""

import os

import numpy as np
import pytest

import ssa_core
from checkpoints.prepare import words_of
from checkpoints.recipes import RECIPES
from ssa_core.analysis.evaluation import evaluation_of
from ssa_core.store import shelf
from ssa_core.store.checkpoint import read_card
from tests.helpers import missing


def card(name):
    return read_card(shelf.named(name))


def test_each_file_follows_its_recipe_within_the_size_budget():
    sizes = {name: path.stat().st_size for name, path in shelf.built_in().items()}
    assert sizes.keys() == RECIPES.keys()
    assert max(sizes.values()) <= 5_000_000
    assert sum(sizes.values()) <= 45_000_000
    for name, recipe in RECIPES.items():
        assert (card(name).config, card(name).settings) == (recipe.config, recipe.settings)
        assert card(name).credits


@pytest.mark.parametrize("name", ["sentiment", "sentiment-30", "stars", "questions", "chinese"])
def test_the_penalty_at_least_halves_the_overlap(name):
    assert card(name).scores[0].overlap <= card(f"{name}-off").scores[0].overlap / 2


@pytest.mark.parametrize("name", RECIPES)
def test_a_cards_score_is_what_the_stored_file_gets_on_the_public_corpus(name):
    if not os.path.isdir(os.environ.get("SSA_DATA", "")):  # noqa: PTH112
        missing("SSA_DATA does not name the folder of corpora")
    model, (words, labels) = ssa_core.load(name), words_of(RECIPES[name].task, "test")[0]
    ids = [model.vocabulary.encode(text) for text in words]
    found = evaluation_of(model, ids, np.array([model.labels.index(label) for label in labels]))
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
        ("stars", "Disgusting food and rude service. Never again.", "1"),
        ("questions", "Who painted the ceiling of the opera house?", "person"),
        ("chinese", "质量很好，物流也快，非常满意。", "positive"),
    ],
)
def test_it_reads_what_people_type(name, text, label):
    assert ssa_core.load(name).analyze(text).label == label
