import re
import shlex
import shutil

import nbformat
import pytest
from nbclient import NotebookClient
from typer.main import get_command

import ssa_core
from ssa_core.cli.main import ssa
from ssa_core.results.replay import replay_scene
from tests.helpers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks_of(page):
    return re.findall(r"(?s)```python\n(.*?)```", page.read_text("utf-8"))


@pytest.mark.parametrize("page", [*filter(blocks_of, PAGES)], ids=lambda page: page.name)
def test_the_python_examples_run_and_write_the_files_that_they_name(
    page, tmp_path, monkeypatch, request
):
    if page.stem == "transformers":
        for model in ("minilm", "distilbert", "distilgpt2"):
            request.getfixturevalue(model)
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "app/sample-reviews.csv", "reviews.csv")
    exec(code := "\n".join(blocks_of(page)), names := {})
    if "replay" in names:
        assert replay_scene(names["replay"]).sliders[0].values == ["0", "0.1", "1"]
    else:
        assert names["result"].label == "negative"
    saved = re.findall(r'(?m)^[^#\n]*\.save\("([^"]+)"', code)
    assert saved
    assert all((tmp_path / name).exists() for name in saved)


def test_five_lines_take_A_out_of_a_module():
    module, five, *_ = blocks_of(ROOT / "docs/guides/attention.md")
    exec(module + five, names := {})
    net, ids = names["net"], names["ids"]
    assert len(five.splitlines()) == 5
    assert names["seen"].tokens == names["tokens"]
    assert names["seen"].A.tolist() == net.scores(net.embedding(ids)).mT.softmax(-1)[0].tolist()


def test_every_public_name_is_documented():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    for name in ssa_core.__all__:
        assert re.search(rf"ssa_core\.{name}\b|`{name}`", text), name


def test_every_option_of_the_command_is_in_its_reference():
    reference = (ROOT / "docs/reference/command.md").read_text("utf-8")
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
        for file, part in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            if part:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").replace("`", ""))
                words = (re.sub(r"[^\w -]", "", each) for each in headings)
                assert part in [each.lower().replace(" ", "-") for each in words], part


@pytest.mark.slow
def test_the_example_notebook_shows_hop_views_and_progress_and_writes_its_figure(tmp_path):
    notebook = nbformat.read(ROOT / "docs/example.ipynb", 4)
    client = NotebookClient(notebook, timeout=180, resources={"metadata": {"path": tmp_path}})
    heard, hear = [], client.process_message
    client.process_message = lambda message, *cell: heard.append(message) or hear(message, *cell)
    outputs = [out for cell in client.execute().cells for out in cell.get("outputs", [])]
    shown = [out.get("data", {}).get("text/html", "") for out in outputs]
    assert sum("data-ssa-scene" in html for html in shown) == 4
    assert any("<progress" in str(message["content"].get("data")) for message in heard)
    assert [out.text for out in outputs if out.get("name") == "stderr"] == []
    assert (tmp_path / "column.pdf").read_bytes().startswith(b"%PDF")
