"""The embeddings of all open tabs share a bound on disk."""

import pytest

from ssa_core import SSAError
from ssa_core.corpus.search import Search
from ssa_core.corpus.survey_run import SurveyRun
from tests.helpers import ROOT, model_of, tiny_checkpoint


def test_a_tab_past_the_bound_gets_its_survey_and_no_search_until_there_is_room(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "app")
    import memory_quota
    from views.dataset import survey_runner
    from views.dataset.table_state import TableState

    monkeypatch.setattr("ssa_core.corpus.embedding_store.MEMORY_BYTES", 0)
    monkeypatch.setattr(memory_quota, "LOCAL_DISK_BYTES", 200)
    monkeypatch.setattr(memory_quota, "_usage", {})
    monkeypatch.setattr("widgets.access.read_only", lambda: False)
    monkeypatch.setattr(survey_runner, "table_state", TableState)
    model = model_of("tiny", tiny_checkpoint())

    def read_in(tab, texts):
        monkeypatch.setattr("state.session_id", lambda: tab)
        run = SurveyRun(model, texts)  # 60 bytes a text
        survey_runner._reserve_disk([run])
        run.step()
        assert (run.predictions >= 0).all()
        return Search(run, "good").nearest(5)

    assert len(read_in("first", ["good", "bad"])) == 2
    with pytest.raises(SSAError, match=r"cannot be searched.*all open tabs"):
        read_in("second", ["good", "bad"])
    read_in("first", ["good"])
    assert len(read_in("second", ["good", "bad"])) == 2
