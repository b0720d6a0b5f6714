"""The map and the confusion matrix, with few labels and with many."""

import numpy as np
import pandas as pd
import pytest

from ssa_core.render.charts.embeddings import embedding_map
from ssa_core.render.confusion import build_confusion_matrix


def points_of(labels):
    """Three points for each label, all in one heap but for a far one."""
    places = np.random.default_rng(0).normal(size=(3 * len(labels), 2))
    places[0] = 50
    return pd.DataFrame(places, columns=["x", "y"]).assign(
        label=pd.Categorical(labels * 3, [*labels, "unused"]), text="A text"
    )


def long_labels(size):
    return [f"card_payment_wrong_exchange_{i:03}" for i in range(size)]


def legend_of(figure):
    return {trace.name: trace for trace in figure.data if trace.name}


@pytest.mark.parametrize("size", [2, 6, 32, 77])
def test_each_label_has_its_own_marker_and_a_tag_in_its_own_place(size):
    points = points_of(long_labels(size))
    figure = embedding_map(points, "label", 0)
    legend, tags = legend_of(figure), figure.layout.annotations
    assert len({(trace.marker.color, trace.marker.symbol) for trace in legend.values()}) == size
    assert len({(tag.x, tag.y) if size > 12 else tag.y for tag in tags}) == size
    groups = points.groupby("label", observed=True)
    for tag, line, (label, own) in zip(tags, figure.layout.shapes, groups, strict=True):
        trace = legend[f"{tag.text}  {label}" if size > 12 else tag.text]
        assert [row for (row,) in trace.customdata] == list(own.index)
        assert (line.x1, line.y1) == (tag.x, tag.y)
        assert np.isclose(own[["x", "y"]], (line.x0, line.y0)).all(axis=1).any()


def test_labels_that_are_not_picked_or_have_no_marker_left_are_grey_but_still_there():
    labels = long_labels(90)
    figure = embedding_map(points_of(labels), "label", 0, picked=[labels[89]])
    sizes = {name: len(trace.x) for name, trace in legend_of(figure).items()}
    assert sizes == {"other labels": 3 * 89, labels[89]: 3}
    assert [tag.text for tag in figure.layout.annotations] == [labels[89]]
    others = legend_of(embedding_map(points_of(labels), "label", 0))["other labels"]
    assert len(others.x) == 3 * 6


def test_labels_that_differ_only_at_the_end_are_numbered_and_markup_stays_literal():
    figure = embedding_map(points_of(["x" * 50 + "a", "x" * 50 + "b"]), "label", 0)
    assert [tag.text for tag in figure.layout.annotations] == ["1", "2"]
    figure = embedding_map(points_of(["<i>$a$", "b"]), "label", 0)
    assert "<i>" not in str(figure.to_dict())


def test_a_cell_is_shaded_by_its_share_of_the_row_and_an_unused_label_is_left_out():
    counts = np.array([[900, 0, 300], [0, 0, 0], [3, 0, 0]])
    matrix = build_confusion_matrix(counts, ["common", "unused", "rare"])
    assert matrix.labels == ["common", "rare"]
    cells = [[(cell.column, cell.texts, cell.level) for cell in row] for row in matrix.rows]
    assert cells == [[(0, 900, 28), (1, 300, -16)], [(0, 3, -32)]]
