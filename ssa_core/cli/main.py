"""The `ssa` command: its subcommands, and how errors end it."""

import io
import sys

import typer

from ssa_core.cli import analyze, explore, predict, tables, train
from ssa_core.errors import SSAError
from ssa_core.wording import printable

ssa = typer.Typer(
    help="Explore the attention hops of a structured self-attentive sentence embedding.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
ssa.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(
    explore.app
)
ssa.command()(analyze.analyze)
ssa.command()(predict.predict)
ssa.command()(explore.models)
ssa.command()(tables.data)
ssa.command()(train.train)
ssa.command()(tables.evaluate)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a legacy code page must not end in a traceback
            stream.reconfigure(errors="backslashreplace")
    try:
        ssa()
    except SSAError as error:
        sys.exit(printable(str(error)))
    except RuntimeError as error:
        from ssa_core.network.devices import failure

        if (cause := failure(error)) is None:
            raise
        sys.exit(f"The device failed: {cause}. Try --device cpu, or smaller sizes.")
