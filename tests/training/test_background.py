import subprocess
import sys
import time

import psutil
import pytest

from ssa_core.store.checkpoint import read_card
from ssa_core.store.reservation import is_reserved
from ssa_core.tables.table import read_table
from ssa_core.training.background import BackgroundRun
from ssa_core.training.options import check_options
from tests.helpers import ROOT

pytestmark = pytest.mark.slow  # each worker imports torch and spaCy

SAMPLE = ROOT / "app/sample-reviews.csv"


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def start(path, **options):
    return BackgroundRun(
        read_table(SAMPLE, label_columns=["topic"]), check_options(options), [path]
    )


def test_a_killed_worker_is_reported_and_leaves_no_file(tmp_path):
    run = start(tmp_path / "m.safetensors", epochs=1000)
    wait_until(lambda: run.fraction_done)
    run._process.kill()
    wait_until(lambda: run.state != "running")
    assert (run.state, list(tmp_path.iterdir())) == ("failed", [])
    assert "killed" in run.error


def test_a_worker_killed_while_saving_is_not_said_to_have_changed_nothing(tmp_path, monkeypatch):
    send = BackgroundRun._send

    def kill_on_consent(run, message):
        if message is True:
            run._process.kill()
        else:
            send(run, message)

    monkeypatch.setattr(BackgroundRun, "_send", kill_on_consent)
    run = start(tmp_path / "m.safetensors", epochs=1, init="none")
    wait_until(lambda: run.state != "running")
    assert "It had begun to save" in run.error


def test_a_folder_that_cannot_be_written_is_reported_before_any_training(tmp_path):
    (tmp_path / "file").touch()
    run = start(tmp_path / "file" / "m.safetensors")
    wait_until(lambda: run.state != "running")
    assert (run.state, run.fraction_done) == ("failed", 0)
    assert "Could not write" in run.error


def test_the_worker_ends_when_its_parent_is_killed(tmp_path):
    script = f"""
import pathlib
from tests.training.test_background import start, time, wait_until
run = start(pathlib.Path({str(tmp_path / "m.safetensors")!r}), epochs=1000)
wait_until(lambda: run.fraction_done)
print(run._process.pid, flush=True)
time.sleep(120)
"""
    with subprocess.Popen(
        [sys.executable, "-c", script], cwd=ROOT, stdout=subprocess.PIPE
    ) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()

    def ended():
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(ended)
    assert list(tmp_path.iterdir()) == []


def test_a_late_cancel_lets_the_run_finish_and_its_name_is_held_until_then(tmp_path):
    run = start(path := tmp_path / "m.safetensors", epochs=1, init="none")
    assert is_reserved(path)
    wait_until(path.exists)
    run.cancel()
    wait_until(lambda: run.state != "running")
    assert (run.state, is_reserved(path)) == ("finished", False)
    assert read_card(path).scores[0].baseline > 0
