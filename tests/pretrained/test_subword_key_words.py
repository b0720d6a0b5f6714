"""The key words of a model that reads subwords."""

import numpy as np
import pytest

import ssa_core
from ssa_core.corpus.key_words import has_key_words, key_words
from ssa_core.results.analysis import forward_pass_of

TEXT = "Unforgettably zesty quiche, but the waitress wasn't apologetic!"
WORDS = ["Unforgettably", "zesty", "quiche", "but", "the", "waitress", "wasn't", "apologetic"]


@pytest.mark.parametrize("kind", ["bert", "roberta"])
def test_a_word_has_the_evidence_of_all_its_subwords(tiny, kind):
    network, tokenizer = tiny(kind, head="ForSequenceClassification")
    model = ssa_core.transformer(network.eval(), tokenizer=tokenizer)
    result = model.analyze(TEXT)
    starts, ends = np.array(forward_pass_of(result).tokens.spans).T
    expected = {}
    for word in WORDS:
        inside = (ends > TEXT.index(word)) & (starts < TEXT.index(word) + len(word))
        expected[word] = result.token_evidence[inside].sum()
    found = {each.word: each.evidence for each in key_words(model, [TEXT], None, 99)[0]}
    assert found
    assert found == pytest.approx({word: e for word, e in expected.items() if e > 0}, abs=1e-5)


def test_a_transformer_without_labels_has_none(tiny):
    for network, tokenizer in tiny(), tiny("gpt2", head="ForCausalLM"):
        assert not has_key_words(ssa_core.transformer(network.eval(), tokenizer=tokenizer), [TEXT])
