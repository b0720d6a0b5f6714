"""The process behind a `BackgroundRun`: an order on standard input, JSON lines of news out."""

import json
import os
import signal
import sys
import threading
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from ssa_core.analysis.model import Model
from ssa_core.decoding import from_json
from ssa_core.errors import SSAError
from ssa_core.network.devices import failure, present
from ssa_core.render.scene import scene_of
from ssa_core.render.web.browser import plain
from ssa_core.tables.grid import Row
from ssa_core.tables.table import Table
from ssa_core.training import job
from ssa_core.training.fit import Progress
from ssa_core.training.options import Options
from ssa_core.training.plan import plan

SECONDS_A_PICTURE = 0.5
WATCHED_LENGTH = 13  # tokens: enough for hops to part, and few enough to label


def carry_out(order: dict[str, Any]) -> None:
    table = Table(**order["table"] | {"rows": [Row(*row) for row in order["table"]["rows"]]})
    planned = plan(table, from_json(Options, order["options"]))
    texts = zip(planned.dev.words, planned.dev.texts, strict=True)
    _, watched = min(texts, key=lambda text: abs(len(text[0]) - WATCHED_LENGTH))
    _send(notes=planned.notes, text=watched, epochs=planned.cards[0].settings.epochs)
    paths, drawn = [Path(path) for path in order["paths"]], 0.0

    def report(progress: Progress) -> None:
        nonlocal drawn
        _send(run=progress.run, point=asdict(progress.point), done=progress.done)
        if time.monotonic() - drawn > SECONDS_A_PICTURE or progress.done == 1:
            copies = zip(paths, progress.copies(), strict=True)
            results = [Model(path.stem, copy, "cpu").analyze(watched) for path, copy in copies]
            _send(scene=plain(scene_of([result.outline for result in results])))
            drawn = time.monotonic()

    job.train_to_files(planned, paths, report, order["device"])


def _send(**news: object) -> None:
    print(json.dumps(news), flush=True)


def _end_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, and this follows it
    order = json.loads(sys.stdin.buffer.readline())
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)
    torch.set_num_threads(max(1, torch.get_num_threads() - 1))  # leave a core for typing
    try:
        carry_out(order)
    except SSAError as error:
        _send(error=str(error))
    except RuntimeError as error:
        if (cause := failure(error)) is None:
            raise
        if order["device"] == "cpu" or present() == ["cpu"]:
            _send(error=f"Training failed: {cause}. Try smaller sizes.")
        else:
            _send(again=f"The GPU failed: {cause}. Training started again on the CPU.")


if __name__ == "__main__":
    main()
