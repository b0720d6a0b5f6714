"""ssa app, ssa analyze and ssa models."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from ssa_core import library, limits
from ssa_core.cli.output import AsJson, Device, console, print_table
from ssa_core.errors import SSAError, quoted
from ssa_core.places import bundled


def app(
    context: typer.Context,
    read_only: Annotated[
        bool, typer.Option("--read-only", help="A demo: visitors cannot train or store anything.")
    ] = False,
) -> None:
    """Serve the web app. Other options, such as --server.port, go to Streamlit."""
    from streamlit.web.cli import main as streamlit

    if read_only:
        os.environ["SSA_READ_ONLY"] = "1"
    streamlit(["run", str(bundled("app") / "main.py"), *context.args], prog_name="streamlit")


def analyze(
    text: Annotated[str | None, typer.Argument(help="Without it: --file, or stdin.")] = None,
    file: Annotated[Path | None, typer.Option(help="Read the text from this file.")] = None,
    model: Annotated[str, typer.Option(help="A checkpoint's name or path.")] = library.DEFAULT,
    against: Annotated[str | None, typer.Option(help="A second checkpoint, to compare.")] = None,
    out: Annotated[
        Path | None, typer.Option(help="Write a .svg, .html, .tex, .json, .npz or .csv file.")
    ] = None,
    as_json: AsJson = False,
    device: Device = "auto",
) -> None:
    """Show what each hop reads in a text."""
    text = _text(text, file)
    from ssa_core import compare, load
    from ssa_core.analysis.exports import export, scene
    from ssa_core.render.terminal import terminal

    first = load(model, device)
    result = compare(text, first, load(against, device)) if against else first.analyze(text)
    if out:
        result.save(out)
        console(stderr=True).print(f"Wrote {quoted(out, 200)}.")
    if as_json:
        print(export(result, ".json").decode())
    elif not out:
        console().print(terminal(scene(result)))


def models() -> None:
    """List the checkpoints."""
    from ssa_core.checkpoint import read_card

    rows: list[tuple[object, ...]] = []
    for name, path in library.shelf().items():
        try:
            card = read_card(path)
        except SSAError as error:
            rows.append((name, "", "", error))
            continue
        term = " KL" if card.settings.term == "kl" else ""
        rows.append((name, card.config.r, f"{card.settings.penalty:g}{term}", card.task))
    print_table(("Name", "Hops", "λ", "Task"), rows)


def _text(text: str | None, file: Path | None) -> str:
    if text is not None and file is not None:
        raise SSAError("Both a text and --file were given. Give one of them.")
    if text is not None:
        return text
    if file is None and sys.stdin.isatty():
        raise SSAError('There is no text to read. Try: ssa analyze "The food was great."')
    from ssa_core.text.encoding import decode

    name = "Standard input" if file is None else quoted(file, 200)
    most = 4 * limits.TEXT_CHARACTERS + 4  # bytes, in any encoding
    try:
        with sys.stdin.buffer if file is None else file.open("rb") as stream:
            content = stream.read(most + 1)
    except OSError as error:
        raise SSAError(f"Could not read {name}: {error.strerror}. Check the path.") from error
    if len(content) > most:
        raise SSAError(
            f"{name} is longer than the limit of {limits.TEXT_CHARACTERS:,} characters. "
            "Shorten it, or read it in parts."
        )
    return decode(content, name)[0]
