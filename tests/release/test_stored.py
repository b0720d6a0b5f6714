"""What users have stored, and the tokens that their checkpoints were trained on."""

import json
import shutil

import pytest

import ssa_core
from ssa_core.text.tokens import tokenise
from tests.helpers import ROOT

FIXTURES = ROOT / "tests/fixtures"
GOLDEN = [json.loads(line) for line in (FIXTURES / "tokens.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("case", GOLDEN, ids=range(len(GOLDEN)))
def test_the_tokeniser_cuts_as_it_did(case):
    tokens = tokenise(case["text"], case["language"], version=1)
    assert (tokens.words, tokens.typed) == (case["words"], case["typed"])


def test_a_run_that_format_1_stopped_goes_on_to_the_same_weights(ssa, tmp_path):
    shutil.copy(FIXTURES / "format-1.resume", tmp_path / "m.safetensors.resume")
    options = "--pair --init none --head pruned --units 1 --d-a 2 --hops 2 --epochs 3 --resume"
    done = ssa(
        "train", FIXTURES / "format-1.csv", "--out", tmp_path / "m.safetensors", *options.split()
    )
    assert not done.failed
    assert "epoch  2.0" not in done.err
    for name in ("m", "m-off"):
        model = ssa_core.load(tmp_path / f"{name}.safetensors")
        answer = model.analyze("the room lovely").probabilities["up"]
        assert answer == pytest.approx(0.538026, abs=1e-4)
        assert model.card.history[-1].epoch == 3
