"""`ssa_core.transformer`, held against the library's own numbers."""

import json
import pickle
import re
import shutil

import numpy as np
import pytest
import torch

import ssa_core
from ssa_core import SSAError
from ssa_core.common import limits
from ssa_core.pretrained.architectures import DECODER_TYPES
from ssa_core.results.exports import export, scene
from ssa_core.results.file_reading import read_views
from ssa_core.text.tokens import is_blank
from tests.awkward import AWKWARD
from tests.helpers import SENTENCE

PRONOUN = "The animal didn't cross the street because it was too tired"
TEXT = "The Café was slow"
CLASSIFIER, DECODER = "ForSequenceClassification", "ForCausalLM"
GROUPED = {"hidden_size": 16, "num_attention_heads": 4, "num_key_value_heads": 2, "head_dim": 4}
SIZES = {
    "gpt_neo": {"attention_types": [[["global", "local"], 1]], "num_layers": 2},
    "gptj": {"rotary_dim": 2},
    "gpt_neox": {"hidden_size": 24},
    "opt": {"word_embed_proj_dim": 12, "ffn_dim": 8},
    "modernbert": {"local_attention": 4, "global_attn_every_n_layers": 2},
    "albert": {"embedding_size": 8},
}
KINDS = [
    *((kind, CLASSIFIER) for kind in ("bert", "roberta", "modernbert", "albert", "gpt2")),
    *((kind, DECODER) for kind in DECODER_TYPES),
]


def sizes_of(kind):
    is_grouped = kind in DECODER_TYPES and kind not in (*SIZES, "gpt2", "bloom")
    return SIZES.get(kind, GROUPED if is_grouped else {})


def library_pass(model, tokenizer, text):
    """The tokens, the logits of the prediction, and each layer's attention, on torch's graph."""
    model.eval().set_attn_implementation("eager")
    batch = tokenizer(text, return_tensors="pt")
    output = model(input_ids=batch["input_ids"], output_attentions=True)
    logits = output.logits[0, -1] if output.logits.ndim == 3 else output.logits[0]
    return batch.tokens(), logits, output.attentions


@pytest.fixture(scope="module")
def classifier(distilbert):
    return ssa_core.transformer(distilbert, device="cpu")


@pytest.fixture(scope="module")
def decoder(distilgpt2):
    return ssa_core.transformer(distilgpt2, device="cpu")


@pytest.mark.parametrize(("kind", "head"), KINDS)
def test_weights_prediction_and_evidence_are_the_librarys_own(kind, head, tiny, save_tiny):
    options = {"kind": kind, "head": head, **sizes_of(kind)}
    tokens, logits, layers = library_pass(*tiny(**options), TEXT)
    best, second = logits.topk(2).values
    evidence = (torch.cat(layers) * torch.cat(torch.autograd.grad(best - second, layers))).detach()
    result = ssa_core.transformer(save_tiny(**options), device="cpu").analyze(
        TEXT, layer=0, query=2
    )
    close = {"atol": 2e-4, "rtol": 1e-3}
    assert result.tokens == tokens
    np.testing.assert_allclose(result.patterns, torch.cat(layers).detach(), atol=1e-5)
    np.testing.assert_array_equal(result.A, result.patterns[0, :, 2])
    np.testing.assert_allclose(
        [*result.probabilities.values()], logits.detach().softmax(0), **close
    )
    np.testing.assert_allclose(result.evidence, evidence[0, :, 2], **close)
    np.testing.assert_allclose(result.token_evidence, evidence.sum((0, 1, 2)), **close)
    np.testing.assert_allclose(result.head_importance(exact=False), evidence.sum((2, 3)), **close)
    assert result.what_if(without_heads=[(0, 1)]).probabilities != result.probabilities


@pytest.mark.parametrize(
    ("kind", "head", "weights"),
    [
        ("bert", CLASSIFIER, "bert.encoder.layer.1.attention.output.dense.weight"),
        ("llama", DECODER, "model.layers.1.self_attn.o_proj.weight"),
    ],
)
def test_a_head_that_is_off_is_one_whose_output_weights_are_zero(kind, head, weights, tiny):
    model, tokenizer = tiny(kind, head=head, **sizes_of(kind))
    result = ssa_core.transformer(model, tokenizer=tokenizer).analyze(TEXT)
    off, drops = result.what_if(without_heads=[(1, 2)]), result.head_importance()
    assert result.what_if(without_hops=[2]) == off
    assert model.training
    assert all(each.grad is None for each in model.parameters())
    before = library_pass(model, tokenizer, TEXT)[1].detach()
    model.get_parameter(weights).data[:, 8:12] = 0
    after = library_pass(model, tokenizer, TEXT)[1].detach()
    np.testing.assert_allclose([*off.probabilities.values()], after.softmax(0), atol=1e-5)
    best, second = before.topk(2).indices
    drop = (before[best] - before[second]) - (after[best] - after[second])
    assert drops[1, 2] == pytest.approx(float(drop), abs=1e-4)


