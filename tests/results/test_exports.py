import csv
import io
import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest

import ssa_core
from ssa_core import SSAError
from ssa_core.render.display_options import DisplayOptions
from ssa_core.render.shading import shade_colour, to_hex
from ssa_core.render.static.typeset import wrap_tokens
from ssa_core.results.exports import export, scene
from tests.awkward import AWKWARD
from tests.helpers import SENTENCE


@pytest.fixture(scope="module")
def comparisons(sentiment, sentiment_off):
    return {
        name: ssa_core.compare(text, sentiment, sentiment_off) for name, text in AWKWARD.items()
    }


@pytest.mark.parametrize("name", AWKWARD)
def test_each_data_format_opens_with_the_results_own_values(comparisons, name, tmp_path):
    comparison = comparisons[name]
    result = comparison.left
    for subject in (result, comparison):
        for suffix in ("json", "npz", "csv", "svg"):
            subject.save(tmp_path / f"a.{suffix}")
        record, arrays = json.loads((tmp_path / "a.json").read_text()), np.load(tmp_path / "a.npz")
        for read in (record, arrays):
            assert (list(read["tokens"]), read["checkpoint"], read["label"]) == (
                result.tokens,
                "sentiment",
                result.label,
            )
            for matrix in ("A", "M", "redundancy"):
                np.testing.assert_array_equal(read[matrix], getattr(result, matrix))
        rows = list(csv.DictReader(io.StringIO((tmp_path / "a.csv").read_text("utf-8-sig"))))
        assert len(rows) == len(result.tokens) * (1 if subject is result else 2)
        assert not any(re.match(r"[=@]|[-+](?!\d+$)", row["token"]) for row in rows)
        assert float(rows[0]["hop 2"]) == result.A[1, 0]
        written = "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext()).replace(
            "\n", ""
        )
        assert "".join(scene(result).panes[0].tokens) in written
    np.testing.assert_array_equal(arrays["right_A"], comparison.right.A)
    assert record["verdict"] == comparison.verdict


def test_a_picture_follows_the_chosen_hop_and_mode(sentiment):
    result = sentiment.analyze(SENTENCE)
    shading = scene(result).panes[0].maps["evidence"].hops
    hop, token = np.unravel_index(np.abs(shading.levels).argmax(), shading.levels.shape)
    view = DisplayOptions("evidence", "cosine", [[int(hop)]])
    level = int(shading.levels[hop, token])
    colour = to_hex(shade_colour(shading.legend.hue(level), level))
    assert (
        rf"{{{colour[1:].upper()}}}{{{result.tokens[token]}}}"
        in export(result, ".tex", view).decode()
    )
    figure = export(result, ".svg", view).decode()
    assert f"hop {hop + 1}, evidence" in figure
    assert ">cosine<" in figure


def test_words_are_laid_out_in_their_own_direction():
    def left_to_right(tokens):
        return [
            w.text
            for w in sorted(wrap_tokens(tokens, [" "] * len(tokens), 10, 500), key=lambda w: w.x)
        ]

    assert left_to_right(["a", "אחד", "שתיים", "b"]) == ["a", "שתיים", "אחד", "b"]
    assert left_to_right(["אחד", "a", "b", "שתיים"]) == ["שתיים", "a", "b", "אחד"]


def test_latex_escapes_what_it_would_otherwise_obey(sentiment):
    snippet = export(sentiment.analyze(r"5% \input a_b"), ".tex").decode()
    without_numbers = re.sub(r"\$_\{[\d,]+\}\$", "", snippet)
    assert re.findall(r"\\ssaword\{\w{6}\}\{(.*)\}", without_numbers)[:4] == [
        r"5}\hspace{0pt",
        r"\%",
        r"\textbackslash{}input",
        r"a\_b",
    ]


def test_html_for_a_sentence_is_small(sentiment):
    assert len(export(sentiment.analyze(SENTENCE), ".html")) < 300_000


def test_an_unknown_suffix_lists_the_known_ones_and_writes_nothing(sentiment, tmp_path):
    with pytest.raises(SSAError, match=r'".gif".*\.svg, \.html, \.tex, \.json, \.npz, \.csv'):
        sentiment.analyze("good").save(tmp_path / "a.gif")
    assert not list(tmp_path.iterdir())


def test_a_result_gives_plotly_figures_and_a_pandas_table(sentiment):
    result = sentiment.analyze(SENTENCE)
    for matrix in ("A", "M", "redundancy"):
        np.testing.assert_array_equal(result.figure(matrix).data[0].z, getattr(result, matrix))
    assert result.table()["token"].tolist() == result.tokens
    np.testing.assert_allclose(result.table()["evidence"], result.evidence.sum(axis=0))
    with pytest.raises(SSAError, match="no matrix"):
        result.figure("B")


def test_a_csv_says_when_it_has_marked_a_formula(tmp_path):
    with pytest.warns(UserWarning, match="put in front of 1 cell"):
        ssa_core.view(["hello", "@user"], [1, 0]).save(tmp_path / "a.csv")
    assert "'@user" in (tmp_path / "a.csv").read_text("utf-8-sig")
