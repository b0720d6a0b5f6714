"""What descriptions.json says of `everyday`: where it shows, and that it is true."""

from dataclasses import replace

import numpy as np
import pytest

import ssa_core
from checkpoints.corpora import Corpus
from checkpoints.everyday import REVIEWS, SCORED
from ssa_core.common.examples import examples_for
from ssa_core.models.model import backend_of
from ssa_core.site.live_page import live_page
from ssa_core.store import checkpoint, registry
from tests.helpers import network_of, require_corpora

PAIR = ["everyday", "everyday-off"]
LONG_REVIEW = examples_for("sentiment")["A long review"]


@pytest.fixture(scope="module", params=PAIR)
def model(request):
    return ssa_core.load(request.param)


def test_the_card_gives_the_networks_true_size_and_no_longer_promises_any_text(model):
    card = model.card
    assert card == checkpoint.read_card(registry.path_of(model.name))
    assert "short" in card.task
    assert "any English" not in repr(card)
    parameters = sum(each.numel() for each in network_of(model).parameters())
    assert f" {parameters / 1e6:.1f} million parameters" in card.limitations


def test_only_those_two_files_get_another_description(tmp_path):
    cards = {name: checkpoint.read_card(path) for name, path in registry.built_in().items()}
    assert [name for name, card in cards.items() if card.limitations] == PAIR
    stored = checkpoint.read(registry.path_of("everyday"))
    card = replace(stored.card, task="Mine", limitations="")
    checkpoint.write(replace(stored, card=card), path := tmp_path / "everyday.safetensors")
    assert ssa_core.load(path).card == card


def test_a_saved_copy_keeps_the_description_and_the_note(model, tmp_path):
    model.save(path := tmp_path / "copy.safetensors")
    copy = ssa_core.load(path)
    assert copy.card == model.card
    assert copy.analyze(LONG_REVIEW).notes == model.analyze(LONG_REVIEW).notes != []


def test_the_command_and_the_live_page_show_it(ssa):
    card = ssa_core.load("everyday").card
    for shown in (" ".join(ssa("models").out.split()), live_page("everyday").content.decode()):
        assert card.task in shown
        assert shown.count(card.limitations) == 1
        assert "any English" not in shown
    assert "learned from short texts" in ssa("analyze", "--model", "everyday", LONG_REVIEW).out


def test_a_text_of_over_80_tokens_is_sent_to_sentiment(model, sentiment):
    assert model.analyze("good " * 80).notes == []
    long = model.analyze("good " * 81)
    assert long.attention.suggested_checkpoint == "sentiment"
    assert "learned from short texts" in long.notes[0]
    assert sentiment.analyze(LONG_REVIEW).notes == []
    foreign = model.analyze("Das Essen war leider nicht gut, aber die Bedienung ist nett. " * 9)
    assert (foreign.attention.suggested_checkpoint, len(foreign.notes)) == (None, 1)


def test_a_table_gets_the_note_only_if_many_of_its_texts_are_long(model):
    (note,) = ssa_core.survey(model, ["Fine.", LONG_REVIEW]).notes
    assert note.startswith("In 1 of 2 texts (row 1): This checkpoint learned from short texts.")
    assert ssa_core.survey(model, ["Fine."] * 9 + [LONG_REVIEW]).notes == []


def test_hardly_any_text_of_its_corpora_is_that_long():
    require_corpora()
    backend = backend_of(ssa_core.load("everyday"))
    most = backend.long_texts.over_tokens
    texts = [row["text"] for corpus in (*SCORED, REVIEWS) for row in corpus.rows("train")]
    longest = sorted(texts, key=len)[-1000:]
    assert sum(len(backend.tokenise(text).words) > most for text in longest) < 10


def test_sentiment_is_right_more_often_on_long_reviews(model, sentiment):
    require_corpora()
    texts, labels = (np.array(column[:600]) for column in Corpus("imdb").read("dev"))
    is_long = np.array(
        [len(text.split()) > backend_of(model).long_texts.over_tokens for text in texts]
    )
    ours, theirs = (
        (each.predict(texts[is_long]) == labels[is_long]).mean() for each in (model, sentiment)
    )
    assert theirs > ours + 0.02
