"""Stopped runs of the releases, which have no checksum."""

import os
from pathlib import Path

import pytest
import safetensors.torch

import ssa_core
from tests.helpers import ROOT

FIXTURES = ROOT / "tests/fixtures"
OPTIONS = "--init none --head pruned --units 1 --d-a 2 --hops 2 --epochs 3 --resume"
OWN_OPTION = {1: "--pair", 2: "--empty-cost=0.5"}


@pytest.fixture
def resume(ssa, out):
    """Resume a release's stopped run, which is older than any other file, after a `change`."""
    out.parent.mkdir()

    def run(version, change=lambda content: content):
        stopped = Path(f"{out}.resume")
        stopped.write_bytes(change((FIXTURES / f"format-{version}.resume").read_bytes()))
        os.utime(stopped, (0, 0))
        options = [OWN_OPTION[version], *OPTIONS.split()]
        return ssa("train", FIXTURES / "format-1.csv", "--out", out, *options)

    return run


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("zeroed", [1, 4, 4096])
def test_a_zeroed_tail_is_refused(resume, out, version, zeroed):
    assert "is damaged" in resume(version, lambda content: content[:-zeroed] + bytes(zeroed)).err
    assert not out.exists()


@pytest.mark.parametrize("key", ["0/best/vectors", "0/now/head.out.weight"])
def test_zeroes_within_the_weights_are_refused(resume, key):
    def zero_two_weights(content):
        weights = safetensors.torch.load(content)[key].numpy().tobytes()
        return content.replace(weights, weights[:-40] + bytes(8) + weights[-32:])

    assert "is damaged" in resume(2, zero_two_weights).err


@pytest.mark.parametrize("version", [1, 2])
def test_a_run_killed_in_its_last_save_resumes_over_its_own_file(resume, out, version):
    resume(version)
    finished = {path: path.read_bytes() for path in out.parent.iterdir()}
    out.with_stem("m-off").unlink(missing_ok=True)
    assert not resume(version).failed
    assert {path: path.read_bytes() for path in out.parent.iterdir()} == finished


def test_a_pair_ends_on_its_last_epoch_though_an_earlier_one_was_the_best(resume, out):
    def make_first_epoch_best(content):
        tied = rb"\"accuracy\": 0.5"
        assert content.count(tied) == 4
        return content.replace(tied, rb"\"accuracy\": 0.9", 1)

    assert not resume(1, make_first_epoch_best).failed
    on, off = ssa_core.load(out), ssa_core.load(out.with_stem("m-off"))
    assert on.analyze("the room lovely").probabilities["up"] == pytest.approx(0.538026, abs=1e-4)
    assert (on.card.kept_epoch, off.card.kept_epoch) == (3, 3)
