import dataclasses
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import ssa_core
from ssa_core import SSAError
from ssa_core.common import limits
from ssa_core.network import devices, penalties
from ssa_core.nn import penalty
from ssa_core.render.alignment import align
from ssa_core.results.exports import SUFFIXES, scene
from tests.helpers import SENTENCE, model_of, network_of, tiny_checkpoint

PIECES = "[CLS] the food was wonder ##ful , but the service was pain ##fully slow . [SEP]".split()  # noqa: SIM905
TWO = [[0.5, 0.25, 0.25], [0, 0, 1]]


def even(tokens, name="mine"):
    return ssa_core.view(tokens, np.full(len(tokens), 1 / len(tokens)), name)


def test_a_view_has_the_figures_of_the_formulas():
    seen = ssa_core.view(["a", "b", "c"], TWO)
    assert (seen.tokens, seen.notes, seen.A.dtype) == (["a", "b", "c"], [], np.float32)
    assert seen.redundancy.tolist() == [[0.375, 0.25], [0.25, 1]]
    assert (seen.focus, seen.shared, seen.penalty) == (0.625**2, 0.125, 0.625**2 + 0.125)
    assert seen.overlap == pytest.approx(0.25 / 0.375**0.5)
    assert list(seen.table()) == ["position", "token", "hop 1", "hop 2", "mean", "checkpoint"]
    np.testing.assert_array_equal(seen.figure().data[0].z, TWO)


@pytest.mark.parametrize("r", [1, 2, 30])
def test_the_figures_without_torch_are_those_that_training_uses(r):
    A = torch.randn(r, 9, generator=torch.Generator().manual_seed(r)).mul(3).softmax(dim=-1)
    seen = ssa_core.view(list("abcdefghi"), A)
    focus = sum(penalty(hop[None]).item() for hop in A)  # one hop alone shares nothing
    assert seen.focus == pytest.approx(focus, abs=1e-4)
    assert seen.shared == pytest.approx(penalty(A).item() - focus, abs=1e-4)
    assert seen.overlap == pytest.approx(penalties.overlap(A).item(), abs=1e-4)


@pytest.mark.parametrize(
    "convert",
    [
        np.array,
        lambda A: pd.DataFrame(A).convert_dtypes(),
        lambda A: torch.tensor(A, requires_grad=True) * 1,
        lambda A: torch.tensor(A, dtype=torch.bfloat16),
        lambda A: torch.tensor(A).to_sparse(),
        lambda A: [torch.tensor(row, dtype=torch.float, requires_grad=True) for row in A],
        lambda A: torch.tensor(A, requires_grad=True, device=devices.choose()),
    ],
)
def test_any_kind_of_matrix_will_do(convert):
    assert ssa_core.view(np.array(["a", "b", "c"]), convert(TWO)).A.tolist() == TWO


def test_a_view_is_frozen():
    tokens, A = ["a", "b", "c"], np.array(TWO, np.float32)
    seen = ssa_core.view(tokens, A)
    A[:], tokens[0] = 0, "x"
    seen.A[:], seen.tokens[1] = 0, "y"
    assert (seen.tokens, seen.A.tolist()) == (["a", "b", "c"], TWO)
    with pytest.raises(dataclasses.FrozenInstanceError):
        seen.attention.A = A
    with pytest.raises(ValueError, match="read-only"):
        seen.attention.A[0, 0] = 1


def test_a_result_does_not_follow_later_changes_to_the_weights():
    stored = tiny_checkpoint()
    model = model_of("tiny", stored)
    expected, result = model.analyze(SENTENCE), model.analyze(SENTENCE)
    before = expected.evidence, expected.what_if([1], [0])
    with torch.no_grad():
        for weights in [*stored.network.parameters(), *network_of(model).parameters()]:
            weights.add_(1)
    np.testing.assert_array_equal(result.evidence, before[0])
    assert result.what_if([1], [0]) == before[1]


