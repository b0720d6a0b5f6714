"""The live page's tokeniser, network and scene give what Python's do."""

import json
import random
import re
from base64 import b64decode
from dataclasses import is_dataclass, replace

import numpy as np
import pytest

import ssa_core
from checkpoints.corpora import Corpus
from ssa_core import SSAError
from ssa_core.results.analysis import for_target
from ssa_core.results.exports import scene
from ssa_core.site.live_page import live_page
from ssa_core.store import checkpoint, registry
from tests.awkward import AWKWARD
from tests.helpers import require_corpora, tiny_checkpoint

SENTENCES = 2_000
TYPED = [
    "the plot was terible but the music was sooo goooood 😍 :) </3 🍕 👍🏽 xD",
    "Dissapointed by Greta and Terible Waitr. Wrost, disgustng, missin. Awfull iii",
    "rude&slow .Terrible bad.5 AT&T @home e.g., (Mr.) a.m.), can't've f**k -lrb- ''so''",
    "Das Essen war leider nicht gut, aber die Bedienung ist sehr freundlich.",
    "L'hôtel n'est-il pas aujourd'hui près de Saint-Étienne? dell'arte z.B. ΟΔΟΣ Straße İ",
    "constructor __proto__ toString {there} $& $1",
    *["", " \u200b", "a " * 5_001, "😀" * 50_001, "a" + "\u0301" * 501],
]
PARTS = [*"""abde.,'’-:;()"/&*<>!?$%3 _@#=é好😍\u200d\ufe0f""", "n't", "good", "mr.", "www.", "km"]
KEEP_WORKER = """window.Worker = class extends Worker {
    constructor(url) { super(url); window.worker = this; } }"""
QUERY_WORKER = """async ([texts, target, only]) => {
    const answers = [];
    for (const text of JSON.parse(texts)) {
        worker.postMessage({ text, target, only });
        answers.push((await new Promise((resolve) => { worker.onmessage = resolve; })).data);
    }
    if (only === null) return JSON.stringify(answers, (_, v) => (v?.buffer ? [...v] : v));
    const flat = (rows) => btoa(rows.map((row) => String.fromCharCode(
        ...new Uint8Array(row.buffer))).join(""));
    return JSON.stringify(answers.map(({ scene: { panes: [pane] } }) => ({
        tokens: pane.tokens, read_as: pane.read_as, notes: pane.notes, prediction: pane.stats[0],
        maps: Object.values(pane.maps).map(({ hops }) => [flat(hops.values), flat(hops.levels)]),
    })));
}"""
NUMBER = re.compile(r"([+−]?\d+(?:\.\d+)?(?:e−\d+)?)")


@pytest.fixture
def worker_for(page, tmp_path):
    """A function that opens a checkpoint's page and returns a function to query its worker."""

    def open_page(name):
        (tmp_path / "live.html").write_bytes(live_page(name).content)
        page.add_init_script(KEEP_WORKER)
        page.goto((tmp_path / "live.html").as_uri())
        page.wait_for_selector("[data-token]")
        return lambda texts, target="", only=None: json.loads(
            page.evaluate(QUERY_WORKER, [json.dumps(texts), target, only])
        )

    return open_page


@pytest.fixture
def find_model(tmp_path):
    """A function from a kind to a built-in checkpoint's name, or to a tiny one's path."""

    def find(kind):
        if kind in registry.built_in():
            return kind
        sizes = {"max": {"pooling": "max", "r": 1}, "pruned": {"head": "pruned"}}.get(kind)
        tiny = tiny_checkpoint(**sizes or {"language": kind})
        path = tmp_path / f"{kind}.safetensors"
        checkpoint.write(replace(tiny, card=replace(tiny.card, tokeniser=2)), path)
        return path

    return find


def awkward_texts():
    rng = random.Random(0)
    jumbles = (" ".join("".join(rng.choices(PARTS, k=5)) for _ in range(20)) for _ in range(30))
    return [*AWKWARD.values(), *TYPED, *jumbles]