def test_a_model_whose_heads_cannot_be_switched_off_exactly_says_so(tiny):
    model, tokenizer = tiny("convbert", head=CLASSIFIER, embedding_size=12, num_attention_heads=6)
    result = ssa_core.transformer(model, tokenizer=tokenizer).analyze(TEXT)
    with pytest.raises(SSAError, match="no head can be switched off"):
        result.what_if(without_heads=[(0, 0)])


def test_distilgpt2_links_it_to_animal_and_predicts_the_next_token(decoder):
    result = decoder.analyze(PRONOUN)
    assert (result.layer, result.query, result.label, decoder.labels) == (5, 11, " to", [])
    link = result.at(query=8).at(layer=2)
    assert (link.tokens[8], link.tokens[1], link.label) == ("Ġit", "Ġanimal", " to")
    assert link.A[3, 1] == pytest.approx(0.92, abs=0.01)
    assert scene(link).headline == "What “it” attends to in layer 3"
    assert re.search("“to” goes from 21%.* of “it” in layer 3", link.deletion().verdict)
    assert link.table()[["layer", "query"]].iloc[0].tolist() == [2, 8]
    assert repr(result.what_if([1])).endswith("<50,257 labels>)")
    assert len(json.loads(export(result, ".json"))["probabilities"]) == 5
    with pytest.raises(SSAError, match="no labels to score"):
        ssa_core.evaluate(decoder, ["a b"], ["c"])


def test_heads_leaves_out_a_decoders_first_token_and_takes_a_query(decoder, distilgpt2):
    whole = decoder.analyze(PRONOUN, layer=2, query=8)
    np.testing.assert_allclose(
        ssa_core.heads(distilgpt2, PRONOUN, 2, query=8).A, whole.A, atol=1e-5
    )
    bare = ssa_core.heads(distilgpt2, PRONOUN, 2, query=7, special=False)
    np.testing.assert_allclose(bare.A, whole.A[:, 1:] / (1 - whole.A[:, :1]), atol=1e-3)
    assert bare.notes[0].startswith("The first token, “The”, is left out.")
    word = ssa_core.heads(distilgpt2, PRONOUN, 2, query=2, merge=True)
    assert word.tokens[word.query] == "didn't"
    np.testing.assert_allclose(word.A[:, 1], whole.patterns[2, :, 2:4, 1].mean(1), atol=1e-5)


def test_tokens_are_shown_as_typed_and_kept_as_the_vocabulary_spells_them(decoder):
    result = decoder.analyze("Juan Guzmán’s café")
    assert "Ã¡n" in result.tokens
    (pane,) = scene(result).panes
    assert "".join(map("".join, zip(pane.gaps, pane.tokens, strict=False))) == "Juan Guzmán’·s café"
    assert not re.search("Ġ|Ã", export(result.against(result), ".svg").decode())
    for suffix in (".json", ".npz"):
        (opened,) = read_views(f"a{suffix}", export(result, suffix))
        assert (opened.tokens, opened.notes) == (result.tokens, [])
        assert export(opened, ".svg") == export(result, ".svg")
        assert export(opened, ".csv") == export(result, ".csv")
    assert scene(ssa_core.view(result.tokens, result.patterns)).panes[0].tokens == result.tokens


@pytest.mark.parametrize("kind", ["bert", "gpt2"])
def test_an_awkward_text_is_drawn_from_its_own_characters_or_refused_in_words(kind, tiny):
    model, tokenizer = tiny(kind, head=CLASSIFIER, max_position_embeddings=400)
    model, shown = ssa_core.transformer(model, tokenizer=tokenizer), 0
    for text in AWKWARD.values():
        try:
            result = model.analyze(text)
        except SSAError as error:
            assert is_blank(text) or re.search("limit|no word piece", str(error))  # noqa: PT017
        else:
            assert all(t in result.text + "[CLS] [SEP]·" for t in result.attention.shown)
            assert export(result, ".html")
            shown += 1
    assert shown > len(AWKWARD) / 2


def test_a_typed_special_token_is_special_and_none_is_ever_deleted(classifier, distilbert):
    text = "Good food [SEP] bad wine"
    assert ssa_core.heads(distilbert, text, special=False).tokens == ["good", "food", "bad", "wine"]
    assert ssa_core.heads(distilbert, text, special=False, merge=True).tokens[2] == "bad"
    result = classifier.analyze(text)
    assert result.deletion().removed == [0, 1, 2]
    without = result.what_if(without_words=[4]).probabilities
    assert without == pytest.approx(
        classifier.analyze("Good food [SEP] wine").probabilities, abs=1e-5
    )
    for words, message in (([0], "expects in its place"), ([1, 2, 4, 5], "Every word")):
        with pytest.raises(SSAError, match=message):
            result.what_if(without_words=words)


