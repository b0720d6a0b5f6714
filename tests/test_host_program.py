"""The library works inside another program's threads, forks and modes, and changes none of them."""

import csv
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import numpy as np
import pytest
import torch

import ssa_core
from ssa_core import SSAError
from tests.helpers import ROOT, SENTENCE

with (ROOT / "app/sample-reviews.csv").open(encoding="utf-8") as file:
    _, *ROWS = csv.reader(file)
TEXTS, LABELS, _ = map(list, zip(*ROWS, strict=True))

FORK = """
import multiprocessing, torch, ssa_core
torch.set_num_threads(2)
model = ssa_core.load("sentiment", "cpu")
def label(text):
    return model.analyze(text).label
texts = ["A lovely stay. " * 50, "Never again. " * 50]
expected = list(map(label, texts))
torch.ones(500, 500) @ torch.ones(500, 500)
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map_async(label, texts).get(60) == expected
assert torch.get_num_threads() == 2
"""
THREADS = """
import csv, torch, ssa_core
from concurrent.futures import ThreadPoolExecutor
limit = csv.field_size_limit()
torch.set_num_threads(2)
model = ssa_core.load("sentiment", "cpu")
texts = [f"Stay {number} was lovely. " * (1 + number % 30) for number in range(1500)]
def embed(_):
    model.embed(texts)
    return torch.get_num_threads()
with ThreadPoolExecutor(3) as pool:
    assert set(pool.map(embed, range(6))) == {2}
assert torch.get_num_threads() == ThreadPoolExecutor().submit(torch.get_num_threads).result() == 2
ssa_core.evaluate(model, ["Lovely."], ["positive"])
assert csv.field_size_limit() == limit
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
@pytest.mark.parametrize("program", [FORK, THREADS], ids=["fork", "threads"])
@pytest.mark.slow
def test_a_program_with_two_torch_threads_keeps_them_and_can_fork(program):
    environment = os.environ | {"OMP_NUM_THREADS": "2"}
    subprocess.run([sys.executable, "-c", program], env=environment, check=True, timeout=240)


def trained_attention(seed):
    model = ssa_core.train(TEXTS, LABELS, epochs=2, seed=seed, device="cpu", progress=False)
    return model.analyze(SENTENCE).A


@pytest.fixture(scope="module")
def trained_alone():
    return [trained_attention(seed) for seed in (0, 1)]


@contextmanager
def default_float64():
    torch.set_default_dtype(torch.float64)
    try:
        yield
        assert torch.get_default_dtype() == torch.float64
    finally:
        torch.set_default_dtype(torch.float32)


@pytest.mark.parametrize(
    "mode", [partial(torch.autocast, "cpu"), torch.no_grad, torch.inference_mode, default_float64]
)
def test_the_hosts_mode_changes_no_result(mode, sentiment, trained_alone):
    expected = sentiment.analyze(SENTENCE)
    with mode():
        result = ssa_core.load("sentiment").analyze(SENTENCE)
        np.testing.assert_array_equal(result.evidence, expected.evidence)
        assert result.what_if([3], [0]).probabilities == expected.what_if([3], [0]).probabilities
        np.testing.assert_array_equal(trained_attention(0), trained_alone[0])


def random_states():
    return torch.get_rng_state().tolist(), np.random.get_state()[1].tolist(), random.getstate()


def test_runs_in_threads_keep_their_seeds_and_leave_the_hosts_random_state(trained_alone):
    before = random_states()
    with ThreadPoolExecutor(2) as pool:
        together = list(pool.map(trained_attention, (0, 1)))
    ssa_core.load("stars")
    np.testing.assert_array_equal(together, trained_alone)
    assert not np.array_equal(*trained_alone)
    assert random_states() == before


def test_an_embedding_too_large_for_memory_is_refused_before_any_text_is_read(monkeypatch):
    model = ssa_core.load("sentiment")
    backend = type(model._backend)
    monkeypatch.setattr(backend, "embedding_shape", (10**6, 10**7))
    monkeypatch.setattr(backend, "tokenise", lambda *_: pytest.fail("It tokenised a text."))
    with pytest.raises(SSAError, match=r"GB.*in parts"):
        model.embed(["Lovely."] * 1000)
