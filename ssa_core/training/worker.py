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

from ssa_core.common.errors import SSAError
from ssa_core.models.checkpoint_backend import CheckpointBackend
from ssa_core.models.model import Model
from ssa_core.network.devices import available, failure
from ssa_core.pretrained import local_models
from ssa_core.pretrained.word_states import WordStates
from ssa_core.render.scene import scene_of
from ssa_core.render.web.bundling import to_jsonable
from ssa_core.results.analysis import attention_without_evidence
from ssa_core.results.replay import replay_scene
from ssa_core.store.reservation import Destination
from ssa_core.tables.grid import Row
from ssa_core.tables.table import Table
from ssa_core.training import job
from ssa_core.training.fit import Progress
from ssa_core.training.options import check_options
from ssa_core.training.plan import plan
from ssa_core.training.snapshots import SnapshotRecorder

SECONDS_A_PICTURE = 0.5

_sending = threading.Lock()


def _carry_out(order: dict[str, Any]) -> None:
    table = Table(**order["table"] | {"rows": [Row(line) for line in order["table"]["rows"]]})
    options, encoder = check_options(order["options"], order["pair"]), order["options"]["encoder"]
    states = WordStates(local_models.folder_of(encoder), order["device"]) if encoder else None
    planned = plan(table, options, states=states)
    filming = SnapshotRecorder(planned)
    watched = filming.texts[0]
    _send(notes=planned.notes, text=watched, epochs=planned.cards[0].settings.epochs)
    paths, drawn = [Path(path) for path in order["paths"]], 0.0

    def report(progress: Progress) -> None:
        nonlocal drawn
        filming.moments.report(progress)
        _send(run=progress.run, point=asdict(progress.point), done=progress.done)
        if time.monotonic() - drawn > SECONDS_A_PICTURE or progress.done == 1:
            copies = zip(paths, progress.copies(), strict=True)
            models = [
                Model(CheckpointBackend(path.stem, copy, "cpu", states)) for path, copy in copies
            ]
            sides = [attention_without_evidence(model.analyze(watched)) for model in models]
            _send(scene=to_jsonable(scene_of(sides)))
            drawn = time.monotonic()

    def saved() -> None:
        _send(saved=[path.stem for path in destination.paths], renamed=destination.note)

    destination = Destination(paths)
    job.train_to_files(
        planned,
        destination,
        report,
        order["device"],
        begun=filming.moments.begun,
        saving=_ask,
        saved=saved,
        reading=lambda done: _send(read=done),
    )
    _send(replays={replay.text: to_jsonable(replay_scene(replay)) for replay in filming.replays()})


def _ask() -> None:
    """So that a run is either cancelled or saved, and never both."""
    _send(may_save=True)
    if sys.stdin.buffer.readline().strip() != b"true":
        os._exit(1)


def _send(**news: object) -> None:
    try:
        with _sending:
            print(json.dumps(news), flush=True)
    except OSError:  # nobody is listening any more
        os._exit(1)


def _end_with_parent() -> None:
    """To wait on standard input instead could hang the loading of a module on Windows."""
    while True:
        _send()
        time.sleep(SECONDS_A_PICTURE)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, and this follows it
    order = json.loads(sys.stdin.buffer.readline())
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)
    torch.set_num_threads(max(1, torch.get_num_threads() - 1))  # leave a core for typing
    try:
        _carry_out(order)
    except SSAError as error:
        _send(error=str(error))
    except MemoryError:
        _send(error="Training ran out of memory. Try smaller sizes, or a smaller table.")
    except RuntimeError as error:
        if (cause := failure(error)) is None:
            raise
        if order["device"] == "cpu" or available() == ["cpu"]:
            _send(error=f"Training failed: {cause}. Try smaller sizes.")
        else:
            _send(again=f"The GPU failed: {cause}. Training started again on the CPU.")
    _sending.acquire()  # Python aborts if another thread is printing as it ends


if __name__ == "__main__":
    main()
