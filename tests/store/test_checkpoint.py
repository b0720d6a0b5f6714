import json
import os
import random
from dataclasses import replace

import numpy as np
import pytest
import safetensors.torch
import torch

from ssa_core import SSAError
from ssa_core.common import limits
from ssa_core.network.batches import pad
from ssa_core.store import checkpoint
from ssa_core.store.card import HistoryPoint, Score
from tests.helpers import ROOT, WORDS, tiny_checkpoint

IDS = pad([np.arange(1, 12, dtype=np.int32)])


def rewrite(path, change):
    with safetensors.safe_open(path, "pt") as file:
        header = json.loads(file.metadata()["ssa-explorer"])
    tensors = safetensors.torch.load(path.read_bytes())
    change(header, tensors)
    path.write_bytes(safetensors.torch.save(tensors, {"ssa-explorer": json.dumps(header)}))


@pytest.mark.parametrize("head", ["full", "pruned"])
def test_a_saved_checkpoint_loads_with_its_card_words_and_outputs(tmp_path, head):
    saved = tiny_checkpoint(labels=("好", "<b>"), head=head)
    history, scores = (
        [HistoryPoint(0.5, 0.7, 3.0), HistoryPoint(1.0, 0.5, 2.0, 0.8, 0.3)],
        [Score("x", 9, 0.9, 0.8, 0.2, 0.1)],
    )
    saved = replace(saved, card=replace(saved.card, history=history, scores=scores))
    checkpoint.write(saved, tmp_path / "a")
    loaded = checkpoint.read(tmp_path / "a")
    assert (loaded.card, loaded.vocabulary.words) == (saved.card, WORDS)
    torch.testing.assert_close(loaded.network(IDS), saved.network(IDS), atol=0.01, rtol=0)
    checkpoint.write(loaded, tmp_path / "b")
    assert (tmp_path / "b").read_bytes() == (tmp_path / "a").read_bytes()


def test_a_file_of_format_1_still_gives_the_numbers_that_it_gave():
    stored = checkpoint.read(ROOT / "tests/fixtures/format-1.safetensors")
    assert (stored.card.labels, stored.vocabulary.words) == (["no", "yes"], WORDS)
    assert stored.network(IDS).logits[0].tolist() == pytest.approx([-0.083199, 0.183612], abs=1e-5)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("zeroed", [1, 2, 100])
def test_a_file_whose_end_is_zeroed_is_refused(tmp_path, version, zeroed):
    content = (ROOT / f"tests/fixtures/format-{version}.safetensors").read_bytes()
    (tmp_path / "m").write_bytes(content[:-zeroed] + bytes(zeroed))
    with pytest.raises(SSAError, match="damaged"):
        checkpoint.read(tmp_path / "m")


def test_a_file_of_format_2_still_gives_the_numbers_that_it_gave():
    stored = checkpoint.read(ROOT / "tests/fixtures/format-2.safetensors")
    assert [target.name for target in stored.card.all_targets] == ["stars", "food"]
    assert (stored.card.tokeniser, len(stored.card.profile.hops)) == (2, 3)
    logits = [0.004722, -0.260479, 0.107463, 0.083891, -0.10944]
    assert stored.network(IDS).logits[0].tolist() == pytest.approx(logits, abs=1e-5)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda h, t: h.update(version=3), "format 3.*Upgrade"),
        (lambda h, t: h["card"].update(labels=["a", "a"]), "different labels"),
        (lambda h, t: h["card"].update(labels=[1, 2]), "damaged"),
        (lambda h, t: h["card"].update(task="\ud800"), "damaged"),
        (lambda h, t: h["card"]["config"].update(u=4096, r=64, hidden=4096), "do not fit"),
        (lambda h, t: h["card"]["config"].update(u=10**9), "out of range"),
        (lambda h, t: h["card"]["settings"].update(penalty=10**400), "damaged"),
        (lambda h, t: t.pop("head.out.bias"), "do not fit"),
        (lambda h, t: t.update(words=t["words"][:9]), "vocabulary"),
        (lambda h, t: t["head.out.bias"].fill_(torch.nan), "not finite"),
        (lambda h, t: t["vectors"][3:9].zero_(), "checksum"),
        (lambda h, t: h["card"].update(labels=["yes", "no"]), "checksum"),
        (lambda h, t: h.pop("sha256"), "checksum"),
        (
            lambda h, t: h["card"].update(targets=[{"name": "a", "labels": ["no", "yes"]}] * 2),
            "share",
        ),
        (lambda h, t: h["card"].update(profile={"corpus": "", "texts": 1, "hops": []}), "profile"),
        (lambda h, t: h["card"].update(tokeniser=3), "tokeniser"),
        (lambda h, t: h["card"].update(encoder={"name": "e", "fingerprint": ""}), "do not fit"),
    ],
)
def test_a_file_that_contradicts_itself_is_refused_with_the_reason(tiny_file, change, message):
    rewrite(tiny_file, change)
    with pytest.raises(SSAError, match=message):
        checkpoint.read(tiny_file)


@pytest.mark.parametrize(
    ("corrupt", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-20]), "damaged"),
        (lambda path: path.write_bytes(b""), "damaged"),
        (lambda path: path.write_bytes((2**60).to_bytes(8, "little") + b"{}"), "damaged"),
        (lambda path: torch.save({"a": torch.ones(1)}, path), "pickle"),
        (lambda path: safetensors.torch.save_file({"a": torch.ones(1)}, path), "another program"),
        (lambda path: os.truncate(path, limits.CHECKPOINT_BYTES + 1), "limit.*256 MB"),
        (lambda path: path.unlink(), "No such file"),
    ],
)
def test_a_file_that_is_no_checkpoint_is_refused_by_name(tiny_file, corrupt, message):
    corrupt(tiny_file)
    with pytest.raises(SSAError, match=rf"tiny\.safetensors.*{message}"):
        checkpoint.read(tiny_file)


def test_random_damage_gives_a_working_network_or_an_SSAError(tiny_file):
    whole, rng, refused = tiny_file.read_bytes(), random.Random(0), 0
    for _ in range(int(os.environ.get("SSA_FUZZ", 300))):
        damaged = bytearray(whole)
        for _ in range(rng.randint(1, 3)):
            damaged[rng.randrange(len(whole))] = rng.choice([rng.randrange(256), *b'0159"{[,-'])
        tiny_file.write_bytes(damaged)
        try:
            assert checkpoint.read(tiny_file).network(IDS).logits.isfinite().all()
        except SSAError:
            refused += 1
    assert refused > 50
