"""ssa analyze."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ssa_core.cli.output import AsJson, Device, Encoding, TargetName, print_stderr, print_warnings
from ssa_core.common import limits
from ssa_core.common.errors import SSAError, choose_from, quoted
from ssa_core.common.files import as_path, require_different_file, write_atomically
from ssa_core.common.progress import console
from ssa_core.render.static.figure_size import FigureSize
from ssa_core.store import registry

if TYPE_CHECKING:
    from ssa_core.attention import Attention
    from ssa_core.models.model import Model
    from ssa_core.results.analysis import Analysis
    from ssa_core.results.exports import Exportable


def analyze(
    text: Annotated[
        str | None, typer.Argument(help="If omitted, it is read from --file or stdin.")
    ] = None,
    file: Annotated[Path | None, typer.Option(help="Read the text from this file.")] = None,
    encoding: Encoding = None,
    lines: Annotated[bool, typer.Option("--lines", help="Read each line as a text.")] = False,
    model: Annotated[str, typer.Option(help="A checkpoint or a transformer.")] = registry.DEFAULT,
    against: Annotated[str | None, typer.Option(help="A second model, to compare.")] = None,
    target: TargetName = None,
    layer: Annotated[int | None, typer.Option(min=1, help="A transformer's layer, from 1.")] = None,
    query: Annotated[
        int | None, typer.Option(min=1, help="The token that attends, from 1.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="Write a .pdf, .png, .svg, .html, .tex, .json, .npz or .csv file."),
    ] = None,
    show: Annotated[str, typer.Option(help="attention, mean or evidence.")] = "attention",
    view: Annotated[
        str, typer.Option(help="hops; flow, the whole network; or map or alike, all heads.")
    ] = "hops",
    hops: Annotated[
        list[str] | None, typer.Option("--hops", "--hop", help="One or two to pin, as in 3 or 2,5.")
    ] = None,
    right_hops: Annotated[
        list[str] | None,
        typer.Option(help="Hops to pin for the --against model. Default: as --hops."),
    ] = None,
    square: Annotated[
        str, typer.Option(help="What the AAᵀ matrix shows: product, identity or cosine.")
    ] = "product",
    width: Annotated[float, typer.Option(help="Of a figure, in inches.")] = FigureSize.width,
    dpi: Annotated[float, typer.Option(help="Of a PNG.")] = FigureSize.dpi,
    as_json: AsJson = False,
    device: Device = "auto",
) -> None:
    """Show what each hop reads in a text."""
    figure_size = FigureSize(width, dpi)
    if out:
        out = as_path(out)
        require_different_file(out, file, "the text's file")
    if view == "flow" and not out:
        raise SSAError("A terminal cannot draw the whole network. Add --out, as in --out flow.pdf.")
    if view in ("map", "alike") and not out:
        raise SSAError("A terminal cannot draw all the heads. Add --out, as in --out heads.html.")
    if right_hops and not against:
        raise SSAError("--right-hops are those of a second checkpoint. Name one with --against.")
    limit = limits.LINES_CHARACTERS if lines else limits.TEXT_CHARACTERS
    text = _read_text(text, file, encoding, limit)

    from ssa_core.models.model import target_of
    from ssa_core.models.models_file import open_model
    from ssa_core.render.static.terminal import render_terminal
    from ssa_core.results.analysis import matching_target
    from ssa_core.results.exports import display_options_for, export, panels_of, scenes

    models = [open_model(name, device) for name in ([model, against] if against else [model])]
    read = partial(_analyze_text, models=models, target=target, layer=layer, query=query)
    result = _analyze_lines(text, read) if lines else read(text)
    if target is not None and not any(matching_target(each.targets, target) for each in models):
        target_of(models[0], target)  # raises the error for an unknown target
    sides = panels_of(result)[0].sides
    pinned = list(map(_parse_hops, [hops, right_hops or hops], sides))
    display = display_options_for(result, show, pinned, square, view)
    if out:
        content = export(result, out.suffix.lower(), display, figure_size, warn=print_stderr)
        write_atomically(out, content)
        print_stderr(f"Wrote {quoted(out, 200)}.")
    if as_json:
        print(export(result, ".json").decode())
    elif not out:
        console().print(render_terminal(scenes(result, display), display))


def _analyze_text(
    text: str, models: "list[Model]", target: str | None, layer: int | None, query: int | None
) -> "Exportable":
    from ssa_core.results.analysis import for_target

    results = [for_target(model.analyze(text), target) for model in models]
    if (layer or query) and all(result.layer is None for result in results):
        raise SSAError("--layer and --query are for a transformer. Name one with --model.")
    first, *second = (
        result if result.layer is None else _select_layer_and_query(result, layer, query)
        for result in results
    )
    return first.against(*second) if second else first


def _select_layer_and_query(result: "Analysis", layer: int | None, query: int | None) -> "Analysis":
    """Apply the command's layer and query, which count from 1."""
    layers, _, n, _ = result.patterns.shape
    for noun, number, last in (("layer", layer, layers), ("token", query, n)):
        if number and number > last:
            raise SSAError(
                f"{quoted(result.name)} has no {noun} {number}. Choose from 1 to {last}."
            )
    return result.at(layer and layer - 1, query and query - 1)


def _analyze_lines(text: str, read: "Callable[[str], Exportable]") -> "Exportable":
    from ssa_core.results.stack import stack
    from ssa_core.text.line_splitting import split_lines

    results = []
    for number, line in enumerate(split_lines(text) or [""], start=1):
        try:
            results.append(read(line))
        except SSAError as error:
            raise SSAError(f"Text {number}: {error}") from None
    return stack(results)


def _parse_hops(given: list[str] | None, side: "Attention") -> list[int]:
    """Turn the command's hop numbers, counted from 1, into the library's indices."""
    numbers = [str(hop + 1) for hop in range(len(side.A))]
    asked = [word.strip() for each in given or [] for word in each.split(",")]
    for word in asked:
        if word not in numbers:
            remedy = f"Choose from 1 to {numbers[-1]}." if numbers[1:] else choose_from(numbers)
            raise SSAError(f"{quoted(side.name)} has no hop {quoted(word)}. {remedy}")
    return [numbers.index(word) for word in asked]


def _read_text(text: str | None, file: Path | None, encoding: str | None, limit: int) -> str:
    if text is not None and file is not None:
        raise SSAError("Both a text and --file were given. Give one of them.")
    if text is not None:
        return text
    if file is None and (sys.stdin is None or sys.stdin.isatty()):  # None if it was closed
        raise SSAError('There is no text to read. Try: ssa analyze "The food was great."')
    from ssa_core.text.decoding import decode

    name = "Standard input" if file is None else quoted(file, 200)
    max_bytes = 4 * limit + 4  # enough for any encoding
    try:
        with sys.stdin.buffer if file is None else file.open("rb") as stream:
            content = stream.read(max_bytes + 1)
    except OSError as error:
        raise SSAError(f"Could not read {name}: {error.strerror}. Check the path.") from error
    if len(content) > max_bytes:
        raise SSAError(
            f"{name} is longer than the limit of {limit:,} characters. "
            "Shorten it, or read it in parts."
        )
    text, _, guess = decode(content, name, encoding)
    print_warnings({"encoding": guess} if guess else {})
    return text
