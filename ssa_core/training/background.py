"""Training in a process of its own, which ends when the process that started it does."""

import contextlib
import json
import subprocess
import sys
import threading
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ssa_core.decoding import from_json
from ssa_core.store.card import Point
from ssa_core.tables.table import Table
from ssa_core.training.options import Options


class BackgroundRun:
    """A run that worker.py carries out. Its attributes follow what the worker reports."""

    def __init__(self, table: Table, options: Options, paths: list[Path]) -> None:
        self.names = [path.stem for path in paths]
        self.epochs = options.settings(len(table.texts)).epochs  # until the worker knows better
        self.state = "running"  # then finished, cancelled or failed
        self.error = ""
        self.notes: list[str] = []
        self.histories: list[list[Point]] = [[] for _ in paths]
        self.scene: dict[str, Any] | None = None  # of one dev text, as the networks read it now
        self.text = ""  # that text
        self.done = 0.0
        self.seconds_left: float | None = None
        self._began = 0.0
        # The rows' other cells are not needed, only their line numbers.
        lean = vars(table) | {"rows": [[row.line, []] for row in table.rows], "skipped": []}
        order = {"table": lean, "options": asdict(options), "paths": list(map(str, paths))}
        self._process, self._again = _worker(), ""
        self._follower = threading.Thread(target=self._follow, args=(order,), daemon=True)
        self._follower.start()

    def cancel(self) -> None:
        if self.state == "running":
            self.state = "cancelled"
            self._process.kill()
        self._follower.join()

    def _follow(self, order: dict[str, Any]) -> None:
        code = self._converse(order | {"device": "auto"})
        if self._again and self.state == "running":  # in a new process: a GPU's errors are sticky
            self.histories, self._process = [[] for _ in self.names], _worker()
            code = self._converse(order | {"device": "cpu"})
        if self.state == "running":
            if code and not self.error:
                self.error = (
                    f"Training ended early with exit code {code}, as it does when it is killed "
                    "or out of memory. No checkpoint was changed. Try again."
                )
            self.state = "failed" if self.error else "finished"

    def _converse(self, order: dict[str, Any]) -> int:
        """Give the worker its order, follow it to its end, and give its exit code."""
        process = self._process
        with contextlib.suppress(BrokenPipeError), process:
            assert process.stdin
            assert process.stdout
            process.stdin.write(json.dumps(order).encode() + b"\n")
            process.stdin.flush()  # and it stays open: the worker takes its closing as our end
            for line in process.stdout:
                if line.endswith(b"\n"):  # or it was killed in the middle
                    self._note(json.loads(line))
            process.wait()
        return process.wait()

    def _note(self, message: dict[str, Any]) -> None:
        self.error = message.get("error", "")
        self._again = message.get("again", self._again)
        self.scene = message.get("scene", self.scene)
        if "notes" in message:
            self.notes, self.text = [*message["notes"], self._again], message["text"]
            self.epochs, self._began = message["epochs"], time.monotonic()
        if "point" in message:
            self.histories[message["run"]].append(from_json(Point, message["point"]))
            self.done = message["done"]
            self.seconds_left = (time.monotonic() - self._began) * (1 / self.done - 1)


def _worker() -> subprocess.Popen[bytes]:
    command = [sys.executable, "-P", "-m", "ssa_core.training.worker"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