def test_heads_that_rest_on_a_special_token_are_not_the_most_alike(classifier):
    result = classifier.analyze(SENTENCE)
    on_special = result.patterns[..., 1:-1, [0, -1]].sum(-1).mean(-1)
    assert (on_special > 0.8).sum() > 2
    pairs = result.similar_heads(5)
    assert pairs[0][:2] == ((1, 0), (1, 9))  # both read the next token
    assert all(on_special[head] < 0.5 for pair in pairs for head in pair[:2])


def test_a_classifier_is_scored_surveyed_and_tested_as_its_texts_are_one_by_one(classifier):
    texts = [SENTENCE, "A lovely stay, and kind staff.", "Cold, greasy food.", "word " * 600]
    results = classifier.analyze_many(texts[:3])
    survey = ssa_core.survey(classifier, texts, ["negative", "positive", "positive", "negative"])
    assert survey.accuracy == pytest.approx(2 / 3)
    assert "602 word pieces" in survey.texts["problem"][3]
    sure = [result.probabilities[result.label] for result in results]
    np.testing.assert_allclose(survey.texts["confidence"][:3], sure, atol=1e-5)
    np.testing.assert_allclose(survey.texts["overlap"][:3], [r.overlap for r in results], atol=1e-4)
    ((first, second, similarity),) = survey.similar_heads(1)
    each = [{pair[:2]: pair[2] for pair in r.similar_heads(3000)}[first, second] for r in results]
    assert similarity == pytest.approx(np.mean(each), abs=1e-4)
    assert ssa_core.evaluate(classifier, texts[:2], ["negative", "positive"]).accuracy == 1
    drops = ssa_core.faithfulness(classifier, texts[:3])["top_fifth"]
    assert drops["evidence"] > drops["random"] + 0.2


def test_a_classifier_agrees_with_a_checkpoint_however_it_spells_the_label(classifier, sentiment):
    assert "both predict negative" in ssa_core.compare(SENTENCE, sentiment, classifier).verdict


def test_two_models_of_one_shape_are_compared_head_by_head(tiny, sentiment):
    def read(model, tokenizer):
        return ssa_core.transformer(model, tokenizer=tokenizer).analyze(TEXT)

    before, (model, tokenizer) = read(*tiny()), tiny()
    model.encoder.layer[1].attention.self.query.weight.data[4:8] *= -1
    similarity = before.against(read(model, tokenizer)).head_similarity
    assert np.argwhere(similarity < 0.9999).tolist() == [[1, 1]]
    for other, message in [
        (read(*tiny(num_hidden_layers=1)), "of one shape"),
        (read(*tiny("roberta")), "different tokens"),
        (sentiment.analyze(TEXT), "Only two transformers"),
    ]:
        with pytest.raises(SSAError, match=message):
            before.against(other).head_similarity  # noqa: B018


@pytest.mark.parametrize(
    ("kind", "sizes", "layer"),
    [("modernbert", SIZES["modernbert"], 1), ("mistral", GROUPED | {"sliding_window": 3}, 0)],
)
def test_a_local_layer_has_a_note_with_its_true_reach(kind, sizes, layer, save_tiny):
    result = ssa_core.transformer(save_tiny(kind=kind, **sizes)).analyze(SENTENCE, layer=layer)
    queries, keys = np.nonzero(result.patterns[layer].any(axis=0))
    assert f"no further than {np.abs(queries - keys).max()} tokens" in result.notes[0]
    assert len(result.at(1 - layer).notes) == (kind == "mistral")


def test_a_text_past_what_a_sentence_encoder_is_for_has_a_note(save_tiny):
    (folder := save_tiny()).joinpath("sentence_bert_config.json").write_text(
        '{"max_seq_length": 9}'
    )
    model = ssa_core.transformer(folder)
    assert (model.analyze("the").notes, len(model.analyze(SENTENCE).notes)) == ([], 1)


def test_a_model_with_no_softmax_over_labels_has_its_attention_alone(save_tiny):
    untrained = save_tiny("untrained")
    config = json.loads((untrained / "config.json").read_text())
    config["architectures"] = [f"Bert{CLASSIFIER}"]
    (untrained / "config.json").write_text(json.dumps(config))
    for folder in (
        untrained,
        save_tiny("scorer", head=CLASSIFIER, num_labels=1),
        save_tiny("tagger", head=CLASSIFIER, problem_type="multi_label_classification"),
    ):
        result = ssa_core.transformer(folder).analyze(TEXT)
        assert result.patterns.shape[:2] == (2, 3)
        assert not any(hasattr(result, name) for name in ("label", "evidence", "token_evidence"))


