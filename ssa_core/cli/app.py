"""ssa app."""

import os
from pathlib import Path
from typing import Annotated

import typer

from ssa_core.common.folders import bundled_folder


def app(
    context: typer.Context,
    read_only: Annotated[
        bool, typer.Option("--read-only", help="A demo: visitors cannot train or store anything.")
    ] = False,
    device: Annotated[
        str | None, typer.Option(help="auto, cpu, cuda or mps. Pages take mps only when told to.")
    ] = None,
    models: Annotated[
        Path | None, typer.Option(help="A Python file whose list `models` joins the checkpoints.")
    ] = None,
) -> None:
    """Serve the web app. Other options, such as --server.port, go to Streamlit."""
    from streamlit.web.cli import main as streamlit

    if read_only:
        os.environ["SSA_READ_ONLY"] = "1"
    if device:
        from ssa_core.network.devices import choose

        choose(device)
        os.environ["SSA_DEVICE"] = device
    if models:
        os.environ["SSA_MODELS"] = str(models)
    if os.environ.get("SSA_MODELS"):
        from ssa_core.models.models_file import user_models

        user_models()  # so that a fault in the file ends the command
    streamlit(["run", str(bundled_folder("app") / "main.py"), *context.args], prog_name="streamlit")
