import inspect
import json
import re
import shlex
import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from typer.main import get_command

import ssa_core
from ssa_core.cli.main import ssa
from ssa_core.results.file_reading import read_views
from ssa_core.results.replay import replay_scene
from tests.helpers import ROOT

README, GUIDES = ROOT / "README.md", ROOT / "docs/guides"
PAGES = [README, *sorted((ROOT / "docs").rglob("*.md"))]


def blocks_of(page):
    return re.findall(r"(?s)```python\n(.*?)```", page.read_text("utf-8"))


# Each of the README's examples stands alone. Those of any other page build on one another.
EXAMPLES = {f"README-{number}": code for number, code in enumerate(blocks_of(README), start=1)}
EXAMPLES |= {page.stem: "\n".join(blocks_of(page)) for page in PAGES[1:] if blocks_of(page)}
WITH_TRANSFORMERS = [name for name, code in EXAMPLES.items() if "ssa_core.transformer(" in code]
TESTED_BELOW = [*WITH_TRANSFORMERS, "own-model", "training"]
WRAPPING, _, TRAINING_LOOP, *_ = blocks_of(GUIDES / "own-model.md")


@pytest.fixture
def run_example(tmp_path, monkeypatch):
    """Run code beside the sample table, check its output and its files, and return its names."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "app/sample-reviews.csv", "reviews.csv")

    def run(code):
        printed = {}

        def record(*values):
            printed[inspect.currentframe().f_back.f_lineno] = " ".join(map(str, values))

        exec(code, names := {"print": record})
        promised = {
            number: line.partition("  # ")[2]
            for number, line in enumerate(code.splitlines(), start=1)
            if line.startswith("print(") and "  # " in line
        }
        written = re.findall(r'\.(?:save|savez|to_csv)\("([^"]+)"', code)
        assert promised or written
        assert {number: printed[number] for number in promised} == promised
        assert [name for name in written if not (tmp_path / name).stat().st_size] == []
        return names

    return run


@pytest.mark.parametrize("name", [name for name in EXAMPLES if name not in TESTED_BELOW])
def test_examples_print_what_their_comments_say_and_write_their_files(run_example, name):
    run_example(EXAMPLES[name])


@pytest.mark.usefixtures("minilm", "distilbert", "distilgpt2")
@pytest.mark.parametrize("name", WITH_TRANSFORMERS)
def test_examples_with_transformers_print_and_write_what_they_say(run_example, name):
    run_example(EXAMPLES[name])


def test_a_forward_hook_takes_A_out_of_a_module_and_the_app_can_open_it(run_example):
    names = run_example(EXAMPLES["own-model"])
    _, A = names["network"](names["ids_of"](names["tokens"])[None])
    assert names["hooked"].A.tolist() == A[0].tolist()
    (opened,) = read_views("mine.npz", Path("mine.npz").read_bytes())
    assert (opened.text, opened.A.tolist()) == ("The soup was cold", A[0].tolist())


def test_the_replay_of_a_sweep_has_a_stop_for_each_penalty(run_example):
    names = run_example(EXAMPLES["training"])
    assert replay_scene(names["replay"]).sliders[0].values == ["0", "0.1", "1"]


@pytest.mark.parametrize(
    ("blocks", "name"),
    [(blocks_of(README)[1:2], "mine"), ([WRAPPING, TRAINING_LOOP], "epoch-8")],
)
def test_the_examples_of_wrap_make_a_file_of_models(blocks, name, ssa, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my_models.py").write_text("\n".join(blocks), "utf-8")
    monkeypatch.setenv("SSA_MODELS", str(tmp_path / "my_models.py"))
    result = json.loads(ssa("analyze", "the soup was new", "--model", name, "--json").out)
    assert (result["checkpoint"], result["tokens"]) == (name, ["the", "soup", "was", "new"])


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
