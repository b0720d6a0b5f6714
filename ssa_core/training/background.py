"""Training in a process of its own, which ends when the process that started it does."""

import contextlib
import json
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

from ssa_core.common.json_decoding import from_json
from ssa_core.store.card import HistoryPoint
from ssa_core.store.reservation import reserve
from ssa_core.tables.table import Table
from ssa_core.training.options import CheckedOptions


class BackgroundRun:
    """A run that worker.py carries out. Its attributes follow what the worker reports."""

    def __init__(
        self, table: Table, options: CheckedOptions, paths: list[Path], device: str = "auto"
    ) -> None:
        self.names = [path.stem for path in paths]
        self.epochs = options.settings(len(table.texts)).epochs  # until the worker reports it
        self.state = "running"  # then finished, cancelled or failed
        self.saving = False  # it is too late to cancel
        self.error = ""
        self.rename_note = ""  # why the names are not those that were asked for
        self.notes: list[str] = []
        self.histories: list[list[HistoryPoint]] = [[] for _ in paths]
        self.scene: dict[str, Any] | None = None  # the networks' current attention on `text`
        self.text = ""  # one dev text
        self.replays: dict[str, dict[str, Any]] = {}  # at the end, by text: how the hops moved
        self.fraction_encoded = 0.0  # of the texts, by a frozen transformer before training
        self.fraction_done = 0.0
        self.seconds_left: float | None = None
        self._started_at, self._saved, self._gpu_failure = 0.0, False, ""
        self._cancel_lock = threading.Lock()  # a run is cancelled or saved, never both
        # The rows' other cells are not needed, only their line numbers.
        slim_table = vars(table) | {"rows": [row.line for row in table.rows], "skipped": []}
        request = {
            "table": slim_table,
            "options": options.values,
            "pair": options.pair,
            "paths": list(map(str, paths)),
        }
        with contextlib.ExitStack() as stack:
            stack.enter_context(reserve(paths))
            self._process = _start_worker()
            self._reservation = stack.pop_all()
        self._thread = threading.Thread(target=self._monitor, args=(request, device), daemon=True)
        self._thread.start()

    def cancel(self) -> None:
        """Stop the run, unless the worker has already been told to save."""
        with self._cancel_lock:
            if self.state != "running" or self.saving:
                return
            self.state = "cancelled"
            self._process.kill()
        self._thread.join()

    def _monitor(self, request: dict[str, Any], device: str) -> None:
        with self._reservation:
            code = self._run_worker(request | {"device": device})
            with self._cancel_lock:
                retry = self._gpu_failure and self.state == "running"
                if retry:  # in a new process, because a GPU's errors are sticky
                    self.histories, self._process = [[] for _ in self.names], _start_worker()
            if retry:
                code = self._run_worker(request | {"device": "cpu"})
        if self.state == "running":
            if code and not (self.error or self._saved):
                outcome = (
                    "It had begun to save, so see which of its checkpoints the Models page has."
                    if self.saving
                    else "No checkpoint was changed. Try again."
                )
                self.error = (
                    f"Training ended early with exit code {code}, as it does when it is killed "
                    f"or out of memory. {outcome}"
                )
            self.state = "failed" if self.error else "finished"

    def _run_worker(self, request: dict[str, Any]) -> int:
        """Send the request, handle messages until the worker ends, and return its exit code."""
        process = self._process
        with contextlib.suppress(OSError), process:  # a dead pipe, which is EINVAL on Windows
            assert process.stdout
            self._send(request)
            for line in process.stdout:
                if line.endswith(b"\n"):  # or it was killed in the middle
                    self._handle_message(json.loads(line))
            process.wait()
        return process.wait()

    def _send(self, message: object) -> None:
        assert self._process.stdin
        self._process.stdin.write(json.dumps(message).encode() + b"\n")
        self._process.stdin.flush()

    def _handle_message(self, message: dict[str, Any]) -> None:
        self.error = message.get("error", self.error)
        self._gpu_failure = message.get("gpu_failure", self._gpu_failure)
        self.scene = message.get("scene", self.scene)
        self.replays = message.get("replays", self.replays)
        if "notes" in message:
            self.notes, self.text = [*message["notes"], self._gpu_failure], message["text"]
            self.epochs, self._started_at = message["epochs"], time.monotonic()
        if "fraction_encoded" in message:
            self.fraction_encoded, self._started_at = message["fraction_encoded"], time.monotonic()
        if "point" in message:
            self.histories[message["run"]].append(from_json(HistoryPoint, message["point"]))
            self.fraction_done = message["fraction_done"]
            self.seconds_left = (time.monotonic() - self._started_at) * (1 / self.fraction_done - 1)
        if "may_save" in message:
            with self._cancel_lock:
                self.saving = self.state == "running"
            self._send(self.saving)
        if "saved" in message:
            self.names, self.rename_note = message["saved"], message["rename_note"]
            self._saved = True


def _start_worker() -> subprocess.Popen[bytes]:
    command = [sys.executable, "-P", "-m", "ssa_core.training.worker"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
