"""The picture of the whole network, as data and as a figure."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest

import ssa_core
from ssa_core import SSAError
from ssa_core.results.exports import scene
from tests.awkward import AWKWARD
from tests.helpers import SENTENCE
from tests.own_networks import by_length, wrap_network


def figure_of(result, path, **options):
    result.save(path / "flow.svg", view="flow", **options)
    return ElementTree.parse(path / "flow.svg").getroot()


def test_the_stripes_are_the_same_units_of_H_and_of_M(sentiment):
    result = sentiment.analyze(SENTENCE)
    flow = scene(result).flow
    np.testing.assert_array_equal(flow.H.values, np.abs(result.H[:, ::8]))
    np.testing.assert_array_equal(flow.M.values, np.abs(result.M[:, ::8]))
    assert flow.answers == ["negative 76%", "positive 24%"]


def test_a_long_text_shows_its_strongest_tokens_and_says_how_much_they_have(sentiment):
    result = sentiment.analyze(f"{SENTENCE} " * 3 + "Awful, and we will never eat there again.")
    flow, peaks = scene(result).flow, result.A.max(axis=0)
    assert peaks[flow.tokens].min() >= np.delete(peaks, flow.tokens).max()
    assert f"{result.A[:, flow.tokens].sum() / 8:.0%} of it" in flow.notes[0]


def test_ribbons_are_as_wide_as_the_weights(tmp_path):
    figure = figure_of(ssa_core.view(["a", "b", "c"], [[0.6, 0.3, 0.1]]), tmp_path)
    widths = np.array([float(path.get("stroke-width")) for path in figure.findall(".//{*}path")])
    np.testing.assert_allclose(widths / widths.sum(), [0.6, 0.3, 0.1], atol=0.005)


@pytest.mark.parametrize(
    ("model", "stages"),
    [
        (lambda: ssa_core.load("aspects"), ["Words", "In context: H", "Summaries: M", "Answer"]),
        (wrap_network, ["Words", "Hops", "Answer"]),
        (lambda: ssa_core.wrap(by_length), ["Words", "Hops"]),
    ],
)
def test_a_model_shows_the_parts_that_it_has(model, stages, tmp_path):
    texts = [node.text for node in figure_of(model().analyze(SENTENCE), tmp_path).iter()]
    assert [t for t in texts if re.match("Words|In con|Summ|Hops|Answer", t or "")] == stages


@pytest.mark.parametrize("width", [2, 3.2, 7.5])
@pytest.mark.parametrize("name", ["everyday", "sentiment-30", "sentiment-single"])
def test_any_text_stays_inside_the_figure(name, width, tmp_path):
    model = ssa_core.load(name)
    for text in [SENTENCE, SENTENCE * 3, SENTENCE * 30, AWKWARD["one token"], AWKWARD["chinese"]]:
        figure = figure_of(model.analyze(text), tmp_path, width=width)
        for box in figure.findall(".//{*}g/{*}rect"):
            x, y, box_width, height = (float(box.get(key)) for key in ("x", "y", "width", "height"))
            assert -1 <= x <= x + box_width <= float(figure.get("width"))
            assert -1 <= y <= y + height <= float(figure.get("height"))


def test_it_is_of_one_model_and_needs_a_file(sentiment, tmp_path, ssa):
    with pytest.raises(SSAError, match="one model"):
        figure_of(ssa_core.compare(SENTENCE, sentiment, sentiment), tmp_path)
    assert "--out" in ssa("analyze", SENTENCE, "--view", "flow").err
    assert not ssa("analyze", SENTENCE, "--view", "flow", "--out", tmp_path / "a.pdf").failed