def test_layers_times_heads_times_n_squared_is_bounded(save_tiny, monkeypatch):
    monkeypatch.setattr(limits, "PATTERN_VALUES", 2 * 2 * 3 * 10**2)
    model = ssa_core.transformer(save_tiny(head=CLASSIFIER))
    assert model.analyze("the " * 8).patterns.shape == (2, 3, 10, 10)
    with pytest.raises(SSAError, match=r"11 word pieces, and the limit for the 6 heads .* is 10"):
        model.analyze("the " * 9)


def test_what_a_user_can_get_wrong_is_said(save_tiny, sentiment, classifier):
    result, scores = classifier.analyze("Fine"), {"embedding_size": 12, "intermediate_size": 12}
    for call, message in [
        (
            lambda: ssa_core.transformer(save_tiny("s", kind="squeezebert", **scores)),
            "no distribution",
        ),
        (lambda: classifier.analyze("Fine", layer=6), "from 0 to 5"),
        (lambda: classifier.analyze("Fine", query="it"), "query cannot be the str"),
        (lambda: classifier.embed(["Fine"]), "does not give the embedding"),
        (lambda: result.what_if(without_heads=(4, 0)), "list of pairs"),
        (lambda: result.what_if(without_heads=[(4, 12)]), "no head"),
        (lambda: sentiment.analyze("Fine", layer=0), "no layers or queries"),
        (lambda: sentiment.analyze("Fine").what_if(without_heads=[(0, 0)]), "no layers"),
        (
            lambda: ssa_core.train(
                ["a b"] * 40, [0, 1] * 20, encoder=str(save_tiny("g", kind="gpt2"))
            ),
            "is a decoder",
        ),
    ]:
        with pytest.raises(SSAError, match=message):
            call()


def test_evidence_is_the_same_inside_a_hosts_inference_mode_and_autocast(classifier):
    with torch.inference_mode(), torch.autocast("cpu"):
        inside = classifier.analyze(SENTENCE).token_evidence
    np.testing.assert_array_equal(inside, classifier.analyze(SENTENCE).token_evidence)


def test_the_commands_take_a_transformer_that_is_here_and_download_none(
    ssa, classifier, distilbert, tmp_path
):
    seen = ssa("analyze", "Good food", "--model", distilbert, "--layer", 2, "--query", 3, "--json")
    expected = classifier.analyze("Good food", layer=1, query=2)
    np.testing.assert_allclose(json.loads(seen.out)["A"], expected.A, atol=1e-5)
    assert "What “[CLS]” attends to in layer 6" in ssa("analyze", "Good", "--model", distilbert).out
    assert "from 1 to 6" in ssa("analyze", "Good", "--model", distilbert, "--layer", 7).err
    assert "for a transformer" in ssa("analyze", "Good", "--layer", 1).err
    assert "ssa fetch someone/model" in ssa("analyze", "Good", "--model", "someone/model").err
    (table := tmp_path / "t.csv").write_text(
        "text,label\nA lovely stay,positive\nAwful food,negative\n"
    )
    assert '"negative","NEGATIVE"' in ssa("predict", distilbert, table).out
    assert json.loads(ssa("evaluate", distilbert, table, "--json").out)["accuracy"] == 1


def test_the_space_that_sentencepiece_adds_does_not_take_a_words_first_letter(hf, tiny):
    import tokenizers

    pieces = tokenizers.models.Unigram([("<unk>", 0), ("▁", -1), ("a", -1), ("7", -1)], 0)
    splitter = tokenizers.Tokenizer(pieces)
    splitter.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
    model = ssa_core.transformer(
        tiny()[0], tokenizer=hf.PreTrainedTokenizerFast(tokenizer_object=splitter)
    )
    result = model.analyze("7a a")
    assert result.tokens == ["▁", "7", "a", "▁", "a"]
    assert result.attention.shown == (" ", "7", "a", " ", "a")


def test_a_result_is_pickled_with_the_place_of_its_model(save_tiny):
    folder = save_tiny(head=CLASSIFIER)
    result = ssa_core.transformer(folder, device="cpu").analyze(TEXT, layer=0, query=2)
    pickled = pickle.dumps(result)
    copy = pickle.loads(pickled)
    np.testing.assert_array_equal(copy.A, result.A)
    assert copy.what_if(without_words=[1]) == result.what_if(without_words=[1])
    shutil.rmtree(folder)
    with pytest.raises(SSAError, match="There is no folder"):
        pickle.loads(pickled)


def test_a_model_from_the_hub_is_unpickled_by_its_name(classifier):
    copy = pickle.loads(pickle.dumps(classifier))
    assert copy.name == classifier.name
    assert copy.analyze(TEXT).probabilities == classifier.analyze(TEXT).probabilities
