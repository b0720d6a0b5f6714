import copy
import errno
import gc
import io
import multiprocessing
import os
import pickle
import warnings
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import torch

import ssa_core
from ssa_core import SSAError
from ssa_core.corpus import embedding_store
from ssa_core.corpus.search import Search
from tests.helpers import WORDS, model_of, tiny_checkpoint

MODEL = model_of("tiny", tiny_checkpoint())
_random = np.random.default_rng(0)
TEXTS = [" ".join(_random.choice(WORDS, _random.integers(4, 12))) for _ in range(200)]
QUERY = "the service was not good"


@pytest.fixture
def on_disk(monkeypatch):
    """Even a small table goes to a file, which is read some thirty rows at a time."""
    monkeypatch.setattr(embedding_store, "MEMORY_BYTES", 0)
    monkeypatch.setattr(embedding_store, "WINDOW_BYTES", 2_000)


def cosines_with(query, hop, model=MODEL):
    M = model.embed([query, *TEXTS]).astype(float)
    M = M.reshape(len(M), -1) if hop is None else M[:, hop]
    M /= np.linalg.norm(M, axis=1, keepdims=True)
    return pd.Series(M[1:] @ M[0])


@pytest.mark.parametrize("hop", [None, 2])
@pytest.mark.parametrize("is_on_disk", [False, True])
def test_it_finds_the_nearest_of_all_rows_and_not_of_the_sample(
    hop, is_on_disk, request, monkeypatch
):
    if is_on_disk:
        request.getfixturevalue("on_disk")
    monkeypatch.setattr("ssa_core.corpus.survey_run.SAMPLE", 3)
    found = ssa_core.survey(MODEL, TEXTS).search(QUERY, hop, count=8)
    expected = cosines_with(QUERY, hop).nlargest(8)
    assert found.index.tolist() == expected.index.tolist()
    assert found["text"].tolist() == [TEXTS[row] for row in expected.index]
    np.testing.assert_allclose(found["cosine"], expected, atol=3e-4)


def test_cosines_closer_than_half_precision_can_tell_keep_their_order():
    M = torch.tensor([[[1, sideways / 1_000]] for sideways in (9, 3, 7, 5)])
    store = embedding_store.EmbeddingStore(*M.shape)
    store.add(np.arange(4), M)
    rows, cosines = store.candidates(np.float32([[1, 0]]), slice(None), 4)
    assert rows[np.argsort(-cosines)].tolist() == [1, 3, 2, 0]


def test_a_row_leaves_out_itself_and_unreadable_rows_but_not_its_copy():
    survey = ssa_core.survey(MODEL, ["good food", "", "slow service", "good food"])
    assert survey.search(np.int64(0), count=9).index.tolist() == [3, 2]
    assert survey.search("good food", count=2).index.tolist() == [0, 3]
    assert survey.search(0, count=0).empty
    assert ssa_core.survey(MODEL, ["good food"]).search(0).empty


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((1,), "row cannot be read"),
        ((2,), 'no row "2"'),
        ((True,), "no row"),
        ((None,), "Give a text, or a row"),
        ((" ",), "no words|empty"),
        (("good", 3), 'no hop "3"'),
        (("good", None, -1), "count cannot be -1"),
    ],
)
def test_what_cannot_be_searched_for_is_refused(arguments, message):
    with pytest.raises(SSAError, match=message):
        ssa_core.survey(MODEL, ["good food", ""]).search(*arguments)


def test_a_model_without_M_says_so():
    model = ssa_core.wrap(lambda tokens: np.ones(len(tokens)) / len(tokens))
    with pytest.raises(SSAError, match="does not give the embedding M"):
        ssa_core.survey(model, ["good food"]).search("good")


