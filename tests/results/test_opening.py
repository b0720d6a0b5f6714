import io
import json
import os
import random
import zipfile
from dataclasses import replace

import numpy as np
import pytest
import torch

import ssa_core
from ssa_core import SSAError
from ssa_core.common import limits
from ssa_core.results.exports import export
from ssa_core.results.file_reading import read_views
from tests.awkward import AWKWARD
from tests.helpers import SENTENCE

OWN = {"tokens": ["[CLS]", "go", "##od"], "A": [[0.5, 0.25, 0.25]]}


def npz(**arrays):
    np.savez_compressed(stream := io.BytesIO(), **arrays)
    return stream.getvalue()


def as_json(**fields):
    return json.dumps(fields).encode()


@pytest.mark.parametrize("suffix", [".json", ".npz"])
@pytest.mark.parametrize("name", AWKWARD)
def test_an_export_opens_to_the_very_same_picture(sentiment, sentiment_off, name, suffix):
    comparison = ssa_core.compare(AWKWARD[name], sentiment, sentiment_off)
    views = read_views(f"a{suffix}", export(comparison, suffix))
    for view, result in zip(views, (comparison.left, comparison.right), strict=True):
        without_H = ssa_core.View(replace(result.attention, H=None))  # which no file holds
        for kind in (".html", ".json"):
            assert export(view, kind) == export(without_H, kind)


@pytest.mark.parametrize(
    "content",
    [
        as_json(**OWN),
        json.dumps(OWN).encode("utf-16"),
        json.dumps(OWN, indent=1).encode("utf-8-sig"),
        npz(**OWN),
        npz(tokens=np.array(OWN["tokens"], "S"), A=np.array(OWN["A"][0], np.float16)),
    ],
    ids=range(5),
)
def test_tokens_and_A_are_all_that_a_file_needs(content):
    (view,) = read_views("heads.dat", content)
    assert (view.name, view.text, view.notes) == ("heads", "good", [])
    assert {"tokens": view.tokens, "A": view.A.tolist()} == OWN


def test_each_text_of_a_stack_opens(sentiment):
    content = export(ssa_core.stack(sentiment.analyze_many(["Good", "Very bad"])), ".json")
    assert [view.text for view in read_views("a.json", content)] == ["Good", "Very bad"]


def test_an_export_that_names_no_direction_points_to_its_prediction(sentiment):
    record = json.loads(whole := export(sentiment.analyze(SENTENCE), ".json"))
    del record["evidence_towards"], record["evidence_against"]
    assert export(read_views("a.json", as_json(**record))[0], ".json") == whole


@pytest.mark.parametrize(
    "extra",
    [{"probabilities": [0.1, 0.9]}, {"evidence": [[1, 2, 3]]}, {"M": "x"}, {"notes": ["a" * 9999]}],
    ids=range(4),
)
def test_fields_of_another_meaning_are_left_out_with_a_note(extra):
    (view,) = read_views("a.json", as_json(**OWN, **extra))
    assert view.A.tolist() == OWN["A"]
    assert "Only the tokens and A" in view.notes[0]


def test_nothing_is_unpickled(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    with pytest.raises(SSAError, match=r'"tokens" in "a.npz" is pickled.*dtype=str'):
        read_views("a.npz", npz(tokens=np.array([Trap()]), A=[1]))
    assert not (tmp_path / "ran").exists()


def saved_by_torch(zipped):
    torch.save(OWN, stream := io.BytesIO(), _use_new_zipfile_serialization=zipped)
    return stream.getvalue()


def claiming(shape, descr):
    header = {"descr": descr, "fortran_order": False, "shape": shape}
    with (
        zipfile.ZipFile(stream := io.BytesIO(), "w") as archive,
        archive.open("A.npy", "w") as file,
    ):
        np.lib.format.write_array_header_1_0(file, header)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: b"", "neither valid JSON"),
        (lambda: b"text,label\n", "neither valid JSON"),
        (lambda: b"[" * 100_000, "neither valid JSON"),
        (lambda: b"[1, 2]", "no named fields"),
        (
            lambda: as_json(tokens=["a"], attention=[1]),
            'no "A". Its keys are: "tokens", "attention"',
        ),
        (lambda: npz(words=["a"], A=[1]), 'no "tokens". Its keys are: "words", "A".*no padding'),
        (lambda: saved_by_torch(zipped=True), "is a PyTorch pickle.*np.savez"),
        (lambda: saved_by_torch(zipped=False), "PyTorch pickle.*np.savez"),
        (lambda: b'{"tokens": ["a", "b"], "A": [NaN, 1]}', r'In "f": A\[0, 0\] is NaN'),
        (lambda: as_json(tokens="a b", A=[1, 0]), "list of tokens"),
        (lambda: as_json(**OWN, text="a" * 50_001), "50,000 characters"),
        (lambda: npz(**OWN)[:-30], "damaged"),
        (lambda: npz(**OWN, other=np.zeros(limits.ATTENTION_BYTES, "b")), "limit of 64 MB"),
        (lambda: npz(tokens=["a"], A=np.zeros(5_000_000, "b")), "4,000,000 values"),
        (lambda: b"[" + b"[]," * 3_000_000, "4,000,000 values"),
        (lambda: claiming((10**12,), "<f4"), "damaged"),
        (lambda: claiming((10**12, 0), "<f4"), "4,000,000 values"),
        (lambda: json.dumps([OWN] * 201).encode(), "200 texts"),
    ],
    ids=range(18),
)
def test_a_file_that_cannot_be_shown_is_refused_with_the_cause(content, message):
    with pytest.raises(SSAError, match=message):
        read_views("f", content())


def test_random_fields_give_a_picture_or_an_SSAError(sentiment):
    record, rng = json.loads(export(sentiment.analyze("Very good"), ".json")), random.Random(0)
    odd = [None, 0, -1, 1e400, 10**400, "", "\ud800", [], [[]], {}, {"a": 1}, [None], [[1, "a"]]]
    refused = 0
    for _ in range(int(os.environ.get("SSA_FUZZ", 300))):
        changes = {key: rng.choice([*odd, *record.values()]) for key in rng.sample([*record], 2)}
        try:
            (view,) = read_views("a.json", as_json(**record | changes))
        except SSAError:
            refused += 1
        else:
            assert b"data-ssa-scene" in export(view, ".html")
            assert json.loads(export(view, ".json"))["tokens"] == view.tokens
    assert refused > 20
