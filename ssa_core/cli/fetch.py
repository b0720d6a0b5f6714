"""ssa fetch."""

from typing import Annotated

import typer

from ssa_core.cli.output import print_stderr, print_table
from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.progress import ProgressBar
from ssa_core.pretrained import local_models


def fetch(
    transformer: Annotated[
        str | None, typer.Argument(help="A name on the Hugging Face hub, or a folder.")
    ] = None,
    forget: Annotated[
        bool, typer.Option("--forget", help="Take it off the list. Its files stay.")
    ] = False,
) -> None:
    """Make a transformer ready for the app, or list those that are."""
    from ssa_core.pretrained import downloading

    if transformer is None and forget:
        raise SSAError("--forget needs the name of a transformer. See them with: ssa fetch")
    if transformer is None:
        local_models.require_installed()
        added = local_models.list_added()
        print_table(("Name", "Folder"), [(each.name, each.folder) for each in added])
    elif forget:
        local_models.forget(downloading.full_name(transformer))
    else:
        from ssa_core.pretrained.loading import open_transformer

        with ProgressBar() as bar:
            source = downloading.find_or_download(transformer, bar)
        open_transformer(source, "cpu")  # so that what is listed is known to work
        local_models.add(source)
        print_stderr(f"{quoted(source.name, 100)} is ready.")
