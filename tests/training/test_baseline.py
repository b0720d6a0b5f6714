import numpy as np

from ssa_core.training import baseline


def test_with_many_labels_the_cheap_fit_is_about_as_good_as_the_exact_one(monkeypatch):
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 40, 1_500)
    cues = [f"cue{label if rng.random() < 0.8 else rng.integers(40)}" for label in labels]
    texts = [[cue, *map(str, rng.integers(0, 300, 5))] for cue in cues]

    def fitted():
        return baseline.Baseline(texts[500:], labels[500:])

    exact = fitted()
    monkeypatch.setattr(baseline, "MAX_LBFGS_SIZE", 1_000)
    cheap = fitted()
    assert cheap._classifier.coef_.nbytes < exact._classifier.coef_.nbytes
    scores = [each.accuracy(texts[:500], labels[:500]) for each in (cheap, exact)]
    assert scores[0] > scores[1] - 0.02 > 0.6
