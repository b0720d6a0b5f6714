"""A transformer's attention, as other tools give it to `view`."""

import io
import json

import numpy as np
import pytest
import torch

import ssa_core
from ssa_core import SSAError
from ssa_core.patterns import Selection
from ssa_core.render.display_options import DisplayOptions
from ssa_core.results.exports import export, interactive_scene
from ssa_core.results.file_reading import read_views

TOKENS = ["[CLS]", "good", "food", "[SEP]"]
PATTERNS = np.random.default_rng(0).dirichlet(np.ones(4), (2, 3, 4)).astype(np.float32)
CAUSAL = [[[1, 0, 0], [0.5, 0.5, 0], [0, 0, 1]], [[1, 0, 0], [0.3, 0.7, 0], [0, 0.6, 0.4]]]


@pytest.mark.parametrize(
    "given",
    [PATTERNS, PATTERNS.tolist(), tuple(torch.tensor(layer)[None] for layer in PATTERNS)],
    ids=["array", "lists", "tuple"],
)
def test_all_layers_are_kept_and_any_layer_and_query_can_be_shown(given):
    seen = ssa_core.view(TOKENS, given)
    np.testing.assert_array_equal(seen.patterns, PATTERNS)
    np.testing.assert_array_equal(seen.A, PATTERNS[1, :, 0])
    np.testing.assert_array_equal(
        ssa_core.view(TOKENS, given, layer=0, query=-2).A, PATTERNS[0, :, 2]
    )


def test_causal_heads_open_on_the_last_token_from_python_and_from_a_file():
    tokens, npz = ["a", "b", "c"], io.BytesIO()
    np.savez(npz, tokens=tokens, A=CAUSAL)
    files = json.dumps({"tokens": tokens, "A": CAUSAL}).encode(), npz.getvalue()
    for seen in (ssa_core.view(tokens, CAUSAL), *(read_views("f", each)[0] for each in files)):
        assert (seen.layer, seen.query, seen.attention.row, seen.notes) == (0, 2, "head", [])
        assert seen.overlap == pytest.approx(0.4 / np.hypot(0.6, 0.4))


def test_copies_are_alike_unless_they_rest_on_a_special_token():
    on_separator, previous = np.eye(4)[[3, 3, 3, 3]], np.eye(4)[[0, 2, 1, 2]]
    seen = ssa_core.view(TOKENS, [[on_separator, previous], [previous, on_separator]])
    assert seen.similar_heads() == [((0, 1), (1, 0), pytest.approx(1))]


def test_a_file_has_the_layer_query_and_special_tokens_that_are_on_screen():
    options = DisplayOptions(selection=Selection(layer=0, query=1, special=False))
    saved = json.loads(export(ssa_core.view(TOKENS, PATTERNS), ".json", options))
    words = PATTERNS[0, :, 1] * [0, 1, 1, 0]
    np.testing.assert_allclose(saved["A"], words / words.sum(1, keepdims=True), atol=1e-6)
    assert (saved["layer"], saved["query"]) == (0, 1)
    assert saved["notes"][0].startswith("[CLS] and [SEP] are left out.")


def test_the_app_is_sent_only_what_is_looked_at():
    seen = ssa_core.view(TOKENS, PATTERNS)
    heads = interactive_scene(seen, Selection(query=2)).heads
    np.testing.assert_array_equal(heads.rows, PATTERNS[:, :, 2].reshape(6, 4))
    assert (heads.pattern, heads.thumbnails, heads.similar) == (None, {}, None)
    heads = interactive_scene(seen, Selection(layer=0, head=1, overview=True)).heads
    np.testing.assert_array_equal(heads.pattern, PATTERNS[0, 1])
    assert list(heads.thumbnails) == ["with"]


def test_swapped_axes_get_a_note():
    assert "may be swapped" in ssa_core.view(TOKENS, PATTERNS.mT).notes[0]


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        ([np.stack([layer] * 2) for layer in PATTERNS], {}, "batch of 2 texts"),
        (PATTERNS[..., :3, :3], {}, "Check for padding"),
        (PATTERNS[0, :, :2], {}, r"as in A\[0\]"),
        (-PATTERNS, {}, r"A\[0, 0, 0, 0\] is -0.* cannot be negative"),
        (np.ones((300, 4, 4)), {}, "256 heads in a layer"),
        (PATTERNS, {"layer": 2}, "from 0 to 1"),
        (PATTERNS[0, 0], {"query": 1}, "no layers or queries"),
    ],
)
def test_what_is_no_transformers_attention_is_refused_with_the_remedy(given, options, message):
    with pytest.raises(SSAError, match=message):
        ssa_core.view(TOKENS, given, **options)
