import numpy as np

import ssa_core
from ssa_core.corpus.survey_run import SurveyRun
from tests.helpers import ROOT


def test_a_model_without_a_gradient_is_probed_once_for_a_table(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "app")
    from views.dataset.table_state import SurveyJob

    calls = []

    def forward(tokens):
        calls.append(tokens)
        return np.full(len(tokens), 1 / len(tokens)), np.array([0.0, 2.0])

    job = SurveyJob(SurveyRun(ssa_core.wrap(forward), ["good soup", "bad soup"]))
    assert not job.has_key_words
    assert calls
    calls.clear()
    assert not job.has_key_words
    assert calls == []
