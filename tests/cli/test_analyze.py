import json
import re
import subprocess
import sys

import numpy as np
import pytest

from tests.awkward import AWKWARD
from tests.helpers import SENTENCE


def test_analyze_prints_the_text_shaded_for_each_hop(ssa, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("COLORTERM", "truecolor")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    out = ssa("analyze", SENTENCE).out
    assert re.sub(r"\x1b\[[\d;]*m", "", out).count(SENTENCE) == 8
    assert len(set(re.findall(r"48;2;([\d;]+)mwonderful", out))) > 2


def test_a_text_cannot_steer_the_terminal_or_be_read_as_markup(ssa):
    out = ssa("analyze", AWKWARD["controls"] + " [red]x[/red] :smile:").out
    assert not re.search("[\x00\x07\x1b\x9b]", out)
    assert "[red]x[/red] :smile:" in out


def test_the_text_may_come_from_an_argument_a_file_or_standard_input(ssa, tmp_path, sentiment):
    text = "The café wasn’t bad"
    (tmp_path / "a.txt").write_text(text, encoding="utf-16")
    runs = [
        ssa("analyze", text, "--json"),
        ssa("analyze", "--file", tmp_path / "a.txt", "--json"),
        ssa("analyze", "--json", stdin=text.encode("cp1252")),
    ]
    for record in (json.loads(run.out) for run in runs):
        assert record["tokens"] == ["The", "café", "was", "n’t", "bad"]
        np.testing.assert_allclose(record["A"], sentiment.analyze(text).A)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([" "], "empty"),
        (["good", "--model", "nope"], '"nope".*sentiment'),
        (["good", "--device", "tpu"], '"tpu"'),
        (["--file", "absent.txt"], "absent.txt.*No such file"),
        (["good", "--file", "a.txt"], "one of them"),
    ],
)
def test_a_mistake_ends_the_command_with_its_message_alone(ssa, arguments, message):
    done = ssa("analyze", *arguments)
    assert done.failed
    assert not done.out
    assert re.search(message, done.err)


def test_models_lists_a_damaged_file_beside_the_good_ones(ssa, home):
    home.mkdir()
    (home / "broken.safetensors").write_bytes(b"nonsense")
    out = ssa("models").out
    assert re.search(r"sentiment-off +8 +0 ", out)
    assert re.search("broken .*damaged", out)


def test_help_needs_no_torch():
    script = "import sys; sys.modules['torch'] = None; from ssa_core.cli.main import main; main()"
    done = subprocess.run([sys.executable, "-c", script, "--help"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "analyze" in done.stdout


def test_out_writes_a_result_or_a_comparison(ssa, tmp_path):
    done = ssa("analyze", SENTENCE, "--against", "sentiment-off", "--out", tmp_path / "a.json")
    assert not done.out
    assert json.loads((tmp_path / "a.json").read_text())["right"]["checkpoint"] == "sentiment-off"
    assert ".svg, .html" in ssa("analyze", SENTENCE, "--out", tmp_path / "a.gif").err
    assert ssa("analyze", SENTENCE, "--against", "sentiment-off").out.startswith("With the penalty")


def test_the_command_draws_the_figure_that_a_script_does(ssa, tmp_path, sentiment, sentiment_off):
    pair = sentiment.analyze(SENTENCE).against(sentiment_off.analyze(SENTENCE))
    pair.save(tmp_path / "a.pdf", width=3.2, show="evidence", hops=[[1, 4], [2]], square="cosine")
    options = "--width 3.2 --show evidence --hops 2,5 --right-hops 3 --square cosine"
    ssa(
        "analyze",
        SENTENCE,
        "--against",
        "sentiment-off",
        "--out",
        tmp_path / "b.pdf",
        *options.split(),
    )
    assert (tmp_path / "a.pdf").read_bytes() == (tmp_path / "b.pdf").read_bytes()
    assert "Choose from 1 to 8" in ssa("analyze", SENTENCE, "--hops", 0).err
    out = ssa("analyze", SENTENCE, "--hop", 3, "--show", "evidence").out
    assert re.findall(r"hop \d|\(negative\)", out) == ["hop 3", "(negative)"]


def test_each_line_can_be_a_text(ssa, tmp_path):
    lines = b"Lovely soup\r\n\r\nHorrid tea\n"
    records = json.loads(ssa("analyze", "--lines", "--json", stdin=lines).out)
    assert [(r["text"], r["label"]) for r in records] == [
        ("Lovely soup", "positive"),
        ("Horrid tea", "negative"),
    ]
    assert ssa("analyze", "--lines", stdin=lines).out.count("Prediction") == 2
    assert "Text 2: The text has 6,000" in ssa("analyze", "--lines", "a\n" + "!" * 6000).err


def test_out_never_replaces_the_file_that_was_read(ssa, tmp_path):
    (path := tmp_path / "a.csv").write_text("Lovely")
    assert "itself" in ssa("analyze", "--file", path, "--out", path).err
    assert path.read_text() == "Lovely"