@pytest.mark.parametrize(
    ("tokens", "A", "message"),
    [
        ("abc", np.transpose(TWO), r"\(3, 2\).*transposed"),
        ("abc", [TWO], r"\(1, 2, 3\).*batch"),
        ("abcd", TWO, r"\(2, 3\).*4 tokens"),
        ("abc", np.zeros((0, 3)), r"\(0, 3\)"),
        ("abc", [[1, 0, 0], [1, 0]], "differ in length"),
        ("abc", [0.5, -0.1, 0.6], r'A\[0, 1\] is -0.1, at "b".*negative'),
        ("abc", [[1, 0, 0], [0, 0, np.nan]], r'A\[1, 2\] is NaN, at "c"'),
        ("abc", [1, None, 0], r"A\[0, 1\] is NaN"),
        ("abc", [1, np.inf, 0], "is inf"),
        ("abc", [1, 1e30, 0], "limit for a weight"),
        ("abc", ["1", "0", "0"], "real numbers"),
        ("abc", None, "not None"),
        ("abc", torch.empty(3, device="meta"), "no numbers"),
        ("abc", np.ones((limits.HOPS + 1, 3)), "limit is 256"),
        ([101, 7], [1, 0], r"tokens\[0\].*not as its id"),
        ("", [], "0 tokens"),
        ("a" * 5001, np.ones(5001), "limit of 5,000"),
        (["a" * 50_001], [1], "limit is 50,000"),
    ],
    ids=range(18),
)
def test_what_is_wrong_with_a_matrix_is_named(tokens, A, message):
    with pytest.raises(SSAError, match=message):
        ssa_core.view(list(tokens), A)


def test_rows_that_do_not_sum_to_one_get_a_note_and_stay_as_they_are():
    seen = ssa_core.view(["a", "b"], [[0.5, 0.5], [3, 1], [0, 0]])
    assert "2 rows of 3; hop 2 sums to 4.00" in seen.notes[0]
    assert (seen.A[1].tolist(), seen.overlap) == ([3, 1], pytest.approx(2 / 5**0.5 / 3))
    (pane,) = scene(seen).panes
    assert (pane.notes, pane.maps["attention"].hops.top) == (seen.notes, 3)
    assert "weight of 1" not in pane.maps["attention"].meaning
    assert "transposed" in ssa_core.view(["a", "b"], [[0.9, 0.8], [0.1, 0.2]]).notes[0]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_export_takes_a_view_alone_or_beside_a_result(suffix, sentiment, tmp_path):
    zero = ssa_core.view(["<s>", "", " ", "\n", "\udc80"], np.zeros((2, 5)))
    for subject in (even(PIECES), even(PIECES).against(sentiment.analyze(SENTENCE)), zero):
        subject.save(path := tmp_path / f"a{suffix}")
        if suffix not in (".pdf", ".png", ".npz", ".html"):
            content = path.read_text("utf-8")
            assert subject is zero or "[CLS]" in content
            assert "nan" not in content.lower()
        assert path.stat().st_size > 100


def test_what_takes_a_network_is_absent_or_refused(tmp_path):
    seen = even(PIECES)
    assert [stat.name for stat in scene(seen).panes[0].stats] == ["Overlap", "Penalty P"]
    seen.save(tmp_path / "a.json")
    assert not {"label", "evidence", "M"} & json.loads((tmp_path / "a.json").read_text()).keys()
    for refused in (
        lambda: seen.figure("M"),
        lambda: seen.save(tmp_path / "a.svg", show="evidence"),
    ):
        with pytest.raises(SSAError, match="takes a network"):
            refused()


