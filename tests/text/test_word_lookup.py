"""Reading what people type: glued words, emoji, typos, and other languages."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ssa_core
from ssa_core.results.exports import scene
from ssa_core.text.emoji import EMOTIONS
from ssa_core.text.stop_words import is_stop_word
from ssa_core.text.tokens import tokenise


@pytest.fixture(scope="module")
def everyday():
    return ssa_core.load("everyday")


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("ok .Terrible", "ok . Terrible"),
        ("rude&slow bad.5 good+cheap ~bad", "rude & slow bad . 5 good + cheap ~ bad"),
        ("جيد،سيء لماذا؟لا", "جيد ، سيء لماذا ؟ لا"),
        ("AT&T e.g. 3.5 10/10 mp3 f**k o'clock @some_one",) * 2,
        ("great:) :D xD you<3 :-( </3 -_- :)))", "great :) :D xD you <3 :-( </3 -_- :)))"),
        ("note:Do 10:30 http://a.b/c", "note : Do 10:30 http://a.b/c"),
    ],
)
def test_punctuation_splits_words_but_not_numbers_initials_or_emoticons(text, tokens):
    assert tokenise(text, "en").typed == tokens.split()


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("terible", "terrible"),
        ("Terible", "terrible"),
        ("TERIBLE", "terrible"),
        ("goooood", "good"),
        ("baaaad", "bad"),
        ("sooooo", "so"),
        ("wrost", "worst"),
        ("amzing", "amazing"),
        ("disgustng", "disgusting"),
        ("👎🏽", "bad"),
        ("🍕", "pizza"),
    ],
)
def test_a_typo_or_an_emoji_is_read_as_the_word_and_the_picture_says_so(everyday, typed, word):
    result, plain = everyday.analyze(f"{typed} today"), everyday.analyze(f"{word} today")
    assert (result.tokens[0], result.read_as, result.unknown) == (typed, {0: word}, [])
    assert result.probabilities == plain.probabilities
    assert scene(result).panes[0].lines == [f"{typed} read as {word}"]


@pytest.mark.parametrize(
    "text",
    [
        "Greta met Goode",
        "we met Terible at noon",
        "Awsom Terible spoke",
        "perfekt superbe terribile fantastico",
        "ich hatte das nicht so terible",
        "Henry VIII took folic acid",
    ],
)
def test_a_name_a_rare_word_or_a_foreign_one_is_left_alone(everyday, text):
    assert everyday.analyze(text).read_as == {}


def test_a_checkpoint_of_format_1_reads_as_it_did(sentiment):
    result = sentiment.analyze("terible goooood 😍")
    assert (result.unknown, result.read_as) == ([0, 1, 2], {})


@pytest.mark.parametrize(
    ("emoji", "label"),
    [("😍 ❤️ 👍 😊 🥰 :) :D <3", "positive"), ("😡 👎 🤮 😢 💔 :( :-( >:(", "negative")],
)
def test_emoji_and_emoticons_carry_their_feeling(everyday, emoji, label):
    texts = [text for each in emoji.split() for text in (each, f"my new phone {each}")]
    assert {result.label for result in everyday.analyze_many(texts)} == {label}


@pytest.mark.parametrize("name", ["everyday", "aspects"])
def test_no_listed_emoji_is_unknown(name):
    text = " ".join(emoji for feeling in EMOTIONS for emoji in feeling.emoji)
    assert ssa_core.load(name).analyze(text).unknown == []


def test_a_model_whose_table_had_no_emoji_reads_them_too():
    words = {"up": ["love", "happy", "great"], "down": ["angry", "sad", "bad"]}
    rows = [(f"day {i} {w}", label) for label in words for w in words[label] for i in range(12)]
    model = ssa_core.train(*zip(*rows, strict=True), hops=2, units=8, epochs=8, progress=False)
    texts = ["day 😍", "day :)", "day 😡", "day baaaad"]
    assert [result.label for result in model.analyze_many(texts)] == ["up", "up", "down", "down"]


@pytest.mark.parametrize("name", ["everyday", "aspects", "sentiment"])
def test_another_language_gets_a_warning_and_english_does_not(name):
    foreign = [
        "Das Essen war sehr gut.",
        "Das Hotel war super",
        "Der Film war langweilig und die Musik auch.",
        "Le film était horrible.",
        "La nourriture est excellente mais le service est terrible.",
        "La comida es excelente",
    ]
    english = ["The war is hard to watch", "Die Hard, a man at war", "Stop virtue signaling."]
    model = ssa_core.load(name)
    for text in foreign + english:
        warned = "another language" in " ".join(model.analyze(text).notes)
        assert warned == (text in foreign), text


@given(st.text(st.sampled_from("terible gooodx:;()<3.&'😍👍🏽ßé،_-"), min_size=1, max_size=30))
def test_any_typing_keeps_its_characters(everyday, text):
    result = everyday.analyze(f"a {text}")
    assert "".join(result.tokens) == f"a{text}".replace(" ", "")
    assert not set(result.read_as) & set(result.unknown)


def test_stop_words_include_punctuation_but_not_negations_or_emoticons():
    words = [".", "...", "the", "'s", "not", "but", ":)", "😍", "5"]
    assert [word for word in words if is_stop_word(word, "en")] == words[:4]
