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


@pytest.mark.parametrize(
    ("version", "own", "names", "up"),
    [(1, "--pair", ["m", "m-off"], 0.538026), (2, "--empty-cost=0.5", ["m"], 0.537707)],
)
def test_a_stopped_run_goes_on_to_the_same_weights(ssa, tmp_path, version, own, names, up):
    out = tmp_path / "m.safetensors"
    shutil.copy(FIXTURES / f"format-{version}.resume", f"{out}.resume")
    options = f"{own} --init none --head pruned --units 1 --d-a 2 --hops 2 --epochs 3 --resume"
    done = ssa("train", FIXTURES / "format-1.csv", "--out", out, *options.split())
    assert not done.failed
    assert "epoch  2.0" not in done.err
    for name in names:
        model = ssa_core.load(out.with_stem(name))
        assert model.analyze("the room lovely").probabilities["up"] == pytest.approx(up, abs=1e-4)
        assert (model.card.history[-1].epoch, model.card.tokeniser) == (3, version)
