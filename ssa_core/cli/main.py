"""The `ssa` command: its subcommands, and how errors end it."""

import errno
import io
import os
import sys
from typing import NoReturn

import typer

from ssa_core.cli import analyze, app, data, evaluate, fetch, models, predict, site, train
from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.formatting import printable

ssa = typer.Typer(
    help="Explore the attention hops of a structured self-attentive sentence embedding.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
ssa.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(app.app)
ssa.command()(analyze.analyze)
ssa.command()(predict.predict)
ssa.command()(models.models)
ssa.command()(data.data)
ssa.command()(train.train)
ssa.command()(evaluate.evaluate)
ssa.command()(site.site)
ssa.command()(fetch.fetch)


def main() -> None:
    # OpenMP reads this when torch is imported. With the default, threads that wait for one another
    # spin for so long that two runs on the same cores all but stop.
    if "OMP_WAIT_POLICY" not in os.environ:
        os.environ.setdefault("GOMP_SPINCOUNT", "2000")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a legacy code page must not end in a traceback
            stream.reconfigure(errors="backslashreplace")
    try:
        _run()
    except SSAError as error:
        sys.exit(printable(str(error)))
    except OSError as error:
        _exit_on_os_error(error)
    except MemoryError:
        sys.exit("The machine ran out of memory. Try a smaller table, or smaller sizes.")
    except RuntimeError as error:
        from ssa_core.network.devices import describe_failure

        if (cause := describe_failure(error)) is None:
            raise
        sys.exit(f"The device failed: {cause}. Try --device cpu, or smaller sizes.")


def _run() -> None:
    if sys.stdout is None:  # it was closed. Files can still be written.
        sys.stdout = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
    try:
        ssa(windows_expand_args=False)  # or * and $ in a text would be expanded
    finally:
        sys.stdout.flush()  # while a failure can still be explained


def _exit_on_os_error(error: OSError) -> NoReturn:
    if error.filename:
        sys.exit(f"Could not use {quoted(error.filename, 200)}: {error.strerror}. Check the path.")
    sys.stdout = None  # or Python would try to flush it again at exit
    if error.errno in (errno.EPIPE, errno.EINVAL):  # a closed pipe, which is EINVAL on Windows
        sys.exit(1)
    sys.exit(
        f"Could not write the output: {error.strerror}. Free some space, or send it elsewhere."
    )
