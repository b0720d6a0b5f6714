"""Each example shows what its title says, with every model that offers it."""

import re
from functools import cache

import pytest

import ssa_core
from ssa_core.common.examples import FAILURE_TEXT, FAILURE_TITLE, examples_for
from ssa_core.models.watch import built_in_frames
from ssa_core.results.replay import replay_scene
from ssa_core.store import registry
from ssa_core.store.twins import on_name
from tests.helpers import ROOT

load, transformer = cache(ssa_core.load), cache(ssa_core.transformer)
OPPOSITE = {"negative": "positive", "positive": "negative"}


def says(label):
    def check(model, text):
        assert model.analyze(text).label == label

    return check


def contrast(model, text):
    """Praise, which what follows the “but” outweighs."""
    praise, _ = re.split(", but|，但是", text)
    assert [label.lower() for label in model.predict([praise, text])] == ["positive", "negative"]


def negation(label):
    def check(model, text):
        without = re.sub("not |不", "", text)
        assert list(model.predict([text, without])) == [label, OPPOSITE[label]]

    return check


def typos(model, text):
    result = model.analyze(text)
    assert result.label == "positive"
    assert {"terrible", "good"} <= set(result.attention.read_as.values())


def long_praise(model, text):
    result = model.analyze(text)
    assert (result.label.lower(), result.notes) == ("positive", [])
    assert len(result.tokens) > 200


def confident_failure(model, text):
    """A happy sentence is called negative, for one word that What if can strike out."""
    result = model.analyze(text)
    assert result.probabilities["negative"] > 0.9
    misread = int(result.token_evidence.argmax())
    assert result.tokens[misread] == "never"
    assert result.what_if([misread]).probabilities["positive"] > 0.9


MENTIONED = {
    "Three aspects": {"food": "positive", "service": "negative", "noise": "negative"},
    "Glowing": {"food": "positive", "service": "positive", "ambience": "positive"},
    "Only the service": {"service": "negative"},
}


def mentioned(result):
    labels = {target: answer.label for target, answer in result.attention.answers.items()}
    del labels["stars"]
    return {aspect: label for aspect, label in labels.items() if label != "not mentioned"}


def aspects(title):
    def check(model, text):
        assert mentioned(model.analyze(text)) == MENTIONED[title]

    return check


POLARITY = {"A contrast": contrast, "A negation": negation("negative")}
CLAIMS = {
    "everyday": {
        "A contrast": contrast,
        "A negation": negation("positive"),
        "As people type": typos,
        FAILURE_TITLE: confident_failure,
    },
    "aspects": {title: aspects(title) for title in MENTIONED},
    "sentiment": POLARITY | {"A product": says("negative"), "A long review": long_praise},
    "stars": {"Mixed": says("3"), "Glowing": says("5"), "Furious": says("1")},
    "questions": {
        "A number": says("number"),
        "A place": says("location"),
        "A person": says("person"),
        "A reason": says("description"),
    },
    "chinese": POLARITY | {"A product": says("negative")},
}


def check_example(name, title, text):
    claims = CLAIMS[name.partition("-")[0]]
    assert title in claims, f"Add to CLAIMS what “{title}” must show with {name}."
    claims[title](load(name), text)


@pytest.mark.parametrize(
    ("name", "title"),
    [(name, title) for name in registry.built_in() for title in examples_for(name)],
)
def test_a_checkpoints_example_shows_what_its_title_says(name, title):
    check_example(name, title, examples_for(name)[title])


@pytest.mark.parametrize("name", registry.built_in())
def test_twins_offer_the_same_examples_since_the_live_page_runs_both(name):
    assert examples_for(name) == examples_for(on_name(name))


def test_a_pairings_examples_hold_on_its_right_side_too(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "app")
    from views.compare.page import PAIRINGS

    for left, right in PAIRINGS.values():
        for title, text in examples_for(left).items():
            check_example(right, title, text)


@pytest.mark.parametrize("title", examples_for("aspects"))
def test_watch_opens_on_a_frame_that_gets_its_examples_right(title):
    replay = built_in_frames().replay(examples_for("aspects")[title])
    assert mentioned(replay.at(replay_scene(replay).start)) == MENTIONED[title]


def test_a_checkpoint_that_is_only_named_after_everyday_claims_no_failure():
    assert FAILURE_TITLE not in examples_for("everyday-2")


def positions(result, word):
    return [i for i, token in enumerate(result.attention.shown) if token.strip().lower() == word]


def pronoun(model, text):
    """Some head gives most of the attention of “it” to the noun that it stands for."""
    result = model.analyze(text)
    (it,), (animal,) = positions(result, "it"), positions(result, "animal")
    assert result.patterns[:, :, it, animal].max() > 0.5


def repeated_name(model, text):
    """Some head looks from the second “Tom” to the first, or to the word that followed it."""
    result = model.analyze(text)
    first, second = positions(result, "tom")
    assert result.patterns[:, :, second, first : first + 2].max() > 0.5


@pytest.mark.parametrize("title", examples_for("transformers"))
def test_a_transformers_example_shows_what_its_title_says(title, distilbert, distilgpt2):
    classifier, decoder = transformer(distilbert), transformer(distilgpt2)
    claims = {
        "A pronoun": (pronoun, [classifier, decoder]),
        "A repeated name": (repeated_name, [classifier, decoder]),
        "A contrast": (contrast, [classifier]),
        "A long review": (long_praise, [classifier]),
    }
    check, models = claims[title]
    for model in models:
        check(model, examples_for("transformers")[title])


def test_the_transformer_that_the_app_points_to_gets_the_failure_right(distilbert):
    assert transformer(distilbert).analyze(FAILURE_TEXT).probabilities["POSITIVE"] > 0.9
