"""Each hop's colour, and the words that take it."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest

import ssa_core
from ssa_core.render.hop_colours import hop_hues, text_colours
from ssa_core.render.shading import HOP_HUES, PALETTES, to_hex
from ssa_core.results.exports import export, scene
from tests.helpers import SENTENCE

load = cache(ssa_core.load)

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB
VISIONS = {
    "usual": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
OKABE_ITO = ["009e73", "e69f00", "0072b2", "d55e00", "cc79a7", "56b4e9", "f0e442"]


def least_distance(colours):
    """Between any two of the colours, in Oklab, under the worst kind of vision."""
    to_cones = [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.63]]
    to_lab = [[0.2105, 0.7936, -0.0041], [1.978, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]
    linear = ((np.array(colours).T / 255 + 0.055) / 1.055) ** 2.4
    seen = [
        to_lab @ np.cbrt(to_cones @ (vision @ linear).clip(0, 1)) for vision in VISIONS.values()
    ]
    return min(np.linalg.norm(a - b) for lab in seen for a, b in combinations(lab.T, 2))


@pytest.mark.parametrize("theme", PALETTES)
def test_colour_blind_readers_can_tell_the_hops_apart_as_well_as_in_the_usual_safe_palette(theme):
    ours = [PALETTES[theme][hue] for hue in HOP_HUES]
    assert least_distance(ours) >= least_distance([list(bytes.fromhex(c)) for c in OKABE_ITO])


def pane_of(result):
    return scene(result).panes[0]


def numbered(result):
    numbers = text_colours(pane_of(result), "attention").numbers
    return {result.tokens[token]: [hop + 1 for hop in hops] for token, hops in numbers.items()}


def test_a_word_has_the_colour_and_the_shade_that_it_has_in_its_hops_row():
    result = load("everyday").analyze(SENTENCE)
    colours, owners = text_colours(pane_of(result), "attention"), result.A.argmax(axis=0)
    assert colours.hues == [HOP_HUES[hop] for hop in owners]
    assert colours.levels == np.rint(32 * result.A.max(axis=0) / result.A.max()).tolist()
    assert numbered(result) == {
        "wonderful": [1],
        "but": [2],
        "food": [3],
        "painfully": [4],
        "slow": [4],
    }


def test_a_numbered_word_always_has_the_number_of_its_colour():
    A = np.array([[0.8, 0.2, 0, 0, 0, 0, 0, 0], [0, 0.18, 0.5, 0.32, 0, 0, 0, 0]])
    colours = text_colours(pane_of(ssa_core.view(list("abcdefgh"), A)), "attention")
    assert (colours.hues[1], colours.numbers[1]) == (HOP_HUES[0], [0, 1])


def test_two_numbers_under_a_word_are_the_redundancy():
    assert numbered(load("everyday-off").analyze(SENTENCE))["but"] == [2, 3]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("My grandmother died last night.", {"died": [4]}),
        ("She is a Muslim woman from Nigeria", {"Muslim": [3]}),
        ("They are from Spain", {}),
    ],
)
def test_a_hop_that_found_nothing_does_not_colour_the_text(text, expected):
    assert numbered(load("everyday").analyze(text)) == expected


def test_an_idle_hop_that_matters_most_colours_the_text_and_says_so():
    result = load("everyday").analyze("It is here.")
    notes = [role.note for role in pane_of(result).roles]
    assert result.idle == [0, 1, 2]
    assert notes[:2] == ["found nothing of its kind", "a weak match, but matters most"]
    assert numbered(result) == {"here": [2, 4]}


@pytest.mark.parametrize("A", [np.eye(9), np.full((3, 9), 1 / 9)], ids=["nine hops", "flat"])
def test_many_or_flat_hops_keep_one_hue_and_only_the_pinned_ones_differ(A):
    pane = pane_of(ssa_core.view(list("abcdefghi"), A))
    colours = text_colours(pane, "attention")
    assert (len(set(colours.hues)), colours.numbers, colours.legend.title) == (1, {}, "mean weight")
    first, second, third, *_ = hop_hues(pane, [1, 2])
    assert first == colours.hues[0] not in HOP_HUES
    assert len({second, third} & set(HOP_HUES)) == 2


def test_the_mean_of_the_hops_stays_available():
    result = load("everyday").analyze(SENTENCE)
    colours, mean = text_colours(pane_of(result), "mean"), result.A.mean(axis=0)
    assert colours.levels == np.rint(32 * mean / max(mean.max(), 3 / len(mean))).tolist()


@pytest.mark.parametrize("suffix", [".svg", ".tex", ".html"])
def test_files_have_the_hops_colours_and_say_which_found_nothing(suffix):
    content = export(load("everyday").analyze("I love this phone"), suffix).decode()
    assert to_hex(PALETTES["light"]["hop1"])[1:] in content.lower()
    assert "found nothing of its kind" in content
