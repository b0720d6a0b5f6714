import io
import json
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from pypdf import PdfReader

import ssa_core
from ssa_core import SSAError
from ssa_core.render.display_options import DisplayOptions
from ssa_core.render.shading import HOP_HUES, PALETTES
from ssa_core.results.exports import export, scene
from tests.awkward import AWKWARD
from tests.helpers import SENTENCE

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="module")
def result(sentiment):
    return sentiment.analyze(SENTENCE)


def saved(subject, path, **options):
    subject.save(path, **options)
    return path.read_bytes()


def words_of(pdf):
    (page,) = PdfReader(io.BytesIO(pdf)).pages
    return page.extract_text()


@pytest.mark.parametrize("name", ["sentiment", "sentiment-30"])
def test_at_a_columns_width_no_type_is_under_6_points(name, tmp_path):
    results = ssa_core.load(name).analyze_many([SENTENCE, SENTENCE * 9])
    both = ssa_core.stack([*results, results[0].against(results[0])])
    root = ElementTree.fromstring(saved(both, tmp_path / "a.svg", width=3.2, show="evidence"))
    assert float(root.get("width")) == float(root.get("viewBox").split()[2]) == 307.2
    assert min(float(text.get("font-size")) for text in root.iter(f"{SVG}text")) * 72 / 96 >= 6


def test_a_pdf_has_its_width_its_words_and_its_fonts(result, tmp_path):
    pdf = saved(result, tmp_path / "a.pdf", width=3.2, show="evidence", hops=[2], square="cosine")
    (page,) = PdfReader(io.BytesIO(pdf)).pages
    assert float(page.mediabox.width) == pytest.approx(3.2 * 72, abs=0.01)
    for words in ("wonderful", "hop 3, evidence", "cosine"):
        assert words in words_of(pdf)
    assert pdf.count(b"/FontFile") == pdf.count(b"/FontName") > 0
    assert saved(result, tmp_path / "b.pdf") == saved(result, tmp_path / "c.pdf")


def test_a_png_carries_its_resolution_and_the_scenes_shades(result, tmp_path):
    picture = Image.open(io.BytesIO(saved(result, tmp_path / "a.png", width=3.2, dpi=200)))
    assert (picture.width, picture.info["dpi"]) == (640, pytest.approx((200, 200), abs=0.01))
    strongest = HOP_HUES[result.A.max(axis=1).argmax()]
    counts = {colour: count for count, colour in picture.getcolors(1 << 24)}
    assert counts[PALETTES["light"][strongest]] > 500
    with pytest.raises(SSAError, match=r"million pixels.*lower dpi"):
        result.save(tmp_path / "b.png", width=30, dpi=2400)


@pytest.mark.slow
def test_each_awkward_text_becomes_a_pdf(sentiment):
    for name, text in AWKWARD.items():
        assert "sentiment" in words_of(export(sentiment.analyze(text), ".pdf", warn=print)), name


def test_a_text_is_never_typsts_markup():
    tokens = ['#read("/etc/hostname")', "$x^2$", "*a*", "</text>"]
    shown = words_of(export(ssa_core.view(tokens, [0.25] * 4), ".pdf"))
    assert all(token in shown for token in tokens)


def test_a_character_that_no_font_has_is_reported(tmp_path, recwarn):
    ssa_core.view(["café", "≥"], [0.5, 0.5]).save(tmp_path / "a.pdf")
    assert not recwarn
    with pytest.warns(UserWarning, match=r"No font.*U\+13460.*save an SVG"):
        ssa_core.view(["café", "\U00013460", "é"], [1, 0, 0]).save(tmp_path / "a.png")


def test_a_scripts_choices_are_those_of_the_screen(result, sentiment_off, tmp_path):
    pair = result.against(sentiment_off.analyze(SENTENCE))
    for suffix in (".svg", ".tex", ".html"):
        path = tmp_path / f"a{suffix}"
        for hops, pins in [(np.array([2]), [[2], [2]]), ([[1, 4], []], [[1, 4], []])]:
            chosen = saved(pair, path, show="evidence", square="identity", hops=hops)
            assert chosen == export(pair, suffix, DisplayOptions("evidence", "identity", pins))
            assert chosen != export(pair, suffix)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"width": 720}, "inches cannot be 720"),
        ({"width": "3.2in"}, "Give a number"),
        ({"dpi": 0}, "dpi cannot be 0"),
        ({"show": "A"}, "attention, mean or evidence"),
        ({"square": None}, "product, identity or cosine"),
        ({"hops": [8]}, 'no hop "8".*0 to 7'),
        ({"hops": [-1]}, "0 to 7"),
        ({"hops": [0, 1, 2]}, "one or two"),
        ({"hops": [[0], [1]]}, "one for each side"),
    ],
)
def test_a_choice_that_cannot_be_drawn_is_refused(result, tmp_path, options, message):
    with pytest.raises(SSAError, match=message):
        result.save(tmp_path / "a.svg", **options)
    assert not list(tmp_path.iterdir())


def test_several_texts_share_one_file(sentiment, tmp_path):
    both = ssa_core.stack(sentiment.analyze_many(["Lovely soup", "Horrid tea, really"]))
    assert re.search("(?s)Lovely.*Horrid", words_of(saved(both, tmp_path / "a.pdf")))
    assert re.search(b"(?s)Lovely.*Horrid", saved(both, tmp_path / "a.tex"))
    html = saved(both, tmp_path / "a.html")
    assert (html.count(b'data-ssa-scene="'), html.count(b"<script")) == (2, 1)
    assert [len(each["tokens"]) for each in json.loads(saved(both, tmp_path / "a.json"))] == [2, 4]
    assert both.table()["text"].tolist() == [0, 0, 1, 1, 1, 1]
    with pytest.raises(SSAError, match="holds one text"):
        both.save(tmp_path / "a.npz")


@pytest.mark.parametrize(("text", "sign"), [("A dreadful hotel", -1), ("A lovely hotel", 1)])
def test_a_file_says_which_way_its_evidence_points(sentiment, text, sign, tmp_path):
    result = sentiment.analyze(text)
    ends = ["negative", "positive"][::-sign]
    on_screen = scene(result).panes[0].maps["evidence"].hops
    record, arrays = (
        json.loads(export(result, ".json")),
        np.load(io.BytesIO(export(result, ".npz"))),
    )
    row = pd.read_csv(io.BytesIO(export(result, ".csv"))).iloc[1]
    for read in (record, arrays, row):
        assert [read["evidence_towards"], read["evidence_against"]] == ends
    assert row["evidence"] > 0
    assert on_screen.legend.ends == ("negative", "positive")
    np.testing.assert_allclose(on_screen.values, sign * np.array(record["evidence"]))
    for suffix in (".svg", ".tex", ".html"):
        drawn = saved(result, tmp_path / f"a{suffix}", show="evidence").decode()
        assert re.search("(?s)all hops.{1,2}evidence.*negative.*positive", drawn)
