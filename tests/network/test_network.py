import threading

import numpy as np
import pytest
import torch

from benchmarks.textbook import Textbook
from ssa_core import SSAError
from ssa_core.attention import focus, min_penalty, shared
from ssa_core.network import batches, devices, encoders, fused_attention, penalties
from ssa_core.network.config import Config, Settings
from ssa_core.nn import penalty
from tests.helpers import fit_only, metrics_of, tiny_checkpoint

RNG = np.random.default_rng(0)
TEXTS = [RNG.integers(1, 15, n, dtype=np.int32) for n in (9, 1, 4, 23, 2, 9)]


def to_numpy(tensor):
    return tensor.detach().double().numpy()


@pytest.mark.parametrize("chunk_tokens", [encoders.CHUNK_TOKENS, 30, 1])
def test_the_encoder_equals_a_packed_lstm_and_so_does_its_gradient(chunk_tokens, monkeypatch):
    monkeypatch.setattr(encoders, "CHUNK_TOKENS", chunk_tokens)
    network = tiny_checkpoint().network
    ours, packed = network(batches.pad(TEXTS)), Textbook(network)(batches.pad(TEXTS))
    is_token = batches.pad(TEXTS) != 0
    torch.testing.assert_close(ours.H[is_token], packed.H[is_token])
    gradients = [
        torch.autograd.grad(out.logits.sum(), network.encoder.vectors) for out in (ours, packed)
    ]
    torch.testing.assert_close(*gradients)


def test_A_M_and_P_follow_the_formulas():
    network = tiny_checkpoint().network
    W_s1, W_s2 = to_numpy(network.attention.W_s1.weight), to_numpy(network.attention.W_s2.weight)
    output = network(batches.pad(TEXTS))
    for i, text in enumerate(TEXTS):
        H = to_numpy(output.H[i, : len(text)])
        odds = np.exp(W_s2 @ np.tanh(W_s1 @ H.T))
        A = odds / odds.sum(axis=1, keepdims=True)
        P = np.linalg.norm(A @ A.T - np.eye(3), "fro") ** 2
        np.testing.assert_allclose(to_numpy(output.A[i, :, : len(text)]), A, atol=1e-6)
        np.testing.assert_allclose(to_numpy(output.M[i]), A @ H, atol=1e-6)
        assert to_numpy(penalty(output.A, "none"))[i] == pytest.approx(P, rel=1e-5)
        assert not output.A[i, :, len(text) :].any()


@pytest.mark.parametrize("head", ["full", "pruned"])
def test_a_text_gets_the_same_result_alone_and_in_a_batch(head):
    network = tiny_checkpoint(head=head).network
    together = network(batches.pad(TEXTS))
    for i, text in enumerate(TEXTS):
        alone = network(batches.pad([text]))
        torch.testing.assert_close(together.H[i, : len(text)], alone.H[0])
        torch.testing.assert_close(together.logits[i], alone.logits[0])


@pytest.mark.skipif(not fused_attention.HAS_FUSED_KERNEL, reason="needs oneDNN on an x86 CPU")
def test_the_fused_kernel_serves_large_batches_and_agrees_with_the_plain_layer():
    network = tiny_checkpoint().network
    ids = batches.pad(TEXTS * 20)
    calls = []
    network.attention.W_s1.register_forward_hook(lambda *_: calls.append("plain"))
    with torch.no_grad():
        fused = network(ids)
    assert calls == []
    plain = network(ids)
    assert calls == ["plain"]
    torch.testing.assert_close(fused, plain, atol=1e-6, rtol=0)


def test_the_pruned_head_has_a_group_for_each_row_and_each_column():
    head = tiny_checkpoint(head="pruned").network.head
    M = RNG.normal(size=(3, 10))
    rows = [M[i] @ to_numpy(head.rows[i]) for i in range(3)]
    columns = [M[:, j] @ to_numpy(head.columns[j]) for j in range(10)]
    units = np.maximum(np.concatenate(rows + columns), 0)
    expected = to_numpy(head.out.weight) @ units + to_numpy(head.out.bias)
    np.testing.assert_allclose(
        to_numpy(head(torch.tensor(M[None]).float()))[0], expected, atol=1e-5
    )


def test_the_measures_of_two_hops_worked_by_hand():
    A = torch.tensor([[1.0, 0.0], [0.5, 0.5]])
    assert focus(A.numpy()) == pytest.approx(0.25)
    assert shared(A.numpy()) == pytest.approx(0.5)
    assert penalty(A) == pytest.approx(0.75)
    assert penalties.overlap(A) == pytest.approx(0.5**0.5)
    assert penalties.overlap(A[:1]) == 0


