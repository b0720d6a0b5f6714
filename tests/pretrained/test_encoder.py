import shutil
from dataclasses import replace

import numpy as np
import pytest
import safetensors.torch
import torch

import ssa_core
from ssa_core import SSAError
from ssa_core.pretrained import downloading, local_models
from ssa_core.pretrained.transformer import Transformer
from ssa_core.store import checkpoint
from ssa_core.store.card import EncoderIdentity
from ssa_core.training.resume import ResumeFile
from tests.helpers import ROOT, SENTENCE, network_of

TEXT = "Unbelievably, the Café didn't serve gnocchi."
SAMPLE = ROOT / "app/sample-reviews.csv"
FIXTURE = ROOT / "tests/fixtures/format-2-encoder.safetensors"


@pytest.fixture(scope="module")
def topics(minilm, reviews):
    return ssa_core.train(*reviews, encoder=minilm, hops=4, epochs=8, device="cpu", progress=False)


@pytest.fixture
def encoder_calls(monkeypatch):
    """Record the number of texts in each call to the encoder."""
    counts, states = [], Transformer.states
    monkeypatch.setattr(Transformer, "states", lambda t, x: counts.append(len(x)) or states(t, x))
    return counts


def test_it_learns_from_a_small_table_what_tf_idf_cannot(topics):
    (score,) = topics.card.scores
    assert score.accuracy > 0.85 > 0.6 > score.baseline


def test_H_is_the_encoders_own_states_by_word_and_the_rest_is_the_papers(topics, hf, minilm):
    result = topics.analyze(TEXT)
    assert result.tokens == ["Unbelievably", ",", "the", "Café", "didn't", "serve", "gnocchi", "."]
    batch = hf.AutoTokenizer.from_pretrained(minilm)(TEXT, return_tensors="pt")
    with torch.no_grad():
        states = hf.AutoModel.from_pretrained(minilm)(**batch).last_hidden_state[0]
    comma = batch.tokens().index(",")
    expected = torch.stack([states[1:comma].mean(0), states[comma], states[-2]])
    np.testing.assert_allclose(result.H[[0, 1, -1]], expected, atol=1e-4)
    W_s1, W_s2 = network_of(topics).attention.parameters()
    A = (W_s2 @ torch.tanh(W_s1 @ torch.tensor(result.H).T)).softmax(dim=-1)
    np.testing.assert_allclose(result.A, A, atol=1e-5)
    np.testing.assert_allclose(result.M, result.A @ result.H, atol=1e-5)
    batched = topics.analyze_many([SENTENCE * 3, TEXT, "ok"])[1]
    np.testing.assert_allclose(batched.A, result.A, atol=1e-4)


def test_evidence_what_if_and_the_tests_over_many_texts_all_work(topics, reviews):
    result = topics.analyze(TEXT)
    assert result.evidence.shape == result.A.shape
    without = topics.analyze("the Café didn't serve.").probabilities
    assert result.what_if([0, 1, 6]).probabilities == pytest.approx(without, abs=1e-4)
    assert result.deletion().curves["evidence"][0] == pytest.approx(
        max(result.probabilities.values()), abs=1e-4
    )
    tests = ssa_core.faithfulness(topics, reviews[0][:8], progress=False)["top_fifth"]
    assert tests["evidence"] > tests["random"]
    survey = ssa_core.survey(topics, ["Gnocchi, please.", "No gnocchi here.", "word " * 600])
    assert any("gnocchi" in words for words in survey.hops["words"])
    assert "602 word pieces" in survey.texts["problem"][2]
    assert topics.analyze("😀 ok \ufffd").unknown == [0, 2]


def test_the_file_holds_only_what_was_trained(topics, minilm, tmp_path):
    topics.save(path := tmp_path / "topics.safetensors")
    assert {name.split(".")[0] for name in safetensors.torch.load_file(path)} == {
        "attention",
        "head",
    }
    again = ssa_core.load(path, "cpu")
    assert again.card.encoder.name == minilm
    np.testing.assert_array_equal(again.analyze(TEXT).A, topics.analyze(TEXT).A)


def test_a_stored_checkpoint_over_an_encoder_still_gives_its_answer(minilm):
    result = ssa_core.load(FIXTURE, "cpu").analyze("The soup was cold.")
    assert result.label == "restaurant"
    assert result.probabilities["restaurant"] == pytest.approx(0.7617, abs=1e-3)


def test_states_are_computed_once_for_a_sweep_or_a_pair(save_tiny, reviews, encoder_calls, ssa):
    folder = save_tiny()
    runs = ssa_core.sweep(*reviews, encoder=folder, penalty=[0, 0.1], seed=[0, 1], epochs=1)
    assert (sum(encoder_calls), len(runs)) == (120, 4)
    encoder_calls.clear()
    options = ["--label-column", "topic", "--epochs", 2, "--out", folder / "p.safetensors"]
    assert not ssa("train", SAMPLE, "--encoder", folder, "--pair", *options).failed
    assert sum(encoder_calls) == 120


