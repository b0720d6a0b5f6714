"""The built-in frames: that they are real networks, and say what those give."""

import re

import numpy as np
import pytest
import torch

import ssa_core
from checkpoints import frames as recipe
from ssa_core.common.hop_profile import HopProfile, Profile
from ssa_core.corpus.evaluation import dev_metrics_of
from ssa_core.models.model import backend_of
from ssa_core.models.watch import built_in_frames
from ssa_core.render.replay_captions import caption_on_dev
from ssa_core.render.replay_scene import FrameRequest
from ssa_core.render.scene import Pane, ScaleTops
from ssa_core.render.web.bundling import to_json
from ssa_core.results.replay import replay_scene
from ssa_core.store import registry, watch_frames
from ssa_core.store.card import DevMetrics
from ssa_core.store.checkpoint import Checkpoint
from tests.helpers import model_of, network_of, require_corpora

TEXT = "The pasta was delicious, but our waiter was rude and the room was very loud."


def models():
    contents, vocabulary, networks = watch_frames.read()
    for frame, network in zip(contents.frames, networks, strict=True):
        yield frame, model_of("", Checkpoint(contents.card, vocabulary, network), "cpu")


def test_the_file_follows_its_recipe_within_its_budget_and_is_no_checkpoint():
    contents, _, networks = watch_frames.read()
    assert watch_frames.FILE.stat().st_size <= 5_000_000
    assert (contents.card.config, contents.card.settings) == (recipe.CONFIG, recipe.SETTINGS)
    assert {frame.penalty for frame in contents.frames} == {None, *recipe.PENALTIES}
    assert len({network.attention.W_s2.weight.sum().item() for network in networks}) == 21
    assert not any("frames" in name for name in registry.available())


def test_each_frames_figures_are_what_its_stored_network_gets_on_dev():
    require_corpora()
    dev = recipe.examples(backend_of(ssa_core.load(recipe.VECTORS_FROM, "cpu")), "dev")
    for frame, model in models():
        found, stated = dev_metrics_of(backend_of(model), *dev), frame.standing
        figures = [(each.accuracy, each.overlap, each.edge) for each in (found, stated)]
        assert figures[0] == pytest.approx(figures[1], abs=0.004), frame.epoch
        assert found.profile.hops[0].words[0] == stated.profile.hops[0].words[0]
        assert found.positional_hops == stated.positional_hops


def test_every_frame_shows_what_its_network_gives_on_one_scale():
    replay = built_in_frames().replay(TEXT)
    penalties, epochs = (axis.values for axis in replay_scene(replay).sliders)
    assert (penalties[replay_scene(replay).start[0]], epochs[replay_scene(replay).start[1]]) == (
        "0.02",
        "4",
    )
    for frame, model in models():
        place = penalties.index(f"{frame.penalty or 0:g}"), epochs.index(f"{frame.epoch:g}")
        shown, own = replay.at(place).attention, model.analyze(TEXT)
        np.testing.assert_allclose(shown.A, own.A, atol=1e-6)
        assert shown.answers["noise"].label == own.answers["noise"].label
    maps = [frame.pane["maps"]["attention"] for frame in replay_scene(replay).frames]
    assert len({(each.hops.top, each.overall.top) for each in maps}) == 1


@pytest.mark.parametrize(
    ("place", "message"),
    [([0, 7], 'no position "7".* 0 to 4'), ([-1, 0], '"-1"'), (2, "for penalty and epoch")],
)
def test_a_place_that_no_slider_has_is_refused(place, message):
    with pytest.raises(ssa_core.SSAError, match=message):
        built_in_frames().replay(TEXT).at(place)


def test_the_hops_start_as_copies_then_part_and_at_last_freeze():
    scene = replay_scene(built_in_frames().replay(TEXT))
    sentences = np.array([scene.frames[cell].sentence for cell in scene.cells]).reshape(5, 5)
    assert all(
        each.startswith("Before training, the hops are near copies") for each in sentences[:, 0]
    )
    assert "share much" in sentences[0, -1]
    assert re.search("have parted.*“service”.*“food”", sentences[2, -1])
    assert re.search("frozen on a position.*at best", sentences[-1, -1])


def test_a_flat_hop_that_peaks_on_an_edge_is_not_called_frozen():
    flat = Profile("dev", 9, [HopProfile(["good"], 1.0, 0.5)] * 2)
    sentence = caption_on_dev(DevMetrics(0.8, 0.5, 1.0, flat), 2, True, 0.81)
    assert sentence.endswith("what they read: on dev, overlap is 0.50 and accuracy 80%.")


def test_the_frames_share_their_vectors_and_a_damaged_file_is_told_so(tmp_path):
    networks = built_in_frames().networks
    assert len({network.encoder.vectors.data_ptr() for network in networks}) == 1
    assert torch.equal(
        networks[0].encoder.vectors[2:],
        network_of(ssa_core.load("everyday", "cpu")).encoder.vectors[2:],
    )
    (tmp_path / "cut").write_bytes(watch_frames.FILE.read_bytes()[:9_000])
    with pytest.raises(ssa_core.SSAError, match="missing or damaged"):
        watch_frames.read(tmp_path / "cut")


def test_a_single_frame_on_the_scale_of_them_all_is_that_frame_of_the_replay():
    scene = replay_scene(built_in_frames().replay(TEXT * 4))
    first = Pane(**scene.frames[0].pane)
    attention = first.maps["attention"]
    tops = ScaleTops(attention.hops.top, attention.overall.top, first.gram["product"].top)
    for index, frame in enumerate(scene.frames):
        single = built_in_frames().single_frame(TEXT * 4, FrameRequest(index, tops))
        assert to_json(single.pane) == to_json(vars(first) | frame.pane)

    alone = built_in_frames().single_frame(TEXT * 4, FrameRequest(0, ScaleTops())).pane
    hops = alone.maps["attention"].hops
    assert hops.top == hops.values.max() < tops.weight
    with pytest.raises(ssa_core.SSAError, match='no frame "21"'):
        built_in_frames().single_frame(TEXT, FrameRequest(21, tops))
