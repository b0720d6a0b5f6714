import io
from importlib import import_module

import numpy as np
import openpyxl
import pandas as pd
import pytest

import ssa_core
from ssa_core import SSAError
from ssa_core.corpus.predictions import survey_rows
from ssa_core.corpus.survey import disagreements_of
from ssa_core.models.hop_statistics import HopStatistics
from ssa_core.models.model import backend_of
from ssa_core.tables import spreadsheet
from ssa_core.tables.table import read_sheet, read_table
from tests.helpers import ROOT, model_of, tiny_checkpoint

SAMPLE = read_table(ROOT / "app/sample-reviews.csv", label_columns=["sentiment"])


@pytest.fixture(scope="module")
def surveyed(sentiment):
    return ssa_core.survey(sentiment, SAMPLE.texts, SAMPLE.labels), sentiment.analyze_many(
        SAMPLE.texts
    )


def test_the_tables_agree_with_the_texts_read_one_by_one(surveyed):
    survey, results = surveyed
    predictions = pd.Series([result.label for result in results])
    assert survey.texts["prediction"].tolist() == predictions.tolist()
    expected = [(max(r.probabilities.values()), r.overlap, r.penalty) for r in results]
    np.testing.assert_allclose(
        survey.texts[["confidence", "overlap", "penalty"]], expected, rtol=1e-4
    )
    assert survey.accuracy == (predictions == SAMPLE.labels).mean()
    assert (
        survey.confusion.to_numpy().tolist()
        == pd.crosstab(pd.Series(SAMPLE.labels), predictions).to_numpy().tolist()
    )
    np.testing.assert_allclose(
        survey.redundancy, np.mean([r.redundancy for r in results], axis=0), atol=1e-5
    )


@pytest.mark.parametrize("hop", [None, 2])
def test_neighbours_are_the_nearest_by_cosine(surveyed, hop):
    survey, results = surveyed
    M = np.array([result.M.ravel() if hop is None else result.M[hop] for result in results])
    M /= np.linalg.norm(M, axis=1, keepdims=True)
    nearest = survey.neighbours(7, hop)
    np.testing.assert_allclose(nearest["cosine"], np.sort(M @ M[7])[::-1][1:6], atol=1e-3)
    np.testing.assert_allclose(nearest["cosine"], (M @ M[7])[nearest.index], atol=1e-3)


def test_the_map_is_the_first_two_principal_components(surveyed):
    survey, results = surveyed
    M = np.array([result.M.ravel() for result in results])
    axes, lengths, _ = np.linalg.svd(M - M.mean(axis=0), full_matrices=False)
    np.testing.assert_allclose(
        survey.map[["x", "y"]].abs(), np.abs(axes * lengths)[:, :2], atol=0.02
    )


def test_a_large_table_keeps_M_for_a_seeded_sample_only(sentiment, monkeypatch):
    module = import_module("ssa_core.corpus.survey")
    monkeypatch.setattr("ssa_core.corpus.survey_run.SAMPLE", 30)
    monkeypatch.setattr(module, "CHARACTERS_AT_ONCE", 500)
    first, again = (ssa_core.survey(sentiment, SAMPLE.texts) for _ in range(2))
    assert (len(first.texts), len(first.map), first.accuracy) == (120, 30, None)
    assert first.map.index.equals(again.map.index)
    outside = min(set(range(120)) - set(first.map.index))
    assert set(first.neighbours(outside).index) < set(first.map.index)


def test_a_text_that_cannot_be_read_is_reported_and_stops_nothing(sentiment):
    survey = ssa_core.survey(sentiment, ["", "Lovely", "!" * 6000, None], ["Positive"] * 4)
    assert survey.texts["problem"].notna().tolist() == [True, False, True, True]
    assert (survey.accuracy, len(survey.map), len(survey.hops)) == (1, 1, 8)
    assert survey.neighbours(1).empty


def test_labels_that_are_not_the_models_are_refused_and_never_scored_as_wrong(sentiment):
    with pytest.raises(SSAError, match=r'no label "1".*"negative"'):
        ssa_core.survey(sentiment, ["good"], [1])


def test_disagreements_are_the_texts_with_different_predictions(surveyed, sentiment_off):
    survey, results = surveyed
    others = sentiment_off.analyze_many(SAMPLE.texts)
    expected = [i for i in range(120) if results[i].label != others[i].label]
    assert expected
    assert (
        survey.disagreements(ssa_core.survey(sentiment_off, SAMPLE.texts)).index.tolist()
        == expected
    )
    with pytest.raises(SSAError, match="different labels"):
        survey.disagreements(ssa_core.survey(model_of("t", tiny_checkpoint()), SAMPLE.texts))


def test_a_profile_tells_a_hop_that_follows_a_word_from_one_that_parks_or_copies():
    model = model_of("tiny", tiny_checkpoint(r=4))
    tally = HopStatistics(backend_of(model).vocabulary(), 4, 8)
    for i in range(8):
        n = 10 + i % 2
        A = np.zeros((1, 4, n), dtype=np.float32)
        A[0, 0, i], A[0, 1, -2], A[0, 2:] = 1, 1, 1 / n
        tally.add(
            [i],
            [backend_of(model).vocabulary().encode(["the"] * i + ["good"] + ["the"] * (n - 1 - i))],
            A,
        )
    hops = tally.table()
    assert hops.loc[1, "words"] == ["good"]
    assert hops["flag"].tolist() == [
        "",
        "Sits on token 2 from the end in 100% of texts.",
        "Copies hop 4 (mean cosine 1.00).",
        "Copies hop 3 (mean cosine 1.00).",
    ]
    assert np.argmax(hops.loc[2, "where"]) == 6
    np.testing.assert_allclose(hops.loc[3, "where"], 1, rtol=1e-6)


def test_downloads_keep_the_users_columns_and_hold_no_formula(sentiment, tmp_path):
    (tmp_path / "t.csv").write_text("=id,text,delta\n007,=1+1 is \x07great,-3\n8,@home was bad,4")
    table = read_table(tmp_path / "t.csv")
    rows = list(
        survey_rows(
            read_sheet(tmp_path / "t.csv"), table, {"s": ssa_core.survey(sentiment, table.texts)}
        )
    )
    read = pd.read_csv(io.BytesIO(spreadsheet.as_delimited(rows, ",").content), dtype=str)
    assert list(read)[:4] == ["'=id", "text", "delta", "prediction (s)"]
    assert read.iloc[0, :4].tolist() == ["007", "'=1+1 is \x07great", "-3", "positive"]
    sheet = openpyxl.load_workbook(io.BytesIO(spreadsheet.as_xlsx(rows))).active
    assert {cell.data_type for row in sheet for cell in row} == {"s", "n"}
    (tmp_path / "back.xlsx").write_bytes(spreadsheet.as_xlsx(rows))
    assert read_table(tmp_path / "back.xlsx", "text", ["delta"]).texts == table.texts
    assert not spreadsheet.fits_xlsx([["a" * 40_000]])


def test_disagreements_follow_the_labels_that_were_matched(sentiment):
    texts = ["Wonderful food, perfect service!", "Disgusting food and rude service. Never again."]
    ours, stars = ssa_core.survey(sentiment, texts), ssa_core.survey(ssa_core.load("stars"), texts)
    assert list(stars.texts["prediction"]) == ["5", "1"]
    assert disagreements_of(ours, stars, {("positive", "5"), ("negative", "1")}).empty
    assert list(disagreements_of(ours, stars, {("positive", "5"), ("negative", "2")}).index) == [1]
