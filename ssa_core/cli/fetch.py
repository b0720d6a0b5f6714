"""ssa fetch."""

from typing import Annotated

import typer

from ssa_core.cli.output import print_table, say
from ssa_core.errors import SSAError, quoted
from ssa_core.pretrained import ready
from ssa_core.progress import Bar


def fetch(
    transformer: Annotated[
        str | None, typer.Argument(help="A name on the Hugging Face hub, or a folder.")
    ] = None,
    forget: Annotated[
        bool, typer.Option("--forget", help="Take it off the list. Its files stay.")
    ] = False,
) -> None:
    """Make a transformer ready for the app, or list those that are."""
    from ssa_core.pretrained import fetching

    if transformer is None and forget:
        raise SSAError("--forget needs the name of a transformer. See them with: ssa fetch")
    if transformer is None:
        ready.require_extra()
        print_table(("Name", "Folder"), ready.listed())
    elif forget:
        ready.forget(fetching.in_full(transformer))
    else:
        from ssa_core.pretrained.loading import opened

        with Bar() as bar:
            source = fetching.obtain(transformer, bar)
        opened(source, "cpu")  # so that what is listed is known to work
        ready.add(source)
        say(f"{quoted(source.name, 100)} is ready.")
