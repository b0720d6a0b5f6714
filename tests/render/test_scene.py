import numpy as np
import pytest

from ssa_core.common.formatting import percent, truncate
from ssa_core.render.charts import heatmaps
from ssa_core.render.scene import build_scene
from ssa_core.render.shading import LEVELS, PALETTES, blend, shade
from tests.helpers import SENTENCE, model_of, tiny_checkpoint


def luminance(colour):
    linear = [
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in np.divide(colour, 255)
    ]
    return np.dot(linear, [0.2126, 0.7152, 0.0722])


@pytest.mark.parametrize("theme", PALETTES)
@pytest.mark.parametrize("hue", ["blue", "violet", "teal", "orange"])
def test_words_stay_legible_on_the_strongest_shade(theme, hue):
    dark, light = sorted(luminance(blend(name, 1, theme)) for name in (hue, "ink"))
    assert (light + 0.05) / (dark + 0.05) >= 4.5


@pytest.mark.parametrize(("sqrt_scale", "middle"), [(False, 0.4), (True, 0.2)])
def test_the_legends_middle_number_is_the_value_of_the_middle_shade(sqrt_scale, middle):
    (shading,) = shade([np.array([[0, middle, 0.8]])], "weight", ("blue",), sqrt_scale=sqrt_scale)
    assert shading.levels.tolist() == [[0, LEVELS / 2, LEVELS]]
    assert shading.legend.ticks == ("0", f"{middle:.2f}", "0.80")


def test_two_panes_share_every_scale(sentiment, sentiment_off):
    results = [model.analyze(SENTENCE) for model in (sentiment, sentiment_off)]
    left, right = build_scene([result.attention for result in results]).panes
    assert left.maps["attention"].hops.top == max(result.A.max() for result in results)
    for name, map_ in left.maps.items():
        assert map_.hops.legend.ticks == right.maps[name].hops.legend.ticks
        assert map_.overall.legend.ticks == right.maps[name].overall.legend.ticks
    assert left.gram["product"].legend == right.gram["product"].legend


def test_the_difference_is_of_overall_attention_across_tokenisers_and_numbers_of_hops():
    english, generic = (
        model_of("a", tiny_checkpoint()),
        model_of("b", tiny_checkpoint(language="xx", r=5)),
    )
    left, right = english.analyze("I don't go"), generic.analyze("I don't go")
    scene = build_scene([left.attention, right.attention])
    a, b = left.A.mean(axis=0), right.A.mean(axis=0)
    assert [pane.groups for pane in scene.panes] == [[0, 1, 1, 2], [0, 1, 2]]
    assert scene.difference.labels == ["I", "don't", "go"]
    expected = b - [a[0], a[1] + a[2], a[3]]
    np.testing.assert_allclose(scene.difference.shading.values[0], expected, atol=1e-6)


def test_the_three_modes_of_the_gram_matrix(sentiment):
    result = sentiment.analyze(SENTENCE)
    gram = build_scene([result.attention]).panes[0].gram
    np.testing.assert_allclose(gram["product"].values, result.redundancy)
    assert (gram["identity"].values ** 2).sum() == pytest.approx(result.penalty, rel=1e-5)
    assert (gram["cosine"].values.sum() - 8) / 56 == pytest.approx(result.overlap, rel=1e-5)


def test_plotly_gets_a_column_for_each_repeat_and_no_markup():
    (hops,) = shade([np.full((1, 3), 1 / 3)], "weight", ("blue",))
    axis = heatmaps.attention_heatmap(hops, ["the", "<b>$", "the"], "light", "hop").layout.xaxis
    assert (axis.tickvals, axis.ticktext) == ((1, 2, 3), ("the", "&lt;b&gt;&#36;", "the"))


def test_labels_are_shortened_between_characters_and_certainty_is_never_claimed():
    assert truncate("👩🏾‍🍳" * 9, 3) == "👩🏾‍🍳👩🏾‍🍳…"
    assert [percent(p) for p in (0.9999, 0.5, 0.0001)] == [">99%", "50%", "<1%"]
