"""Adding a transformer in the background, with a download that can be cancelled.

A thread that waits on a stalled connection cannot be stopped, so the transfer has its own process.
"""

import json
import os
import subprocess
import sys
import threading
from dataclasses import asdict
from typing import Literal

from ssa_core.common.errors import SSAError, quoted
from ssa_core.pretrained import loading, local_models
from ssa_core.pretrained.downloading import RemoteFiles

_SECONDS_TO_STOP = 3  # before a cancelled worker is killed


class BackgroundDownload:
    """Downloads a model, checks that it opens, and adds it to the list of transformers."""

    def __init__(self, files: RemoteFiles, device: str) -> None:
        self.files, self.fraction_done, self.error = files, 0.0, ""
        self.state: Literal["downloading", "opening", "added", "cancelled", "failed"]
        self.state, self._cancel_requested = "downloading", False
        request = json.dumps(asdict(files))
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "ssa_core.pretrained.download_worker", request],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            # Xet swallows an exception from its progress callback, and would outlive the app.
            env=os.environ | {"HF_HUB_DISABLE_XET": "1"},
        )
        self._thread = threading.Thread(target=self._run, args=(device,), daemon=True)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self.state in ("downloading", "opening")

    def cancel(self) -> None:
        """Stop the transfer. It is too late once the last file has arrived."""
        self._cancel_requested = True
        self._process.terminate()
        try:
            self._process.wait(_SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            self._process.kill()

    def _run(self, device: str) -> None:
        try:
            self._follow_worker()
            if source := local_models.find_cached(self.files.name):
                self.state = "opening"
                loading.open_transformer(source, device)
                local_models.add(source)
                self.state = "added"
            elif self._cancel_requested:
                self.state = "cancelled"
        except SSAError as error:
            self.error = str(error)
        finally:
            if self.is_running:
                self.error = self.error or (
                    f"{quoted(self.files.name, 100)} could not be added. To see why, run: "
                    f"ssa fetch {self.files.name}"
                )
                self.state = "failed"

    def _follow_worker(self) -> None:
        with self._process as process:
            assert process.stdout
            for message in map(json.loads, process.stdout):
                self.fraction_done = message.get("fraction_done", self.fraction_done)
                self.error = message.get("error", self.error)
