"""Downloads from a hub on loopback."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
import safetensors.torch
import torch

import ssa_core
from ssa_core import SSAError
from ssa_core.common.progress import ProgressBar
from ssa_core.pretrained import downloading, local_models
from ssa_core.pretrained.background_download import BackgroundDownload
from tests.local_hub import NAME, WEIGHTS, local_hub

PATIENCE = 120  # seconds, after which a test fails and does not hang


@pytest.fixture
def hub(save_tiny, tmp_path, monkeypatch):
    from huggingface_hub import constants, hf_api

    with local_hub() as hub:
        hub.publish(save_tiny())
        for name, value in hub.environment(tmp_path / "hf").items():
            monkeypatch.setenv(name, value)
        settings = {  # which the library has read from the environment by now
            "ENDPOINT": hub.url,
            "HUGGINGFACE_CO_URL_TEMPLATE": hub.url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": os.environ["HF_HUB_CACHE"],
            "HF_TOKEN_PATH": str(tmp_path / "no-token"),
            "HF_HUB_DISABLE_TELEMETRY": True,
            "HF_HUB_DISABLE_XET": True,
        }
        for name, value in settings.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr(hf_api.api, "endpoint", hub.url)
        yield hub


@pytest.fixture
def sharded(tiny, tmp_path):
    model, tokenizer = tiny()
    model.save_pretrained(tmp_path / "sharded", max_shard_size="20KB")
    tokenizer.save_pretrained(tmp_path / "sharded")
    return tmp_path / "sharded"


def fetch():
    return downloading.find_or_download(NAME, ProgressBar(False))


def weights_were_sent(hub):
    return any(each.startswith("GET") and each.endswith(".safetensors") for each in hub.requests)


def edit_json(file, **changes):
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


def ended(download):
    download._thread.join(PATIENCE)
    return download.state


def test_xets_bytes_are_counted_once(hub, monkeypatch, capfd):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_XET", False)
    remote, fractions = downloading.remote_files(NAME), []
    remote.sizes[WEIGHTS] *= 4  # or a count that is too high would be clipped
    source = downloading.download(remote, fractions.append)
    assert "GET /xet/block" in hub.requests
    assert (source.folder / WEIGHTS).read_bytes() == hub.files[WEIGHTS]
    received = sum(map(len, hub.files.values())) / sum(remote.sizes.values())
    assert fractions[-2:] == [pytest.approx(received), 1]
    assert "Traceback" not in capfd.readouterr().err


@pytest.mark.parametrize("trickle", [False, True], ids=["stalled", "slow"])
def test_cancel_ends_the_transfer_and_leaves_no_model(hub, trickle, tmp_path):
    hub.hold_at, hub.trickle, environment = 1000, trickle, dict(os.environ)
    remote = downloading.remote_files(NAME)
    download = BackgroundDownload(remote, "cpu")
    assert hub.holding.wait(PATIENCE)
    assert list(tmp_path.rglob("*.incomplete"))
    download.cancel()
    assert hub.hung_up.wait(PATIENCE)
    assert ended(download) == "cancelled"
    assert (local_models.cached_snapshots(NAME), local_models.list_added()) == ([], [])
    assert not list(tmp_path.rglob("*.incomplete"))
    assert os.environ == environment
    hub.release.set()
    assert ended(again := BackgroundDownload(remote, "cpu")) == "added"
    assert (again.fraction_done, local_models.list_added()) == (1, [fetch()])


def test_a_download_in_the_background_passes_on_why_it_failed(hub):
    remote = downloading.remote_files(NAME)
    hub.refusals[WEIGHTS] = 403, {"X-Error-Code": "GatedRepo"}
    assert ended(download := BackgroundDownload(remote, "cpu")) == "failed"
    assert "is gated" in download.error


def test_a_worker_that_is_killed_is_a_failure_and_no_cancellation(hub):
    hub.hold_at = 1000
    download = BackgroundDownload(downloading.remote_files(NAME), "cpu")
    assert hub.holding.wait(PATIENCE)
    download._process.kill()
    assert ended(download) == "failed"
    assert f"ssa fetch {NAME}" in download.error


def test_the_worker_starts_without_torch():
    script = "import sys, ssa_core.pretrained.download_worker; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


GATED = {"X-Error-Code": "GatedRepo"}


@pytest.mark.parametrize(
    ("token", "where", "status", "headers", "message"),
    [
        ("", "/resolve/", 401, GATED, "is gated.*Ask for access.*hf auth login"),
        ("hf_made_up", "/resolve/", 403, GATED, "is gated.*Ask for access"),
        ("hf_made_up", "/resolve/", 401, GATED, "rejects this machine's token"),
        ("hf_made_up", "/api/", 401, {"X-Error-Message": "Expired"}, "token.*Expired.*HF_TOKEN"),
        ("hf_made_up", "/resolve/", 403, {}, "token may not read.*permission"),
        ("", "/api/", 429, {}, "rate limit.*Wait.*hf auth login"),
        ("", "/resolve/", 429, {"Retry-After": 3600}, "rate limit"),
        ("", "/resolve/", 402, {"X-Error-Code": "EgressLimitReached"}, "download allowance"),
        ("", "/api/", 401, {}, "no such model.*Check the name"),
        ("hf_made_up", "/api/", 404, {}, "no such model.*Check the name"),
        ("", "/api/", 503, {}, "503 Service Unavailable.*Try again later"),
    ],
)
def test_each_refusal_has_its_own_cause_and_remedy(
    hub, token, where, status, headers, message, monkeypatch
):
    monkeypatch.setenv("HF_TOKEN", token)
    monkeypatch.setattr("time.sleep", lambda seconds: pytest.fail("It waited in silence."))
    hub.refusals[where] = status, headers
    with pytest.raises(SSAError, match=message) as refusal:
        fetch()
    assert "hf_made_up" not in str(refusal.value)


@pytest.mark.parametrize("method", ["HEAD", "GET"])
def test_a_rate_limit_that_comes_during_a_download_is_named(hub, method, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    remote = downloading.remote_files(NAME)
    hub.refusals[f"{method} /{NAME}/resolve/main/{WEIGHTS}"] = 429, {}
    with pytest.raises(SSAError, match="rate limit"):
        downloading.download(remote, lambda done: None)


def test_a_cached_model_that_lacks_a_shard_is_not_whole_until_it_is_fetched_again(hub, sharded):
    hub.publish(sharded)
    A = ssa_core.heads(NAME, "a film").A
    local_models.add(source := fetch())
    min(source.folder.glob("model-*")).unlink()
    assert (local_models.find_cached(NAME), local_models.list_added()) == (None, [])
    np.testing.assert_array_equal(ssa_core.heads(NAME, "a film").A, A)


def test_a_missing_shard_is_named_in_a_folder_and_before_a_download(hub, sharded):
    (shard := max(sharded.glob("model-*"))).unlink()
    hub.publish(sharded)
    for model in (sharded, NAME):
        with pytest.raises(SSAError, match=f'has no shard "{shard.name}"'):
            ssa_core.heads(model, "a")
    assert not weights_were_sent(hub)


@pytest.mark.parametrize("index", ["", "[]", "{}", '{"weight_map": 3}'])
def test_a_damaged_index_of_shards_is_named(sharded, index):
    (sharded / local_models.SHARD_INDEX).write_text(index)
    with pytest.raises(SSAError, match=r"no model\.safetensors\.index\.json that can be read"):
        ssa_core.heads(sharded, "a")


def test_a_shard_is_never_a_pickle(save_tiny):
    weights = (folder := save_tiny()) / WEIGHTS
    torch.save(tensors := safetensors.torch.load_file(weights), folder / "pytorch_model.bin")
    index = {"metadata": {}, "weight_map": dict.fromkeys(tensors, "pytorch_model.bin")}
    (folder / local_models.SHARD_INDEX).write_text(json.dumps(index))
    weights.unlink()
    with pytest.raises(SSAError, match="no weights in safetensors"):
        ssa_core.heads(folder, "a")


def test_a_checkpoint_finds_its_encoder_after_main_has_moved(hub, save_tiny, reviews, tmp_path):
    model = ssa_core.train(*reviews, encoder=NAME, epochs=1, progress=False)
    model.save(path := tmp_path / "mine.safetensors")
    original = fetch().folder

    def assert_it_opens():
        hub.requests.clear()
        A = ssa_core.load(path).analyze("a film").A
        np.testing.assert_array_equal(A, model.analyze("a film").A)
        assert hub.requests == []

    hub.publish(save_tiny(seed=1))
    remote = downloading.remote_files(NAME)  # `main` is now a snapshot without weights
    assert_it_opens()
    newer = downloading.download(remote, lambda done: None).folder  # with other weights
    assert_it_opens()
    (newer / WEIGHTS).write_bytes(b"damaged")
    assert_it_opens()
    (newer / WEIGHTS).write_bytes(hub.files[WEIGHTS])
    (original / WEIGHTS).unlink()
    with pytest.raises(SSAError, match="different encoder"):
        ssa_core.load(path)


def test_a_sentencepiece_file_alone_gets_its_remedy_before_the_download(
    hub, save_tiny, monkeypatch
):
    monkeypatch.setitem(sys.modules, "sentencepiece", None)
    (folder := save_tiny()).joinpath("spm.model").write_bytes(b"pieces")
    assert ssa_core.heads(folder, "a").tokens  # beside tokenizer.json, it is not needed
    (folder / "tokenizer.json").unlink()
    hub.publish(folder)
    for model in (folder, NAME):
        with pytest.raises(SSAError, match=r"SentencePiece file.*pip install sentencepiece"):
            ssa_core.heads(model, "a")
    assert not weights_were_sent(hub)


def test_a_tokeniser_that_needs_a_package_says_so(save_tiny, monkeypatch):
    monkeypatch.setitem(sys.modules, "fugashi", None)
    (folder := save_tiny()).joinpath("vocab.txt").write_text("[UNK]\na\n")
    japanese = {"tokenizer_class": "BertJapaneseTokenizer", "word_tokenizer_type": "mecab"}
    edit_json(folder / "tokenizer_config.json", **japanese)
    with pytest.raises(SSAError, match=r"fugashi.*Install the package"):
        ssa_core.heads(folder, "a")


@pytest.mark.parametrize(
    ("file", "settings"),
    [
        ("config.json", {"model_type": "mra"}),
        ("config.json", {"model_type": "yoso"}),
        ("config.json", {"model_type": "gpt_neo"}),
        ("tokenizer_config.json", {"auto_map": {"AutoTokenizer": ["own.T", "own.T"]}}),
        ("adapter_config.json", {}),
    ],
)
def test_a_model_that_brings_code_is_refused_before_its_weights(hub, file, settings):
    hub.files[file] = json.dumps(json.loads(hub.files.get(file, "{}")) | settings).encode()
    with pytest.raises(SSAError, match="no code from a hub is run"):
        fetch()
    assert not weights_were_sent(hub)


@pytest.mark.parametrize("prefix", ["", "_"])
def test_no_kernel_comes_from_the_hub_by_default_or_by_the_configuration(hub, save_tiny, prefix):
    from ssa_core.pretrained.loading import open_transformer

    kernels = {"attn_implementation": "someone/kernel", "experts_implementation": "sonicmoe"}
    edit_json((folder := save_tiny()) / "config.json", **{prefix + k: kernels[k] for k in kernels})
    model = open_transformer(local_models.from_folder(folder), "cpu")._model
    assert model.config._attn_implementation == model.config._experts_implementation == "eager"
    assert not model.use_kernels
    assert hub.requests == []


def test_loading_leaves_the_hubs_progress_bars_as_the_host_set_them(save_tiny, capfd):
    from huggingface_hub import utils

    folder = save_tiny()
    capfd.readouterr()
    with utils.disable_progress_bars("the-hosts-own"):
        ssa_core.heads(folder, "a")
        assert utils.are_progress_bars_disabled("the-hosts-own")
    assert capfd.readouterr().err == ""
