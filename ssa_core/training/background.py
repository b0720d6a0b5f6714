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
from ssa_core.store.reservation import reserved
from ssa_core.tables.table import Table
from ssa_core.training.options import CheckedOptions


class BackgroundRun:
    """A run that worker.py carries out. Its attributes follow what the worker reports."""

    def __init__(
        self, table: Table, options: CheckedOptions, paths: list[Path], device: str = "auto"
    ) -> None:
        self.names = [path.stem for path in paths]
        self.epochs = options.settings(len(table.texts)).epochs  # until the worker knows better
        self.state = "running"  # then finished, cancelled or failed
        self.saving = False  # it is too late to cancel
        self.error = ""
        self.renamed = ""  # why the names are not those that were asked for
        self.notes: list[str] = []
        self.histories: list[list[HistoryPoint]] = [[] for _ in paths]
        self.scene: dict[str, Any] | None = None  # of one dev text, as the networks read it now
        self.text = ""  # that text
        self.replays: dict[str, dict[str, Any]] = {}  # at the end, by text: how the hops moved
        self.read = 0.0  # the share of the texts that an encoder has read, which comes first
        self.done = 0.0
        self.seconds_left: float | None = None
        self._began, self._saved, self._again = 0.0, False, ""
        self._deciding = threading.Lock()  # between cancelling and saving
        # The rows' other cells are not needed, only their line numbers.
        lean = vars(table) | {"rows": [row.line for row in table.rows], "skipped": []}
        order = {
            "table": lean,
            "options": options.values,
            "pair": options.pair,
            "paths": list(map(str, paths)),
        }
        with contextlib.ExitStack() as names:
            names.enter_context(reserved(paths))
            self._process = _worker()
            self._reservation = names.pop_all()
        self._follower = threading.Thread(target=self._follow, args=(order, device), daemon=True)
        self._follower.start()

    def cancel(self) -> None:
        """Once the worker has been told to save, the run finishes."""
        with self._deciding:
            if self.state != "running" or self.saving:
                return
            self.state = "cancelled"
            self._process.kill()
        self._follower.join()

    def _follow(self, order: dict[str, Any], device: str) -> None:
        with self._reservation:
            code = self._converse(order | {"device": device})
            with self._deciding:
                if again := self._again and self.state == "running":
                    # In a new process: a GPU's errors are sticky.
                    self.histories, self._process = [[] for _ in self.names], _worker()
            if again:
                code = self._converse(order | {"device": "cpu"})
        if self.state == "running":
            if code and not (self.error or self._saved):
                self.error = (
                    f"Training ended early with exit code {code}, as it does when it is killed "
                    "or out of memory. No checkpoint was changed. Try again."
                )
            self.state = "failed" if self.error else "finished"

    def _converse(self, order: dict[str, Any]) -> int:
        """Give the worker its order, follow it to its end, and give its exit code."""
        process = self._process
        with contextlib.suppress(OSError), process:  # a dead pipe, which is EINVAL on Windows
            assert process.stdout
            self._tell(order)
            for line in process.stdout:
                if line.endswith(b"\n"):  # or it was killed in the middle
                    self._note(json.loads(line))
            process.wait()
        return process.wait()

    def _tell(self, message: object) -> None:
        assert self._process.stdin
        self._process.stdin.write(json.dumps(message).encode() + b"\n")
        self._process.stdin.flush()

    def _note(self, message: dict[str, Any]) -> None:
        self.error = message.get("error", self.error)
        self._again = message.get("again", self._again)
        self.scene = message.get("scene", self.scene)
        self.replays = message.get("replays", self.replays)
        if "notes" in message:
            self.notes, self.text = [*message["notes"], self._again], message["text"]
            self.epochs, self._began = message["epochs"], time.monotonic()
        if "read" in message:
            self.read, self._began = message["read"], time.monotonic()
        if "point" in message:
            self.histories[message["run"]].append(from_json(HistoryPoint, message["point"]))
            self.done = message["done"]
            self.seconds_left = (time.monotonic() - self._began) * (1 / self.done - 1)
        if "may_save" in message:
            with self._deciding:
                self.saving = self.state == "running"
            self._tell(self.saving)
        if "saved" in message:
            self.names, self.renamed, self._saved = message["saved"], message["renamed"], True


def _worker() -> subprocess.Popen[bytes]:
    command = [sys.executable, "-P", "-m", "ssa_core.training.worker"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
