import numpy as np
import pytest
import torch

from ssa_core.network.batches import pad
from ssa_core.network.config import Settings
from ssa_core.training.loop import Examples, NonFiniteLoss, TrainingRun
from tests.helpers import fit_only, metrics_of, tiny_checkpoint


def toy_examples(count, seed):
    """The label is whether word 2 is there. Words 15 and 16 never are."""
    rng = np.random.default_rng(seed)
    texts = [rng.integers(2, 15, rng.integers(8, 12), dtype=np.int32) for _ in range(count)]
    return Examples(texts, np.array([[int(2 in text)] for text in texts]))


TRAIN, DEV = toy_examples(256, 0), toy_examples(100, 1)


def train_run(**settings):
    settings = Settings(**{"epochs": 6, "batch_size": 32, "learning_rate": 0.03} | settings)
    run = TrainingRun(tiny_checkpoint().network, settings)
    for _ in range(settings.epochs):
        run.epoch(TRAIN, DEV, lambda point: None)
    return run


def test_it_learns_and_either_term_draws_the_hops_apart():
    off = train_run(penalty=0).history[-1]
    assert off.accuracy > 0.95
    for term in ("frobenius", "kl"):
        assert train_run(penalty=0.5, term=term).history[-1].overlap < off.overlap / 2


def test_a_seed_decides_the_weights():
    first, again, other = (train_run(epochs=1, seed=seed).best for seed in (1, 1, 2))
    torch.testing.assert_close(first, again, rtol=0, atol=0)
    assert not torch.equal(first["encoder.vectors"], other["encoder.vectors"])


def test_words_that_the_data_lacks_keep_their_vectors():
    before = tiny_checkpoint().network.encoder.vectors
    assert torch.equal(train_run(epochs=1).best["encoder.vectors"][15:], before[15:])


def test_the_best_epoch_is_kept_when_a_later_one_is_worse():
    run = train_run(penalty=0)
    run.settings = Settings(epochs=40, batch_size=16, learning_rate=0.03)
    run.epoch(TRAIN._replace(labels=1 - TRAIN.labels), DEV, lambda point: None)
    best = max(point.accuracy or 0 for point in run.history)
    assert run.history[-1].accuracy < best
    run.network.load_state_dict(run.best)
    assert (metrics_of(run.network, DEV.texts).predictions == DEV.labels).mean() == best


def test_weights_that_blow_up_stop_the_run():
    with pytest.raises(NonFiniteLoss):
        train_run(learning_rate=1000)


def test_a_step_that_runs_out_of_memory_is_made_from_halves_with_the_same_gradient():
    ids, labels = pad(TRAIN.texts[:7]), torch.from_numpy(TRAIN.labels[:7])
    whole, halved = (
        TrainingRun(tiny_checkpoint().network, Settings(penalty=0.1)) for _ in range(2)
    )
    fit_only(halved.network, 2)
    torch.testing.assert_close(halved.step(ids, labels, 0.01), whole.step(ids, labels, 0.01))
    torch.testing.assert_close(
        *([p.grad for p in run.network.parameters()] for run in (halved, whole))
    )


def test_texts_below_the_shortest_penalised_length_train_as_with_no_penalty():
    exempt, off = (
        train_run(epochs=1, penalty=1, shortest_penalised=12),
        train_run(epochs=1, penalty=0),
    )
    torch.testing.assert_close(exempt.best, off.best)
