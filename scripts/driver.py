"""Starting the real app and a real browser, for tests, benchmarks and the README's pictures."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser, sync_playwright

ROOT = Path(__file__).parent.parent
STREAMLIT = (sys.executable, "-m", "streamlit", "run")
APP = (*STREAMLIT, str(ROOT / "app" / "main.py"))
SSA = str(Path(sys.executable).with_name("ssa"))
UVICORN = (sys.executable, "-m", "uvicorn", "app.main:app", "--host=127.0.0.1")
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


class Server(NamedTuple):
    url: str
    pid: int
    home: Path
    log: Path


@contextmanager
def serve(folder: Path, command: Sequence[str] = APP, port: int = 0) -> Iterator[Server]:
    """Run the app on a loopback port, a free one by default, with its data and log in `folder`."""
    if not port:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
    home, log = folder / "home", folder / "server.log"
    options = [f"--server.port={port}", "--server.headless=true"]
    if command == UVICORN:
        options = [f"--port={port}", f"--app-dir={ROOT}"]
    environment = os.environ | {"SSA_HOME": str(home)}
    with (
        log.open("w") as output,
        subprocess.Popen(
            [*command, *options], cwd=folder, env=environment, stdout=output, stderr=output
        ) as process,
    ):
        try:
            deadline = time.monotonic() + 90
            while not _listening(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The app did not start:\n{log.read_text()}")
                time.sleep(0.02)
            yield Server(f"http://localhost:{port}", process.pid, home, log)
        finally:
            process.kill()


def with_models(file: Path) -> list[str]:
    """The command that serves the app with the models of a Python file."""
    return [SSA, "app", f"--models={file}"]


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def chromium_path() -> str | None:
    names = [os.environ.get("SSA_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"]
    return next((path for name in names if name and (path := shutil.which(name))), None)


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(), args=[*_QUIET, *flags])


@contextmanager
def firefox(path: str) -> Iterator[Browser]:
    """An ordinary Firefox, driven over WebDriver BiDi."""
    with sync_playwright() as playwright:
        yield playwright.firefox.launch(channel="moz-firefox", executable_path=path)
