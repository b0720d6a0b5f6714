import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

import ssa_core
from ssa_core import SSAError
from ssa_core.models.model import backend_of
from ssa_core.text.normalise import replace_surrogates
from ssa_core.text.spacy_rules import rules_for, tokenizer_for
from ssa_core.text.tokens import Tokeniser, is_blank, tokenise, tokenise_with
from tests.awkward import AWKWARD

FRAGMENTS = [
    "don’t",
    " ",
    "\n",
    "é",
    "e\u0301",
    "\u200b",
    "👩🏾‍🍳",
    "好",
    "…",
    "ß",
    "İ",
    "www.a.b",
    "!",
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS) | st.characters(exclude_categories=[])).map("".join)


def words(text, language="en"):
    return tokenise(text, language).words


@pytest.mark.parametrize("apostrophe", "'’‘ʼ`´′＇‛ʹ")
def test_every_apostrophe_keeps_the_negation(apostrophe):
    tokens = tokenise(f"DON{apostrophe}T go", "en")
    assert (tokens.words, tokens.typed) == (["do", "n't", "go"], ["DO", f"N{apostrophe}T", "go"])


@pytest.mark.parametrize("space", "\t\n\r\v\x00\x1b\x85\xa0\u2003\u2009\u2028\u202f\u2800\u3000")
def test_every_space_and_control_character_separates_words(space):
    assert tokenise(f"{space}not{space}{space}good", "en").typed == ["not", "good"]


@pytest.mark.parametrize(
    "invisible", "\xad\u034f\u180e\u200b\u200c\u200d\u200e\u202a\u2060\u3164\ufe0f\ufeff"
)
def test_invisible_characters_change_no_word(invisible):
    text = f"{invisible}won{invisible}derful {invisible} is{invisible}n't"
    assert words(text) == ["wonderful", "is", "n't"]
    assert is_blank(f" {invisible}\n")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Cafe\u0301 ＯＫ ﬁne 𝐛𝐨𝐥𝐝", "café ok fine bold"),
        ("“good” ``good'' «good»", '" good " " good " " good "'),
        ("slow.The end!But 3.5 1,000", "slow . the end ! but 3.5 1,000"),
        ("I 've seen it , ca n't say", "i 've seen it , ca n't say"),
        ("I've seen it, can't say", "i 've seen it , ca n't say"),
        ("(see https://a.org/b?c=1).", "( see https://a.org/b?c=1 ) ."),
        ("nice \ud83d place", "nice \ufffd place"),
    ],
)
def test_words_are_normalised(text, expected):
    assert words(text) == expected.split()


SPACY = tokenizer_for("en")
PARTS = ["soup", "kmph", "usd", "who", "can", "not", "mar", "'s", "n't", *"qé5.,-/'()#$:!_&°…"]


@settings(max_examples=1_500)
@given(st.lists(st.sampled_from(PARTS), min_size=1, max_size=6).map("".join))
def test_a_chunk_is_tokenised_as_by_spacy_though_its_words_are_masked(chunk):
    assert rules_for("en").ends(chunk) == [token.idx + len(token) for token in SPACY(chunk)]


def test_emoji_stay_whole():
    assert tokenise("ok👩🏾‍🍳🇯🇵🇫🇷1️⃣!", "en").typed == ["ok", "👩🏾‍🍳", "🇯🇵", "🇫🇷", "1️⃣", "!"]


@pytest.mark.parametrize("language", ["zh", "en"])
def test_chinese_goes_by_character_and_keeps_latin_words(language):
    assert tokenise("但是WiFi太慢。", language).typed == ["但", "是", "WiFi", "太", "慢", "。"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("\u200b \n", "empty"),
        ("a" * 50_001, "50,001 characters.*50,000"),
        ("!" * 5_001, "5,001 tokens.*5,000"),
        (None, "string, not NoneType"),
    ],
    ids=range(5),
)
def test_a_text_that_cannot_be_read_is_refused_with_the_cause(text, message):
    with pytest.raises(SSAError, match=message):
        tokenise(text, "en")


@pytest.mark.parametrize("language", ["qq", "en.examples", "../x"])
def test_an_unknown_language_is_refused(language):
    with pytest.raises(SSAError, match="no tokeniser"):
        tokenise("a.b", language)


def assert_lossless(text, language):
    tokens = tokenise(text, language)
    joined = "".join(
        gap + token for gap, token in zip(tokens.gaps, [*tokens.typed, ""], strict=True)
    )
    assert joined == replace_surrogates(text)
    assert all(tokens.words)
    assert not regex.search(r"\s", "".join(tokens.typed + tokens.words))
    assert all(is_blank(gap) for gap in tokens.gaps)


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_texts_are_tokenised_with_nothing_lost(name):
    assert_lossless(AWKWARD[name], "en")


@given(TEXTS, st.sampled_from(["en", "zh", "fr"]))
def test_any_text_is_tokenised_with_nothing_lost(text, language):
    if is_blank(text):
        with pytest.raises(SSAError, match="empty"):
            tokenise(text, language)
    else:
        assert_lossless(text, language)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ok .Terrible", "ok . terrible"),
        ("rude&slow", "rude & slow"),
        ("bad.5", "bad . 5"),
        ("جيد،لكن؟نعم", "جيد ، لكن ؟ نعم"),
    ],
)
def test_a_released_checkpoint_reads_glued_words_as_if_they_had_spaces(sentiment, text, expected):
    assert backend_of(sentiment).tokenise(text).words == expected.split()
    assert sentiment.analyze(text).probabilities == sentiment.analyze(expected).probabilities


@pytest.mark.parametrize("name", ["sentiment", "stars", "questions", "chinese"])
def test_a_released_checkpoint_keeps_every_word_that_it_knows(name):
    model = ssa_core.load(name)
    as_trained = Tokeniser(model.card.language, 1)
    marked = [word for word in backend_of(model).vocabulary().words if not word.isalnum()]
    whole = [word for word in marked if tokenise_with(word, as_trained).words == [word]]
    assert len(whole) > 20
    assert [word for word in whole if backend_of(model).tokenise(word).words != [word]] == []


def test_a_run_of_accents_is_bounded_far_above_decorated_text():
    assert len(words("Z" + "\u0301\u0316" * 100 + "algo")) == 1
    for filler in ("\u0301\u0316", "\u0301\u200b\u0316", "\uff9e\u0316"):
        with pytest.raises(SSAError, match="accents in a row, and the limit is 500"):
            tokenise("a" + filler * 10_000, "en")
