"""The process behind a `BackgroundRun`. It reads a request and reports back, in JSON lines."""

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
from ssa_core.network.devices import available, describe_failure
from ssa_core.pretrained import local_models
from ssa_core.pretrained.word_states import WordStates
from ssa_core.render.scene import build_scene
from ssa_core.render.web.bundling import to_jsonable
from ssa_core.results.analysis import attention_without_evidence
from ssa_core.results.replay import replay_scene
from ssa_core.store.reservation import Destination
from ssa_core.tables.grid import Row
from ssa_core.tables.table import Table
from ssa_core.training import job
from ssa_core.training.fit import Progress
from ssa_core.training.options import check_options
from ssa_core.training.plan import make_plan
from ssa_core.training.snapshots import SnapshotRecorder

_UPDATE_SECONDS = 0.5

_send_lock = threading.Lock()


def _train(request: dict[str, Any]) -> None:
    table = Table(**request["table"] | {"rows": [Row(line) for line in request["table"]["rows"]]})
    options = check_options(request["options"], request["pair"])
    encoder = request["options"]["encoder"]
    states = WordStates(local_models.folder_of(encoder), request["device"]) if encoder else None
    plan = make_plan(table, options, states=states)
    recorder = SnapshotRecorder(plan)
    shown_text = recorder.texts[0]
    _send(notes=plan.notes, text=shown_text, epochs=plan.cards[0].settings.epochs)
    paths, drawn_at = [Path(path) for path in request["paths"]], 0.0

    def report(progress: Progress) -> None:
        nonlocal drawn_at
        recorder.schedule.report(progress)
        _send(run=progress.run, point=asdict(progress.point), fraction_done=progress.fraction_done)
        if time.monotonic() - drawn_at > _UPDATE_SECONDS or progress.fraction_done == 1:
            copies = zip(paths, progress.copy_checkpoints(), strict=True)
            models = [
                Model(CheckpointBackend(path.stem, copy, "cpu", states)) for path, copy in copies
            ]
            sides = [attention_without_evidence(model.analyze(shown_text)) for model in models]
            _send(scene=to_jsonable(build_scene(sides)))
            drawn_at = time.monotonic()

    def report_saved() -> None:
        _send(saved=[path.stem for path in destination.paths], rename_note=destination.note)

    destination = Destination(paths)
    job.train_to_files(
        plan,
        destination,
        report,
        request["device"],
        on_start=recorder.schedule.on_start,
        before_save=_ask_to_save,
        after_save=report_saved,
        report_encoding=lambda fraction_done: _send(fraction_encoded=fraction_done),
    )
    _send(replays={replay.text: to_jsonable(replay_scene(replay)) for replay in recorder.replays()})


def _ask_to_save() -> None:
    """Wait for the parent's consent, so that a run is either cancelled or saved, never both."""
    _send(may_save=True)
    if sys.stdin.buffer.readline().strip() != b"true":
        os._exit(1)


def _send(**message: object) -> None:
    try:
        with _send_lock:
            print(json.dumps(message), flush=True)
    except OSError:  # nobody is listening any more
        os._exit(1)


def _exit_with_parent() -> None:
    """Send heartbeats until one fails. Blocking on stdin instead can hang an import on Windows."""
    while True:
        _send()
        time.sleep(_UPDATE_SECONDS)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C ends the server, and so this too
    request = json.loads(sys.stdin.buffer.readline())
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)
    torch.set_num_threads(max(1, torch.get_num_threads() - 1))  # leave a core for typing
    try:
        _train(request)
    except SSAError as error:
        _send(error=str(error))
    except MemoryError:
        _send(error="Training ran out of memory. Try smaller sizes, or a smaller table.")
    except RuntimeError as error:
        if (cause := describe_failure(error)) is None:
            raise
        if request["device"] == "cpu" or available() == ["cpu"]:
            _send(error=f"Training failed: {cause}. Try smaller sizes.")
        else:
            _send(gpu_failure=f"The GPU failed: {cause}. Training started again on the CPU.")
    _send_lock.acquire()  # Python aborts if another thread is printing as it ends


if __name__ == "__main__":
    main()
