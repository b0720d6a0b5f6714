import re
import shlex

import nbformat
import pytest
from nbclient import NotebookClient
from typer.main import get_command

from ssa_core.cli.main import ssa
from tests.helpers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = "\n".join(re.findall(r"(?s)```python\n(.*?)```", (ROOT / page).read_text("utf-8")))
    exec(code, names := {})
    assert names["result"].label == "negative"
    assert (tmp_path / "figure.svg").exists()


def test_every_option_of_the_command_is_in_its_reference():
    reference = (ROOT / "docs/command.md").read_text("utf-8")
    for command in get_command(ssa).commands.values():
        for option in (name for p in command.params for name in p.opts if name.startswith("--")):
            assert re.search(rf"{option}\b", reference), option


def test_every_command_in_the_docs_parses():
    lines = [line for page in PAGES for line in re.findall(r"(?m)^ssa .*", page.read_text("utf-8"))]
    assert len(lines) > 10
    for line in lines:
        _, name, *arguments = shlex.split(line, comments=True)
        get_command(ssa).commands[name].make_context(name, arguments)


def test_links_between_pages_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)


def test_the_example_notebook_runs_and_shows_hop_views():
    notebook = NotebookClient(nbformat.read(ROOT / "docs/example.ipynb", 4), timeout=180).execute()
    shown = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])]
    assert sum("data-ssa-scene" in data.get("text/html", "") for data in shown) == 2