def test_planning_tokenises_each_text_once(save_tiny, reviews, monkeypatch):
    calls, tokenise = [], Transformer.tokenise

    def spy(transformer, text):
        calls.append(text)
        return tokenise(transformer, text)

    monkeypatch.setattr(Transformer, "tokenise", spy)
    ssa_core.train(*reviews, encoder=save_tiny(), epochs=1, progress=False)
    assert {calls.count(text) for text in reviews[0]} == {1}


def test_a_sweep_sets_an_encoder_beside_the_bilstm(save_tiny, reviews):
    options = {"units": [4, 6], "epochs": 1, "init": "none", "empty_cost": 0.1}
    runs = ssa_core.sweep(*reviews, encoder=[None, save_tiny()], **options)
    assert runs["encoder"].tolist() == ["BiLSTM", "BiLSTM", "small (folder)"]
    assert runs["baseline"].nunique() == 1


def test_a_stopped_run_resumes_to_the_same_file_and_only_over_its_own_encoder(
    save_tiny, ssa, monkeypatch
):
    folder, save = save_tiny(), ResumeFile.save

    def train(name, encoder, *more):
        options = ["--label-column", "topic", "--epochs", 2, "--device", "cpu", *more]
        return ssa("train", SAMPLE, "--out", folder.parent / name, "--encoder", encoder, *options)

    def stop(state, runs):
        save(state, runs)
        raise KeyboardInterrupt

    train("whole", folder)
    with monkeypatch.context() as patch:
        patch.setattr(ResumeFile, "save", stop)
        assert train("broken", folder).failed
    assert "encoder was small" in train("broken", save_tiny("other", seed=1), "--resume").err
    assert not train("broken", folder, "--resume").failed
    assert (folder.parent / "broken").read_bytes() == (folder.parent / "whole").read_bytes()


def test_a_folder_is_found_again_and_another_encoder_in_it_is_refused(
    save_tiny, reviews, ssa, tmp_path
):
    folder, path = save_tiny(), tmp_path / "mine.safetensors"
    model = ssa_core.train(*reviews, encoder=folder, epochs=1, progress=False)
    model.save(path)
    assert str(tmp_path).encode() not in path.read_bytes()
    before = ssa_core.load(path).analyze(TEXT).A
    shutil.copytree(folder, tmp_path / "copy")
    save_tiny(seed=1)
    with pytest.raises(SSAError, match=r"different encoder.*fingerprint"):
        ssa_core.load(path)
    np.testing.assert_array_equal(model.analyze(TEXT).A, before)
    assert not ssa("fetch", tmp_path / "copy").failed
    np.testing.assert_array_equal(ssa_core.load(path).analyze(TEXT).A, before)


@pytest.mark.parametrize("name", ["someone/model", "FOLDER", "small", "small (folder)", "./small"])
def test_a_checkpoint_never_downloads_or_opens_a_folder(
    name, save_tiny, reviews, tmp_path, monkeypatch
):
    folder, path = save_tiny(), tmp_path / "sent.safetensors"
    ssa_core.train(*reviews, encoder=folder, epochs=1, progress=False).save(path)
    local_models.forget("small (folder)")
    stored = checkpoint.read(path)
    named = EncoderIdentity(name.replace("FOLDER", str(folder)), stored.card.encoder.fingerprint)
    checkpoint.write(replace(stored, card=replace(stored.card, encoder=named)), path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(downloading, "remote_files", lambda name: pytest.fail("It asked the hub."))
    with pytest.raises(SSAError, match=r"not on this machine.*ssa fetch"):
        ssa_core.load(path)


def test_a_text_that_is_too_long_is_skipped_with_its_reason(save_tiny, reviews):
    texts, labels = [*reviews[0], "the " * 70], [*reviews[1], "film"]
    with pytest.warns(UserWarning, match="word pieces, and the limit"):
        model = ssa_core.train(texts, labels, encoder=save_tiny(), epochs=1)
    assert "96 texts" in model.card.data


def test_what_does_not_go_with_an_encoder_is_refused(save_tiny, reviews, monkeypatch):
    folder = save_tiny()
    with pytest.raises(SSAError, match="units is a setting of the BiLSTM"):
        ssa_core.train(*reviews, encoder=folder, units=8)
    with pytest.raises(SSAError, match="no word vectors"):
        ssa_core.train(*reviews, init=FIXTURE)
    full = shutil.disk_usage(folder)._replace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: full)
    with pytest.raises(SSAError, match=r"states take .* not enough free space"):
        ssa_core.train(*reviews, encoder=folder)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_on_a_gpu_it_trains_and_reads_as_on_the_cpu(save_tiny, reviews, tmp_path):
    model = ssa_core.train(*reviews, encoder=save_tiny(), epochs=2, device="cuda", progress=False)
    model.save(path := tmp_path / "gpu.safetensors")
    assert network_of(model).encoder._states.transformer._model.device.type == "cuda"
    expected = ssa_core.load(path, "cpu").analyze(TEXT)
    np.testing.assert_allclose(model.analyze(TEXT).evidence, expected.evidence, atol=1e-4)
