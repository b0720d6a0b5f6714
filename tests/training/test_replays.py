"""A user's own runs, replayed."""

import numpy as np
import pytest

import ssa_core
from ssa_core import SSAError
from ssa_core.results.replay import replay_scene
from ssa_core.tables.in_memory import table_from_lists
from ssa_core.training.fit import fit
from ssa_core.training.options import check_options
from ssa_core.training.plan import make_plan
from ssa_core.training.snapshots import SnapshotRecorder
from tests.cli.reviews import ROWS

TEXTS, LABELS = zip(*(row.split(",") for row in ROWS), strict=True)
SMALL = {"units": 4, "d_a": 4, "epochs": 1, "init": "none", "progress": False}
TEXT = "We thought the <b>soup</b> was awful"


@pytest.fixture(scope="module")
def runs():
    return ssa_core.sweep(TEXTS, LABELS, penalty=[1, 0, 0.1], hops=[2, 3], **SMALL)


def test_a_sweep_has_a_slider_for_each_setting_and_its_own_run_at_each_place(runs, tmp_path):
    replay = runs.watch(TEXT)
    assert [(a.name, a.values) for a in replay_scene(replay).sliders] == [
        ("penalty", ["0", "0.1", "1"]),
        ("hops", ["2", "3"]),
    ]
    for run in runs.itertuples():
        shown = replay.at([[0, 0.1, 1].index(run.penalty), run.hops - 2])
        np.testing.assert_array_equal(shown.A, run.model.analyze(TEXT).A)
    assert [frame.metrics["accuracy"] for frame in replay_scene(replay).frames] == list(
        runs["accuracy"]
    )
    replay.save(tmp_path / "runs.html")
    assert "<b>soup" not in (tmp_path / "runs.html").read_text() + replay._repr_html_()
    with pytest.raises(SSAError, match=r"End the name in \.html"):
        replay.save(tmp_path / "runs.pdf")


def test_a_setting_that_was_left_to_its_default_is_called_that():
    runs = ssa_core.sweep(TEXTS, LABELS, hops=2, **SMALL | {"init": ["none", None]})
    (axis,) = replay_scene(runs.watch(TEXT)).sliders
    assert axis.values == list(runs.figure().layout.xaxis.ticktext) == ["none", "default"]


def test_runs_that_fill_no_grid_share_one_slider(runs):
    (axis,) = replay_scene(runs.iloc[1:].watch(TEXT)).sliders
    assert axis.labels == [model.name for model in runs["model"][1:]]
    with pytest.raises(SSAError, match="not two runs"):
        runs.head(1).watch(TEXT)


@pytest.mark.parametrize(("epochs", "pair"), [(1, False), (8, True)])
def test_recording_a_run_goes_from_its_start_to_its_end_and_does_not_change_it(epochs, pair):
    options = check_options(
        {"units": 4, "d_a": 4, "hops": 2, "epochs": epochs, "init": "none"}, pair
    )
    plan = make_plan(table_from_lists(TEXTS, LABELS), options)
    recorder = SnapshotRecorder(plan)
    recorded = fit(
        plan.cards, plan.data, "cpu", recorder.schedule.report, on_start=recorder.schedule.on_start
    )
    assert recorded[0].card.history == fit(plan.cards, plan.data, "cpu")[0].card.history
    replays = recorder.replays()
    assert len({replay.text for replay in replays}) == 4
    scene = replay_scene(replays[0])
    assert (len(scene.sliders), scene.sliders[-1].values[0], scene.sliders[-1].values[-1]) == (
        1 + pair,
        "0",
        str(epochs),
    )
    last, end = scene.frames[scene.cells[-1]], recorded[0].card.history[-1]
    assert (last.metrics["accuracy"], last.metrics["overlap"]) == pytest.approx(
        (end.accuracy, end.overlap)
    )


def test_a_setting_that_was_left_to_its_default_is_called_so():
    runs = ssa_core.sweep(TEXTS, LABELS, **SMALL | {"init": [None, "none"]}, seed=[0, 1])
    sliders = {axis.name: axis.labels for axis in replay_scene(runs.watch(TEXT)).sliders}
    assert sliders["init"] == ["none", "default"]
    assert sorted(runs.figure().layout.xaxis.ticktext) == ["default", "none"]
