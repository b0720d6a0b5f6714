import re
from functools import cache

import numpy as np
import pytest

import ssa_core
from ssa_core.common.formatting import percent
from ssa_core.models.hop_statistics import sample_sentences
from ssa_core.results.analysis import forward_pass_of
from ssa_core.tour.steps import STEPS, build_step
from tests.awkward import AWKWARD

load = cache(ssa_core.load)


@pytest.mark.parametrize("name", ["one token", "tex", "chinese", "run"])
def test_every_step_works_on_an_awkward_text_and_keeps_it_out_of_the_formula(name):
    for title in STEPS:
        step = build_step(title, AWKWARD[name], load)
        assert "nan" not in step.caption
        assert r"\times" in step.formula
        assert step.formula.isascii()
        assert "Superb" not in step.formula


def test_captions_and_shapes_come_from_the_text_at_hand():
    result = load("everyday").analyze("A dreadful little hotel")
    assert (
        r"\underset{4 \times 4}{A}"
        in build_step("Attention, in many hops: A", result.text, load).formula
    )
    caption = build_step("The prediction", result.text, load).caption
    assert f"negative, {percent(result.probabilities['negative'])}" in caption
    assert "“dreadful” pushes" in caption


@pytest.mark.parametrize("title", STEPS)
def test_a_step_keeps_to_one_checkpoint_or_names_the_other_that_it_needs(title):
    used = []
    caption = build_step(title, "Cold soup", lambda name: used.append(name) or load(name)).caption
    for name in set(used) - {"everyday"}:
        assert name in caption or f"{name.removesuffix('-off')} and its twin" in caption
    assert "W_s" not in caption


TEXTS = [*sample_sentences()[:300], "Good", "good good good good", "so very so", "ok ok ok bad bad"]


def captions(title):
    return [(text, build_step(title, text, load).caption) for text in TEXTS]


@pytest.mark.slow
def test_what_the_step_on_kl_says_follows_from_its_figures():
    comparisons_seen = set()
    for text, caption in captions("Why not KL?"):
        claims = re.findall(
            r"(more|less|about as) (\w+) \w+ P's \(\D+(\S+) against (\S+?)\)", caption
        )
        assert [quality for _, quality, *_ in claims] == ["focused", "alike"]
        for how, _, first, second in claims:
            gap = round(100 * (float(first) - float(second)))
            assert how == ("more" if gap >= 3 else "less" if gap <= -3 else "about as"), text
            comparisons_seen.add(how)
        kl = load("sentiment-kl").analyze(text)
        assert [claim[2] for claim in claims] == [f"{kl.A.max(1).mean():.2f}", f"{kl.overlap:.2f}"]
    assert comparisons_seen == {"more", "less", "about as"}


@pytest.mark.slow
def test_what_the_step_on_the_penalty_says_follows_from_its_figures():
    for text, caption in captions("Hops repeat one another: penalty on and off"):
        how, on, off = re.search(r"overlap (\w+).*?\((\S+) against (\S+)\)", caption).groups()
        gap = float(on) - float(off)
        assert {"less": gap < -0.035, "more": gap > 0.035, "about": abs(gap) < 0.065}[how], text
        assert re.search(r"scores \S+ with the penalty and \S+ without", caption)


@pytest.mark.slow
def test_one_hop_and_many_are_named_beside_their_scores_and_words_are_counted_once(sentiment):
    one, many = (load(name).card.scores[0].accuracy for name in ("sentiment-single", "sentiment"))
    for text, caption in captions("One hop, and why have more"):
        assert f"one hop scores {one:.1%} and 8 hops {many:.1%}" in caption
        assert ("score no higher" in caption) == (many < one + 0.005)
        result = sentiment.analyze(text)
        peaks = {forward_pass_of(result).tokens.words[peak] for peak in result.A.argmax(axis=1)}
        assert f"peak on {len(peaks)} word" in caption


@pytest.mark.slow
def test_a_hop_is_said_to_follow_a_position_only_where_one_was_seen_to():
    counts = set()
    for text, caption in captions("Too much penalty"):
        counts.add(positional := int(re.search(r"(\d) of 8 hops", caption)[1]))
        assert ("a position" in caption) == (positional > 0), text
    assert {0, 8} <= counts


@pytest.mark.slow
def test_the_words_that_a_caption_names_are_those_that_its_picture_has():
    for text in TEXTS:
        result = load("everyday").analyze(text)
        hop, token = np.unravel_index(result.A.argmax(), result.A.shape)
        assert (
            f"hop {hop + 1}, on “{result.tokens[token][:15]}"
            in build_step("Attention, in many hops: A", text, load).caption
        )
        first = build_step("Words become vectors", text, load)
        assert first.picture.marked == result.unknown
        assert (f"not know {len(result.unknown)} " in first.caption) == bool(result.unknown)