def test_the_kl_term_is_minus_the_mean_over_pairs_and_ignores_padding():
    A = RNG.dirichlet(np.ones(5), size=3)
    pairs = [(a * np.log(a / b)).sum() for a in A for b in A if a is not b and (a != b).any()]
    padded = torch.tensor(np.pad(A, ((0, 0), (0, 2)))).float()
    assert penalties.negative_kl(padded) == pytest.approx(-np.mean(pairs), rel=1e-5)


def test_the_floor_under_P_is_met_by_one_token_and_never_broken():
    assert penalty(torch.ones(8, 1), "none") == min_penalty(8, 1) == 56
    for n in (2, 3, 7):
        A = torch.tensor(RNG.dirichlet(np.ones(n) / 5, size=(500, 8)))
        assert penalty(A, "none").min() >= min_penalty(8, n) > 0


def test_overlap_and_edges_count_only_texts_of_eight_tokens_or_more():
    network = tiny_checkpoint().network
    attentions = [network(batches.pad([t])).A[0].detach() for t in TEXTS if len(t) >= 8]
    edges = [[int(hop.argmax()) in (0, len(hop) - 1) for hop in A] for A in attentions]
    measures = metrics_of(network, TEXTS)
    assert measures.overlap == pytest.approx(np.mean([penalties.overlap(A) for A in attentions]))
    assert measures.edge == np.mean(edges, axis=0).max()


def test_batches_hold_each_text_once_within_both_bounds():
    texts = [np.ones(n, dtype=np.int32) for n in RNG.integers(1, 60, 300)]
    groups = batches.batch_by_length(texts, 16, 200, np.random.default_rng(1))
    assert sorted(np.concatenate(groups)) == list(range(300))
    assert all(len(g) <= 16 and batches.pad([texts[i] for i in g]).numel() <= 200 for g in groups)


@pytest.mark.parametrize(
    "name", ["tpu", "cuda:99", *sorted({"cuda", "mps"} - set(devices.available()))]
)
def test_a_device_that_is_absent_is_refused_with_the_choices(name):
    with pytest.raises(SSAError, match=f'"{name}".*auto.*cpu'):
        devices.choose(name)


@pytest.mark.parametrize(
    ("kind", "wrong"),
    [
        (Config, {"r": 0}),
        (Config, {"head": "deep"}),
        (Settings, {"penalty": -1}),
        (Settings, {"penalty": float("nan")}),
        (Settings, {"epochs": 0}),
    ],
)
def test_a_setting_out_of_range_is_refused_with_its_value(kind, wrong):
    with pytest.raises(SSAError, match=f"{next(iter(wrong.values()))}.*Choose"):
        kind(**wrong)


@pytest.fixture
def two_threads():
    if not torch.backends.openmp.is_available():
        pytest.skip("this torch has no OpenMP")
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(before)


def test_batches_on_a_core_each_give_their_own_results_in_order(two_threads, monkeypatch):
    monkeypatch.setattr(batches, "CPU_TOKENS", 8)
    network, threads = tiny_checkpoint().network, set()
    alone = [network(batches.pad([text])).logits[0] for text in TEXTS]
    network.register_forward_hook(
        lambda *_: threads.add((threading.current_thread().name, torch.get_num_threads()))
    )
    outputs = list(batches.run(network, TEXTS))
    assert [rows.tolist() for rows, _ in outputs] == [[3], [0], [5], [2], [4], [1]]
    for (row,), output in outputs:
        torch.testing.assert_close(output.logits[0], alone[row].detach())
        assert not output.logits.requires_grad
    assert {(name == "MainThread", cores) for name, cores in threads} == {(False, 1)}
    assert torch.get_num_threads() == 2


def test_the_programs_threads_are_put_back_after_an_error_on_either_side(two_threads, monkeypatch):
    monkeypatch.setattr(batches, "CPU_TOKENS", 8)
    network = tiny_checkpoint().network
    with pytest.raises(ZeroDivisionError) as kept:  # as a notebook keeps the traceback
        metrics_of(network, TEXTS, lambda done: done / 0)
    assert (kept.type, torch.get_num_threads()) == (ZeroDivisionError, 2)
    fit_only(network, 0)
    with pytest.raises(torch.OutOfMemoryError):
        metrics_of(network, TEXTS)
    assert torch.get_num_threads() == 2


def test_a_batch_that_does_not_fit_in_memory_is_halved():
    network = tiny_checkpoint().network
    expected = metrics_of(network, TEXTS)
    fit_only(network, 2)
    assert sorted(row for rows, _ in batches.run(network, TEXTS) for row in rows) == list(range(6))
    assert metrics_of(network, TEXTS).overlap == pytest.approx(expected.overlap)
    fit_only(network, 0)
    with pytest.raises(torch.OutOfMemoryError):
        metrics_of(network, TEXTS)
