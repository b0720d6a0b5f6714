import numpy as np
import pytest
import torch

import ssa_core
from ssa_core import SSAError
from ssa_core.results.exports import export
from ssa_core.results.file_reading import read_views
from ssa_core.text.tokens import is_blank
from tests.awkward import AWKWARD
from tests.helpers import SENTENCE

TEXT = "Unbelievably, the Café  didn't serve\ngnocchi 😀"


def reference_attention(hf, source, text):
    tokenizer = hf.AutoTokenizer.from_pretrained(source)
    model = hf.AutoModel.from_pretrained(source, attn_implementation="eager")
    batch = tokenizer(text, return_tensors="pt")
    with torch.no_grad():
        return batch.tokens(), torch.cat(model(**batch, output_attentions=True).attentions)[:, :, 0]


@pytest.mark.parametrize("kind", ["minilm", "distilbert", "roberta"])
def test_the_weights_are_the_librarys_own_in_every_layer(kind, hf, save_tiny, request):
    source = save_tiny(kind=kind) if kind == "roberta" else request.getfixturevalue(kind)
    tokens, expected = reference_attention(hf, source, TEXT)
    for layer in [*range(len(expected)), -1]:
        view = ssa_core.heads(source, TEXT, layer, device="cpu")
        assert view.tokens == tokens
        np.testing.assert_allclose(view.A, expected[layer], atol=1e-6)
        assert view.overlap_by_layer[layer] == view.overlap
        assert view.special_by_layer[layer] == pytest.approx(view.A[:, [0, -1]].sum(1).mean())
    assert view.name.endswith(f"layer {len(expected)}")


def test_special_tokens_are_left_out_with_a_note_on_how_much_went(distilbert):
    whole, bare = (ssa_core.heads(distilbert, SENTENCE, 3, special=s) for s in (True, False))
    on_special = whole.A[:, [0, -1]].sum(axis=1)
    assert on_special.mean() > 0.5
    assert bare.tokens == whole.tokens[1:-1]
    np.testing.assert_allclose(bare.A, whole.A[:, 1:-1] / (1 - on_special[:, None]), atol=1e-4)
    assert f"[CLS] and [SEP] are left out. They had {on_special.mean():.0%}" in bare.notes[0]


@pytest.mark.parametrize("kind", ["minilm", "roberta"])
def test_subwords_merge_into_the_words_as_typed(kind, save_tiny, request):
    source = save_tiny(kind=kind) if kind == "roberta" else request.getfixturevalue(kind)
    subwords, words = (ssa_core.heads(source, TEXT, merge=merge) for merge in (False, True))
    assert words.tokens[1:5] == ["Unbelievably", ",", "the", "Café"]
    assert words.tokens[-4:-1] == ["serve", "gnocchi", "😀"]
    comma = subwords.tokens.index(",")
    assert comma > 2
    np.testing.assert_allclose(words.A[:, 1], subwords.A[:, 1:comma].sum(axis=1), atol=1e-6)
    np.testing.assert_allclose(words.A.sum(axis=1), 1, atol=1e-5)


def test_an_awkward_text_is_shown_as_typed_or_refused_in_words(minilm):
    shown = 0
    for text in AWKWARD.values():
        try:
            view = ssa_core.heads(minilm, text, merge=True)
        except SSAError as error:
            assert is_blank(text) or "limit" in str(error)  # noqa: PT017
        else:
            assert all(token in view.text for token in view.tokens[1:-1])
            np.testing.assert_allclose(view.A.sum(axis=1), 1, atol=1e-4)
            shown += 1
    assert shown > len(AWKWARD) / 2


def test_a_loaded_model_is_left_as_it_was(hf, tiny, save_tiny):
    model, tokenizer = tiny()
    model.train()
    view = ssa_core.heads(model, TEXT, 0, tokenizer=tokenizer)
    assert (model.training, model.config._attn_implementation) == (True, "sdpa")
    model.save_pretrained(folder := save_tiny())
    tokenizer.save_pretrained(folder)
    np.testing.assert_allclose(view.A, reference_attention(hf, folder, TEXT)[1][0], atol=1e-6)


def test_heads_are_compared_exported_and_opened_again_as_heads(distilbert, sentiment):
    comparison = sentiment.analyze(TEXT).against(ssa_core.heads(distilbert, TEXT))
    assert "than the heads in distilbert" in comparison.verdict
    assert b"A row for each head" in export(comparison, ".svg")
    for suffix in (".json", ".npz"):
        left, right = read_views(f"a{suffix}", export(comparison, suffix))
        assert (left.attention.row, right.attention.row) == ("hop", "head")


@pytest.mark.parametrize(("kind", "longest"), [("bert", 66), ("roberta", 64)])
def test_the_longest_text_is_read_and_one_subword_more_is_refused(kind, longest, save_tiny):
    folder, text = save_tiny(kind=kind, pad_token_id=1), " the" * (longest - 2)
    assert len(ssa_core.heads(folder, text).tokens) == longest
    with pytest.raises(SSAError, match=f"{longest + 1} word pieces, and the limit .* is {longest}"):
        ssa_core.heads(folder, text + " the")


def test_what_a_user_can_get_wrong_is_said(tiny, save_tiny):
    (model, tokenizer), folder = tiny(), save_tiny()
    for call, message in [
        (
            lambda: ssa_core.heads(
                save_tiny(
                    "bart",
                    kind="bart",
                    encoder_attention_heads=3,
                    decoder_attention_heads=3,
                    decoder_layers=1,
                ),
                "a",
            ),
            "decoder beside its encoder",
        ),
        (lambda: ssa_core.heads(folder, "a", query=3), "no token 3 among 3"),
        (lambda: ssa_core.heads(tiny(vocab_size=9)[0], "a", tokenizer=tokenizer), "own tokeniser"),
        (lambda: ssa_core.heads(model, "a"), "needs its tokeniser"),
        (lambda: ssa_core.heads(folder, "a", tokenizer=tokenizer), "Leave tokenizer out"),
        (lambda: ssa_core.heads(3, "a"), "cannot be the int"),
        (lambda: ssa_core.heads(folder, "a", 2), "from 0 to 1"),
        (lambda: ssa_core.heads(folder, "a", 1.0), "whole number"),
        (lambda: ssa_core.heads(folder, ["a"]), "one text"),
        (lambda: ssa_core.heads(folder, " "), "empty"),
        (lambda: ssa_core.heads(folder, "a", merge="yes"), "True or False"),
        (lambda: ssa_core.heads(folder, "a", device="tpu"), "no device"),
        (lambda: ssa_core.heads(folder / "none", "a"), "no folder"),
        (lambda: ssa_core.heads("../none", "a"), "not a model's name"),
    ]:
        with pytest.raises(SSAError, match=message):
            call()