@pytest.mark.parametrize(
    ("sizes", "hop"), [({}, None), ({}, 1), ({"pooling": "max", "r": 1}, None)]
)
def test_the_shares_of_either_texts_tokens_add_up_to_the_cosine(sizes, hop):
    model = model_of("tiny", tiny_checkpoint(**sizes))
    matches = list(Search(ssa_core.survey(model, TEXTS)._run, QUERY, hop).matches(range(9)))
    expected = cosines_with(QUERY, hop, model)[:9]
    np.testing.assert_allclose([m.found.shares.sum() for m in matches], expected, atol=1e-5)
    np.testing.assert_allclose([m.query.shares.sum() for m in matches], expected, atol=1e-5)


def test_each_hop_of_aspects_matches_its_own_words_and_warns_where_it_has_none():
    texts = [
        "The soup was bland, but our waiter was kind.",
        "Great pizza but the service was rude.",
    ]
    survey, food, service = ssa_core.survey(ssa_core.load("aspects"), texts), 2, 4
    query = "The pasta was bland and the service was slow."
    with warnings.catch_warnings(action="error"):
        by_food, by_service = (survey.search(query, hop).iloc[0] for hop in (food, service))
        survey.search("Great pizza.")
    assert (by_food.name, by_food.matched[0], by_food.query_matched[0]) == (0, "soup", "pasta")
    assert (by_service.name, by_service.matched[0]) == (1, "service")
    with pytest.warns(UserWarning, match="nothing of its kind"):
        survey.search("Great pizza.", service)


def test_a_query_of_unknown_words_gets_a_warning():
    with pytest.warns(UserWarning, match="result means little"):
        ssa_core.survey(MODEL, TEXTS[:3]).search("billed twice")


@pytest.mark.usefixtures("on_disk")
def test_a_copy_or_a_pickle_outlives_the_survey_whose_file_goes_with_it():
    survey = ssa_core.survey(MODEL, TEXTS)
    expected, file = survey.search(QUERY), survey._run.embeddings._file
    pd.testing.assert_frame_equal(copy.deepcopy(survey).search(QUERY), expected)
    pickled = pickle.dumps(survey)
    del survey
    gc.collect()
    assert file.closed
    pd.testing.assert_frame_equal(pickle.loads(pickled).search(QUERY), expected)


@pytest.mark.usefixtures("on_disk")
def test_threads_and_a_forked_process_search_at_once():
    survey = ssa_core.survey(MODEL, TEXTS)

    def nearest(row):
        return survey.search(row).index.tolist()

    def in_child():
        assert list(map(nearest, range(8))) == expected

    expected, child = list(map(nearest, range(8))), None
    if hasattr(os, "fork"):
        (child := multiprocessing.get_context("fork").Process(target=in_child)).start()
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(nearest, range(8))) == expected
    if child:
        child.join()
        assert child.exitcode == 0


@pytest.mark.usefixtures("on_disk")
def test_the_hosts_autocast_changes_no_cosine():
    survey = ssa_core.survey(MODEL, TEXTS)
    expected = survey.search(QUERY)
    with torch.autocast("cpu"), torch.inference_mode():
        pd.testing.assert_frame_equal(ssa_core.survey(MODEL, TEXTS).search(QUERY), expected)


class SmallDisk(io.BytesIO):
    def write(self, content):
        if self.tell() > 2_000:
            raise OSError(errno.ENOSPC, "No space left on device")
        return super().write(content)


@pytest.mark.usefixtures("on_disk")
def test_a_disk_that_fills_is_freed_and_stops_only_the_search(monkeypatch):
    disk = SmallDisk()
    monkeypatch.setattr("tempfile.TemporaryFile", lambda **_: io.BufferedWriter(disk))
    monkeypatch.setattr("ssa_core.corpus.survey.CHARACTERS_AT_ONCE", 500)
    survey = ssa_core.survey(MODEL, TEXTS)
    assert disk.closed
    assert survey.texts["prediction"].notna().all()
    assert len(survey.neighbours(0)) == 5
    with pytest.raises(SSAError, match=r"cannot be searched.*No space left"):
        survey.search(0)


@pytest.mark.usefixtures("on_disk")
def test_it_never_takes_most_of_the_free_space(monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=20_000))
    with pytest.raises(SSAError, match="half of the free space"):
        ssa_core.survey(MODEL, TEXTS).search(0)
