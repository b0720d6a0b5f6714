import shutil

import numpy as np
import pytest

import ssa_core
from ssa_core import SSAError
from ssa_core.corpus.line_reader import LineReader
from ssa_core.results.exports import scene
from ssa_core.text.line_splitting import split_lines
from tests.awkward import AWKWARD
from tests.helpers import SENTENCE


def test_a_result_has_the_documented_shapes_and_identities(sentiment):
    result = sentiment.analyze(SENTENCE)
    A = result.A.astype(np.float64)
    unit = A / np.linalg.norm(A, axis=1, keepdims=True)
    assert result.tokens[:5] == ["The", "food", "was", "wonderful", ","]
    assert (result.H.shape, result.A.shape, result.M.shape) == ((12, 192), (8, 12), (8, 192))
    assert {x.dtype.name for x in (result.H, result.A, result.M, result.redundancy)} == {"float32"}
    np.testing.assert_allclose(result.M, A @ result.H, atol=1e-6)
    np.testing.assert_allclose(result.redundancy, A @ A.T, atol=1e-6)
    assert result.penalty == pytest.approx(((A @ A.T - np.eye(8)) ** 2).sum(), rel=1e-5)
    assert result.overlap == pytest.approx(((unit @ unit.T).sum() - 8) / 56, rel=1e-5)
    assert sum(result.probabilities.values()) == pytest.approx(1)
    assert result.label == max(result.probabilities, key=result.probabilities.get)


def test_many_texts_come_back_in_order_and_as_if_read_alone(sentiment):
    texts = list(AWKWARD.values())
    for text, result in zip(texts, sentiment.analyze_many(iter(texts)), strict=True):
        alone = sentiment.analyze(text)
        assert result.tokens == alone.tokens
        np.testing.assert_allclose(result.A, alone.A, atol=1e-5)
        np.testing.assert_allclose(result.A.sum(axis=1), 1, atol=1e-4)
        assert result.probabilities == pytest.approx(alone.probabilities, abs=1e-5)
    assert sentiment.analyze_many([]) == []


def test_analyze_many_names_the_text_that_it_cannot_read(sentiment):
    with pytest.raises(SSAError, match=r"texts\[1\].*empty"):
        sentiment.analyze_many(["good", " "])
    with pytest.raises(SSAError, match="list of texts"):
        sentiment.analyze_many("good")


def test_typography_changes_what_is_shown_and_not_what_is_read(sentiment):
    plain, typed = map(sentiment.analyze, ['it isn\'t "good"', "\ufeffIT\u00a0ISN’T “GO\u00adOD”"])
    assert typed.tokens == ["IT", "IS", "N’T", "“", "GO\u00adOD", "”"]
    assert typed.probabilities == plain.probabilities
    np.testing.assert_array_equal(typed.A, plain.A)


def test_one_token_takes_all_the_weight_and_the_floor_under_P_is_told_beside_P(sentiment):
    result = sentiment.analyze("Superb")
    assert result.A.tolist() == [[1.0]] * 8
    assert result.notes == []
    assert "cannot be under 56.00" in scene(result).panes[0].stats[-1].meaning


def test_a_text_in_another_language_gets_a_note(sentiment):
    assert sentiment.analyze(SENTENCE).notes == []
    assert "checkpoint chinese" in sentiment.analyze(AWKWARD["chinese"]).notes[0]
    note = sentiment.analyze(AWKWARD["hebrew"]).notes[0]
    assert "knows none of this text" in note
    assert "chinese" not in note


def test_only_a_changed_line_is_read_again_unless_the_model_or_the_target_changes(sentiment):
    reader, aspects = LineReader(), ssa_core.load("aspects")
    good, _ = reader.read(sentiment, ["good", "ba"])
    bad, same, twice = reader.read(sentiment, ["bad", "good", "good"])
    assert same is good is twice
    assert bad.prediction.startswith("negative")
    for target in (None, "food"):
        (fresh,) = LineReader().read(aspects, ["good"], target)
        assert reader.read(aspects, ["good"], target) == [fresh] != [good]


def test_a_line_that_is_too_long_does_not_stop_the_others(sentiment):
    texts = split_lines(f"good\n\n{'!' * 6000}\r\nvery bad")
    first, second, third = LineReader().read(sentiment, texts)
    assert (first.tokens, third.tokens) == (["good"], ["very", "bad"])
    assert "6,000 tokens" in second.gaps[0]
    assert len(split_lines("a\n" * 200)) == 200
    with pytest.raises(SSAError, match="limit of 200 lines"):
        split_lines("a\n" * 201)
    assert len(split_lines(f"{'extraordinarily ' * 150}\n" * 200)) == 200
    with pytest.raises(SSAError, match="in all, and the limit is 500,000"):
        split_lines(f"{'a' * 3000}\n" * 200)


def test_a_checkpoint_loads_by_path_and_by_name_from_the_users_folder(tiny_file, home):
    assert ssa_core.load(tiny_file).labels == ssa_core.load(str(tiny_file)).labels == ["no", "yes"]
    home.mkdir()
    for name in ("mine.v2", "sentiment"):
        shutil.copy(tiny_file, home / f"{name}.safetensors")
    assert ssa_core.available()[0] == "sentiment"
    assert ssa_core.available()[-2:] == ["mine.v2", "sentiment-own"]
    assert ssa_core.load("mine.v2").labels == ["no", "yes"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("sentimnt", '"sentimnt".*sentiment-off'),
        ("a/b.safetensors", "No such file"),
        ("a\0b/c", "Check the path|damaged"),
        (3, "name or a path"),
    ],
)
def test_a_wrong_name_is_refused(name, message):
    with pytest.raises(SSAError, match=message):
        ssa_core.load(name)