def assert_close(js, py, where=()):
    """Assert equality up to float32 rounding: a last digit, or one shade in a few cells."""
    py = vars(py) if is_dataclass(py) else py
    if isinstance(py, dict):
        assert js.keys() == py.keys(), where
        for key in py.keys() - {"top", "overall_top"}:
            assert_close(js[key], py[key], (*where, key))
        if "overall_top" in py:  # two tokens that tie may come in either order
            tops = [*js["top"], js["overall_top"]], [*py["top"], py["overall_top"]]
            rows = np.abs([*py["hops"].values, *py["overall"].values])
            for row, a, b in zip(rows, *tops, strict=True):
                assert_close(row[a], row[b], (*where, "top"))
    elif isinstance(py, np.ndarray) and py.dtype == np.int8:
        differences = np.abs(js - py)
        assert differences.max() <= 1, where
        assert differences.sum() <= 2 + differences.size / 200, where
    elif isinstance(py, np.ndarray | float):
        assert np.shape(js) == np.shape(py), where
        assert np.abs(np.subtract(js, py)).max() < 2e-4 * max(1, np.abs(py).max()), where
    elif isinstance(py, list | tuple):
        assert len(js) == len(py), (where, js, py)
        for index, pair in enumerate(zip(js, py, strict=True)):
            assert_close(*pair, (*where, index))
    elif js != py:
        assert isinstance(py, str), (where, js, py)
        assert not {"tokens", "gaps", "labels", "read_as"} & set(where), (where, js, py)
        a, b = (NUMBER.split(t.removesuffix(" Try the checkpoint chinese.")) for t in (js, py))
        assert a[::2] == b[::2], where
        for x, y in zip(a[1::2], b[1::2], strict=True):
            step = 0.011 if "." in y else 1 if "%" in py else 0
            assert abs(float(x.replace("−", "-")) - float(y.replace("−", "-"))) <= step, where


@pytest.mark.parametrize(
    ("kind", "target"),
    [
        *[("everyday", ""), ("sentiment-off", ""), ("aspects", "service"), ("chinese", "")],
        *[("sentiment-single", ""), ("max", ""), ("pruned", ""), ("de", ""), ("it", "")],
    ],
)
def test_the_whole_scene_on_awkward_texts(kind, target, worker_for, find_model):
    pair = [kind.removesuffix("-off"), kind.removesuffix("-off") + "-off"]
    names = pair if pair[1] in registry.built_in() else [find_model(kind)]
    models, texts = [ssa_core.load(name) for name in names], awkward_texts()
    if kind == "max":  # in a run of one token, rounding decides which supplies a unit
        texts = [text for text in texts if not re.search(r"(.)\1{20}", text)]
    for text, js in zip(texts, worker_for(find_model(kind))(texts, target), strict=True):
        try:
            first, *twin = (for_target(model.analyze(text), target) for model in models)
            py = {"scene": scene(first.against(*twin) if twin else first)}
        except SSAError as error:
            py = {"error": str(error)}
        assert_close(js, py, (text[:60],))


@pytest.mark.parametrize(
    ("kind", "corpus"),
    [
        *[("everyday", "tweets"), ("sentiment", "sst2"), ("aspects", "sst2")],
        *[("chinese", "shopping-zh"), ("max", "trec"), ("pruned", "trec")],
    ],
)
def test_tokens_A_prediction_evidence_and_shades_on_a_corpus(kind, corpus, worker_for, find_model):
    require_corpora()
    short = [text for text in Corpus(corpus).read("train")[0] if 0 < len(text) < 120]
    texts = random.Random(0).sample(short, SENTENCES)
    results = ssa_core.load(find_model(kind)).analyze_many(texts)
    for js, result in zip(worker_for(find_model(kind))(texts, only=0), results, strict=True):
        (pane,) = scene(result).panes
        py = {"tokens": pane.tokens, "read_as": pane.read_as, "notes": pane.notes}
        py["maps"] = [[m.hops.values.ravel(), m.hops.levels.ravel()] for m in pane.maps.values()]
        js["maps"] = [
            [np.frombuffer(b64decode(values), "<f4"), np.frombuffer(b64decode(levels), "i1")]
            for values, levels in js["maps"]
        ]
        assert_close(js, py | {"prediction": pane.stats[0]}, (result.text,))
