"""Neither a file nor a finished run is lost, whatever happens during the run."""

import errno
import os
import pathlib
import shutil

import pytest

import ssa_core
from ssa_core.store.reservation import reserve
from ssa_core.training import job, loop
from ssa_core.training.progress_bar import TrainingProgressBar
from tests.cli.reviews import SMALL
from tests.helpers import ROOT


@pytest.fixture
def train(ssa, table, out, monkeypatch):
    """Train a pair. `meanwhile` is called in its second epoch."""
    out.parent.mkdir()

    def run(*options, meanwhile=lambda: None):
        def show(self, name, point, done):
            if point.epoch > 1.2:
                meanwhile()

        monkeypatch.setattr(TrainingProgressBar, "show", show)
        return ssa("train", table, "--out", out, "--pair", "--init", "none", *SMALL, *options)

    return run


def interrupt():
    raise KeyboardInterrupt


def folder_contents(out):
    return {path.name: path.read_bytes() for path in out.parent.iterdir()}


@pytest.mark.parametrize("stem", ["m", "m-off"])
@pytest.mark.parametrize("overwrite", [[], ["--overwrite"]])
def test_a_file_that_appears_during_the_run_stays_and_so_does_the_run(train, out, stem, overwrite):
    done = train(*overwrite, meanwhile=lambda: out.with_stem(stem).write_bytes(b"theirs"))
    assert done.failed
    assert 'The run is saved as "m-2.safetensors"' in done.err
    assert folder_contents(out).keys() == {
        f"{name}.safetensors" for name in (stem, "m-2", "m-2-off")
    }
    assert out.with_stem(stem).read_bytes() == b"theirs"
    assert ssa_core.load(out.with_stem("m-2")).card.scores[0].baseline > 0.5


def test_a_second_command_for_the_same_file_is_refused_at_once(train, out):
    with reserve([out.with_stem("m-off")]):
        assert "still training is going to write" in train("--overwrite").err
    assert folder_contents(out) == {}
    assert not train().failed


def test_resuming_replaces_only_what_the_run_was_told_to(train, out):
    out.write_bytes(b"old")
    train("--overwrite", meanwhile=interrupt)
    out.with_stem("m-off").write_bytes(b"new")
    before = folder_contents(out)
    assert "was written after the run had started" in train("--resume").err
    assert folder_contents(out) == before
    out.with_stem("m-off").unlink()
    assert not train("--resume").failed
    assert ssa_core.load(out).labels == ["down", "up"]


@pytest.mark.parametrize("written", [["m"], ["m", "m-off"]])
@pytest.mark.parametrize("old", [[], ["--overwrite"]])
def test_a_run_killed_in_its_last_save_resumes_over_its_own_files(train, out, written, old):
    train()
    finished = folder_contents(out)
    for path in out.parent.iterdir():
        path.unlink()
        if old:
            path.write_bytes(b"old")
    train(*old, meanwhile=interrupt)
    for name in (f"{stem}.safetensors" for stem in written):
        (out.parent / name).write_bytes(finished[name])
    assert not train("--resume").failed
    assert folder_contents(out) == finished


def test_resuming_does_not_take_another_runs_checkpoint_for_its_own(train, out):
    train("--seed", 1)
    other = out.read_bytes()
    for path in out.parent.iterdir():
        path.unlink()
    train(meanwhile=interrupt)
    out.write_bytes(other)
    assert "was written after the run had started" in train("--resume").err
    assert out.read_bytes() == other


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[:-100] + bytes(100),
        lambda content: content[:-100],
        lambda content: content[:30_000] + bytes([content[30_000] ^ 1]) + content[30_001:],
        lambda content: content.replace(rb"\"seed\": 0", rb"\"seed\": 1"),
    ],
    ids=["zeroed", "cut", "one bit", "header"],
)
def test_a_damaged_stopped_run_is_refused_as_that(train, out, damage):
    out.write_bytes(b"old")
    train("--overwrite", meanwhile=interrupt)
    stopped = pathlib.Path(f"{out}.resume")
    stopped.write_bytes(damage(stopped.read_bytes()))
    before = folder_contents(out)
    assert "is damaged, so the run cannot go on. Add --overwrite" in train("--resume").err
    assert folder_contents(out) == before
    assert not train("--overwrite").failed


def test_a_run_that_format_1_stopped_does_not_replace_a_later_file(train, out):
    stopped = shutil.copy(ROOT / "tests/fixtures/format-1.resume", f"{out}.resume")
    os.utime(stopped, (0, 0))
    out.write_bytes(b"new")
    assert "was written after the run had started" in train("--resume").err


def test_a_stopped_run_outlives_an_overwrite_that_comes_to_nothing(train, out, monkeypatch):
    train(meanwhile=interrupt)
    before = folder_contents(out)
    assert "no device" in train("--overwrite", "--device", "cuda:99").err
    monkeypatch.setattr(loop, "_one_cycle", lambda progress: 1e12)
    assert "Nothing was saved" in train("--overwrite").err
    assert folder_contents(out) == before


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_pair_is_written_whole_or_not_at_all(train, out, monkeypatch, step):
    for path in (out, out.with_stem("m-off")):
        path.write_bytes(path.name.encode())
    owner = os if step == "fsync" else pathlib.Path
    before, real, calls = folder_contents(out), getattr(owner, step), []

    def fail_the_second(*arguments):
        calls.append(arguments)
        if len(calls) == 2:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(*arguments)

    monkeypatch.setattr(owner, step, fail_the_second)
    done = train("--overwrite", "--epochs", 1)
    assert 'm-off.safetensors": No space left on device. Nothing was overwritten' in done.err
    assert folder_contents(out) == before


@pytest.mark.parametrize(
    ("error", "said"), [(MemoryError, "not measured"), (KeyboardInterrupt, "with the run saved")]
)
def test_the_run_is_saved_before_the_baseline(train, out, monkeypatch, error, said):
    def fail(*arguments):
        assert out.exists()
        raise error

    monkeypatch.setattr(job, "Baseline", fail)
    done = train()
    assert said in done.out + done.err
    assert ssa_core.load(out).card.scores[0].baseline is None