@pytest.mark.parametrize(
    ("theirs", "labels"),
    [
        ("[CLS] the cafe wasn ' t wonder ##ful [SEP]", "[CLS] The café wasn’t wonderful [SEP]"),
        (
            "<s> The Ġcaf Ã© Ġwasn 't Ġwonderful </s>",
            "<s> The café wasn’t wonderful </s>",
        ),
        ("▁The ▁ca fé ▁wasn’t ▁wonder ful", "The café ▁wasn’t wonderful"),
        ("The Ġcaf Ã © Ġwasn âĢ Ļ t Ġwonderful", "The café wasn’t wonderful"),
        ("the</w> ca fe</w> wasn't</w> wonderful</w>", "The café wasn't</w> wonderful"),
        ("[PAD] " * 30 + "the ca@@ fé was n't", "[PAD] " * 30 + "The café was n’t wonderful"),
        ("the [UNK] was n't wonderful", "The café / [UNK] was n’t wonderful"),
        ("The café was n’t so wonderful", "The café was n’t so wonderful"),
    ],
)
def test_two_cuts_of_a_text_are_matched_word_by_word(sentiment, theirs, labels):
    result = sentiment.analyze("The café wasn’t wonderful")
    drawn = scene(result.against(even(theirs.split())))
    assert " ".join(drawn.difference.labels) == labels
    assert drawn.panes[1].tokens == theirs.split()
    assert drawn.difference.shading.values.sum() == pytest.approx(0, abs=1e-5)


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("[CLS] it wasn ' t wonder ##ful ' ### [SEP] [PAD]", "it wasn't wonderful ' ###"),
        ("<s> It Ġwasn âĢ Ļ t ĠcafÃ© Ċ å¥ ½ </s>", "It wasn’t café\n好"),
        ("▁It ▁was n ' t <unk> ▁good", "It wasn't \ufffd good"),
        ("dread@@ ful tea", "dreadful tea"),
        ("dread ful</w> tea</w>", "dreadful tea"),
    ],
)
def test_the_text_is_put_together_as_it_was_typed(tokens, text):
    assert even(tokens.split()).text == text


def test_the_difference_adds_up_the_pieces_of_a_word():
    words = ssa_core.view(["so", "good"], [0.25, 0.75], "words")
    pieces = ssa_core.view(["[CLS]", "so", "go", "##od"], [0.5, 0.25, 0.125, 0.125], "pieces")
    drawn = scene(words.against(pieces))
    assert [pane.groups for pane in drawn.panes] == [[1, 2], [0, 1, 2, 2]]
    assert drawn.difference.shading.values.tolist() == [[0.5, 0, -0.5]]
    assert (pieces.text, words.against(pieces).differences) == ("so good", {})


def test_different_texts_are_not_matched_and_the_penalty_gets_no_credit(sentiment, sentiment_off):
    comparison = sentiment.analyze(SENTENCE).against(sentiment_off.analyze("Who is at my door?"))
    assert comparison.verdict.startswith("These are different texts. In sentiment, ")
    assert scene(comparison).difference is None
    near = sentiment.analyze("The soup was good").against(sentiment_off.analyze("The soup was bad"))
    assert "penalty" not in near.verdict
    assert scene(near).difference.labels[-1] == "good / bad"


TOKENS = st.lists(
    st.sampled_from(["a", "b", "ab", "##b", "Ġa", "Ã", "©", "[CLS]", "", " "]), min_size=1
)


@given(TOKENS, TOKENS)
def test_every_token_falls_in_one_group_in_order(left, right):
    alignment = align(even(left).attention, even(right).attention)
    for tokens, groups in zip((left, right), alignment.groups, strict=True):
        assert (len(groups), groups) == (len(tokens), sorted(groups))
    assert {*alignment.groups[0], *alignment.groups[1]} == set(range(len(alignment.labels)))


def test_a_picture_needs_neither_torch_nor_spacy(tmp_path):
    script = "import sys; sys.modules.update(torch=None, spacy=None); import ssa_core; "
    script += "a = ssa_core.view(['a', 'b'], [0.5, 0.5]); a.against(a).save('a.html')"
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert "data-ssa-scene" in (tmp_path / "a.html").read_text("utf-8")
