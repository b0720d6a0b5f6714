"""ssa site."""

from pathlib import Path
from typing import Annotated

import typer

from ssa_core.cli.output import print_notes, print_stderr
from ssa_core.common.errors import quoted
from ssa_core.common.files import as_path, require_format, require_writable, write_atomically
from ssa_core.store import registry


def site(
    out: Annotated[Path, typer.Option(help="The .html file to write.")],
    model: Annotated[str, typer.Option(help="A checkpoint's name or path.")] = registry.APP_DEFAULT,
    text: Annotated[str | None, typer.Option(help="The text on which it opens.")] = None,
) -> None:
    """Write a live page that needs no server."""
    out = as_path(out)
    require_format(out.suffix.lower(), (".html", ".htm"))
    require_writable(out)

    from ssa_core.site.live_page import live_page

    page = live_page(model, text)
    write_atomically(out, page.content)
    print_notes(page.notes)
    print_stderr(f"Wrote {quoted(out, 200)}. {page.summary}")
