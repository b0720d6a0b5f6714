import ast
import re
import shutil
import subprocess

import pytest
from pypdf import PdfReader

import ssa_core
from ssa_core.models.watch import built_in_frames
from ssa_core.render.display_options import DisplayOptions
from ssa_core.results.exports import export
from tests.helpers import ROOT, SENTENCE

CAPTION_SOURCES = ["render/*.py", "results/*.py", "models/*.py", "training/*.py", "common/*.py"]
SUBWORD_MARKS = "ĠĊ▁"


def latex(subject, **options):
    return export(subject, ".tex", DisplayOptions(**options)).decode()


def of_tokens(tokens):
    return ssa_core.view(tokens, [1 / len(tokens)] * len(tokens))


def own_characters():
    """Whatever is not ASCII in the strings, docstrings aside, that captions are made from."""
    characters = set(SUBWORD_MARKS)
    for file in (file for each in CAPTION_SOURCES for file in (ROOT / "ssa_core").glob(each)):
        nodes = list(ast.walk(ast.parse(file.read_bytes())))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in set(nodes) - docstrings:
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                characters |= {c for c in node.value if c.isprintable() and not c.isascii()}
    return sorted(characters)


def test_watchs_lambda_is_a_letter():
    snippet = latex(built_in_frames().replay(SENTENCE).at([1, 1]))
    assert r"$\lambda$ = " in snippet
    assert r"\ssachar" not in snippet


def test_no_character_of_our_own_is_written_as_a_code_point():
    characters = own_characters()
    assert {"λ", "∅", "↵", "≥"} <= set(characters)
    assert [c for c in characters if "U+" in latex(of_tokens([c]))] == []


def test_the_legend_says_which_hop_has_each_colour():
    view = ssa_core.view(list("abc"), [[1, 0, 0], [0, 1, 0], [0, 0, 1]])
    text, key = latex(view, hops=[[0, 2]]).split("; hops")
    words = {word: colour for colour, word in re.findall(r"\\ssaword\{(\w+)\}\{(\w)\}", text)}
    assert re.findall(r"\\ssaword\{(\w+)\}\{(\w)\}", key) == [(words["a"], "1"), (words["c"], "3")]


def test_a_results_notes_go_with_it():
    view = ssa_core.view(["a", "b"], [2, 3])
    assert view.notes[0] in latex(view)


@pytest.mark.parametrize("engine", ["pdflatex", "xelatex", "lualatex"])
def test_each_shading_compiles_and_no_character_is_lost(engine, sentiment, sentiment_off, tmp_path):
    if not shutil.which(engine):
        pytest.skip(f"{engine} is not installed")
    pair = ssa_core.compare(SENTENCE, sentiment, sentiment_off)
    snippets = [latex(of_tokens([*own_characters(), "\ufffd", "a--b", "c!‘d", "e<<f"]))]
    snippets += [latex(pair, map=show) for show in ("attention", "mean", "evidence")]
    snippets += [latex(pair, hops=[[0, 2], [1]])]
    fonts = r"\usepackage[T1]{fontenc}" if engine == "pdflatex" else ""
    head = rf"\documentclass{{article}}\usepackage{{xcolor}}{fonts}\begin{{document}}"
    document = "\n".join([head, *snippets, r"\end{document}"])
    (tmp_path / "a.tex").write_text(document, encoding="utf-8")
    done = subprocess.run(
        [engine, "-halt-on-error", "a.tex"], cwd=tmp_path, capture_output=True, input=b""
    )
    assert done.returncode == 0, done.stdout[-1500:]
    assert b"Missing character" not in (tmp_path / "a.log").read_bytes()
    printed = "".join(PdfReader(tmp_path / "a.pdf").pages[0].extract_text().split())
    assert [words for words in ("a--b", "c!", "e<<f") if words not in printed] == []
