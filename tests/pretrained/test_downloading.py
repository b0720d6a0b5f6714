import json
import subprocess
import sys

import pytest
import safetensors.torch
import torch

import ssa_core
from ssa_core import SSAError
from ssa_core.common.progress import ProgressBar
from ssa_core.pretrained import downloading, local_models
from tests.helpers import ROOT


@pytest.fixture
def empty_cache(minilm, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    return tmp_path / "hub"


def test_a_download_tells_its_size_first_and_counts_only_when_whole(minilm, empty_cache):
    remote, fractions = downloading.remote_files("all-MiniLM-L6-v2"), []
    assert (remote.name, remote.size) == (minilm, "92 MB")

    def stop(done):
        if done > 0.3:
            raise SSAError("Cancelled.")

    with pytest.raises(SSAError, match="Cancelled"):
        downloading.download(remote, stop)
    assert local_models.find_cached(minilm) is None
    source = downloading.download(remote, fractions.append)
    assert len(fractions) > 2
    assert fractions[-1] > 0.9
    assert {path.suffix for path in source.folder.iterdir()} == {".json", ".txt", ".safetensors"}


def test_without_a_connection_the_cause_is_given(empty_cache, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(SSAError, match=r"Could not download .* Check the connection"):
        downloading.find_or_download("someone/model", ProgressBar(False))


def test_the_command_lists_and_forgets_what_is_ready(ssa, save_tiny, minilm):
    for name in (minilm, save_tiny()):
        assert "is ready" in ssa("fetch", name).err
    assert {source.name for source in local_models.list_added()} == {minilm, "small (folder)"}
    assert not ssa("fetch", minilm, "--forget").failed
    assert "small (folder)" in (listing := ssa("fetch").out)
    assert not {"True", "False"} & set(listing.split())
    assert "MiniLM" not in listing
    assert "not in the list" in ssa("fetch", minilm, "--forget").err


def test_a_pickle_is_never_opened(save_tiny):
    weights = (folder := save_tiny()) / "model.safetensors"
    torch.save(safetensors.torch.load_file(weights), folder / "pytorch_model.bin")
    weights.unlink()
    with pytest.raises(SSAError, match="no weights in safetensors"):
        ssa_core.heads(folder, "a")


@pytest.mark.parametrize("file", ["config.json", "tokenizer_config.json"])
def test_a_models_own_code_is_never_run(file, save_tiny):
    folder = save_tiny()
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    own = {"auto_map": {"AutoModel": "own.A", "AutoTokenizer": ["own.T", "own.T"]}}
    own["tokenizer_class"] = "T"
    (folder / file).write_text(json.dumps(json.loads((folder / file).read_text()) | own))
    with pytest.raises(SSAError, match="no code from a hub is run"):
        ssa_core.heads(folder, "a")
    assert not (folder / "ran").exists()


def test_a_folder_that_is_not_whole_is_refused_and_never_filled_with_random_weights(save_tiny):
    weights = (folder := save_tiny()) / "model.safetensors"
    tensors = {name: t.clone() for name, t in safetensors.torch.load_file(weights).items()}
    del tensors["encoder.layer.1.attention.self.query.weight"]
    safetensors.torch.save_file(tensors, weights)
    with pytest.raises(SSAError, match="lacks the weights"):
        ssa_core.heads(folder, "a")
    weights.write_bytes(weights.read_bytes()[:2000])
    with pytest.raises(SSAError, match="cannot be opened"):
        ssa_core.heads(folder, "a")
    (folder / "tokenizer.json").unlink()
    with pytest.raises(SSAError, match="no tokeniser"):
        ssa_core.heads(folder, "a")


def test_without_the_extra_each_way_in_says_how_to_get_it(monkeypatch, ssa, reviews):
    monkeypatch.setitem(sys.modules, "transformers", None)
    for call in (
        lambda: ssa_core.heads("someone/model", "a"),
        lambda: ssa_core.heads(object(), "a"),
        lambda: ssa_core.train(*reviews, encoder="someone/model"),
        lambda: ssa_core.load(ROOT / "tests/fixtures/format-2-encoder.safetensors"),
    ):
        with pytest.raises(SSAError, match=r'pip install -e "\.\[transformers\]"'):
            call()
    assert "[transformers]" in ssa("fetch", "someone/model").err


def test_an_installed_wheel_names_the_packages_since_it_has_no_folder_to_install_from(monkeypatch):
    monkeypatch.setattr(local_models, "is_installed", lambda: False)
    monkeypatch.setattr(local_models, "is_clone", lambda: False)
    with pytest.raises(SSAError, match=r'pip install "huggingface-hub\S+" "transformers\S+"$'):
        ssa_core.transformer("someone/model")


def test_the_app_and_a_bilstm_never_import_the_library():
    script = (
        "import sys, views.explore.page, ssa_core; ssa_core.load().analyze('a').attention; "
        "assert not {'transformers', 'huggingface_hub'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=ROOT / "app", check=True)
