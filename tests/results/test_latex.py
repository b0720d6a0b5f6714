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
from tests.awkward import AWKWARD
from tests.helpers import ROOT, SENTENCE, missing

CAPTION_SOURCES = ["render/*.py", "results/*.py", "models/*.py", "training/*.py", "common/*.py"]
SUBWORD_MARKS = "ĠĊ▁"


@pytest.fixture(params=["pdflatex", "xelatex", "lualatex"])
def typeset(request, tmp_path):
    """A function that compiles snippets in one document, and returns the path of the PDF."""
    engine = request.param
    if not shutil.which(engine):
        missing(f"{engine} is not installed")
    fonts = r"\usepackage[T1]{fontenc}" if engine == "pdflatex" else ""
    head = rf"\documentclass{{article}}\usepackage{{xcolor}}{fonts}\begin{{document}}"

    def run(snippets):
        (tmp_path / "a.tex").write_text("\n".join([head, *snippets, r"\end{document}"]), "utf-8")
        command = [engine, "-halt-on-error", "a.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, input=b"")
        assert done.returncode == 0, done.stdout[-1500:]
        return tmp_path / "a.pdf"

    return run


@pytest.fixture(scope="module")
def awkward_snippets(sentiment, sentiment_off):
    return [latex(ssa_core.compare(text, sentiment, sentiment_off)) for text in AWKWARD.values()]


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


def test_the_legend_lists_no_hops_when_none_colours_a_word():
    result = ssa_core.load("everyday").analyze(AWKWARD["tex"])
    assert result.idle == [0, 1, 2, 3]
    assert "; hops" not in latex(result)


def test_a_results_notes_go_with_it():
    view = ssa_core.view(["a", "b"], [2, 3])
    assert view.notes[0] in latex(view)


@pytest.mark.slow
def test_each_shading_compiles_and_no_character_is_lost(typeset, sentiment, sentiment_off):
    pair = ssa_core.compare(SENTENCE, sentiment, sentiment_off)
    snippets = [latex(of_tokens([*own_characters(), "\ufffd", "a--b", "c!‘d", "e<<f"]))]
    snippets += [latex(pair, map=show) for show in ("attention", "mean", "evidence")]
    snippets += [latex(pair, hops=[[0, 2], [1]])]
    pdf = typeset(snippets)
    assert b"Missing character" not in pdf.with_suffix(".log").read_bytes()
    printed = "".join(PdfReader(pdf).pages[0].extract_text().split())
    assert [words for words in ("a--b", "c!", "e<<f") if words not in printed] == []


@pytest.mark.slow
def test_the_awkward_texts_compile(typeset, awkward_snippets):
    assert typeset(awkward_snippets).is_file()
