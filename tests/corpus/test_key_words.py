"""Each text's own key words."""

import numpy as np
import pytest
import torch

import ssa_core
from ssa_core.common.errors import SSAError, Unsupported
from ssa_core.corpus.key_words import has_key_words, key_words
from ssa_core.text.whole_words import find_tokens, join_into_words
from tests.helpers import SENTENCE, model_of, tiny_checkpoint, two_targets
from tests.own_networks import by_length, wrap_network

TEXTS = [SENTENCE, "Not GOOD!!! 😍 :)", "bad", "  Slow, slow service… don’t go. ", "?!"]
MODELS = {
    "full head": lambda: model_of("tiny", tiny_checkpoint(labels="abc")),
    "pruned head": lambda: model_of("tiny", tiny_checkpoint(head="pruned")),
    "max pooling": lambda: model_of("tiny", tiny_checkpoint(pooling="max", r=1)),
    "two targets": lambda: model_of("tiny", two_targets()),
}


@pytest.mark.parametrize("kind", MODELS)
def test_they_are_the_words_with_the_most_token_evidence(kind):
    model = MODELS[kind]()
    for target in model.targets:
        with torch.inference_mode():  # as a host program may have it
            every = key_words(model, TEXTS, target, 3)
        assert any(every)
        for text, found in zip(TEXTS, every, strict=True):
            result = model.analyze(text).answers[target]
            ranked = sorted(zip(result.token_evidence, result.tokens, strict=True), reverse=True)
            expected = [(e, word) for e, word in ranked if e > 0 and word not in ",.!…?"][:3]
            assert [each.word for each in found] == [word for _, word in expected]
            assert [each.word for each in found] == [text[each.start : each.end] for each in found]
            evidence = [each.evidence for each in found]
            np.testing.assert_allclose(evidence, [e for e, _ in expected], atol=1e-5)


def test_an_unreadable_text_has_none(sentiment):
    found = key_words(sentiment, [" ", "A lovely stay.", None, "word " * 6000], None, 1)
    assert [[each.word for each in words] for words in found] == [[], ["lovely"], [], []]


def test_a_wrapped_function_gives_its_tokens_without_their_punctuation():
    model = wrap_network()
    result = model.analyze(SENTENCE)
    by_token = zip(result.tokens, result.token_evidence, strict=True)
    expected = sorted(((e, token.strip(",.")) for token, e in by_token if e > 0), reverse=True)
    (found,) = key_words(model, [SENTENCE], None, 99)
    assert [each.word for each in found] == [word for _, word in expected] != []
    np.testing.assert_allclose([each.evidence for each in found], [e for e, _ in expected], 1e-5)


def test_a_model_without_evidence_says_so_beforehand(sentiment):
    assert has_key_words(sentiment, TEXTS)
    assert has_key_words(wrap_network(), ["", *TEXTS])
    for model in wrap_network(take=lambda A: A[0].T.detach()), ssa_core.wrap(by_length):
        assert not has_key_words(model, TEXTS)
        with pytest.raises(Unsupported, match="has no evidence"):
            key_words(model, TEXTS)
    with pytest.raises(SSAError, match="count cannot be 0"):
        key_words(sentiment, TEXTS, None, 0)


@pytest.mark.parametrize(
    ("text", "tokens", "expected"),
    [
        ("Unlovely, no?", "[CLS] un ##love ##ly , no ? [SEP]", {"Unlovely": [1, 2, 3], "no": [5]}),
        ("It wasn’t ok", "▁It ▁was n ’t ▁ok", {"It": [0], "wasn’t": [1, 2, 3], "ok": [4]}),
        (
            "a well-known [REF] 7",
            "a well-known [REF] <unk>",
            {"a": [0], "well-known": [1], "REF": [2], "7": []},
        ),
        ("好吃。👍🏽 :)", "好 吃 。 👍🏽 : )", {"好": [0], "吃": [1], "👍🏽": [3], ":)": [4, 5]}),
    ],
)
def test_subwords_are_joined_into_words(text, tokens, expected):
    words = join_into_words(text, find_tokens(text, tokens.split()))
    typed = [text[start:end] for start, end in words.spans]
    assert dict(zip(typed, words.tokens, strict=True)) == expected
