import re
import resource
import signal
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
import spacy

import ssa_core
from ssa_core.tables.table import read_table
from ssa_core.text.tokens import tokenise
from ssa_core.training import loop
from ssa_core.training.options import check_options
from ssa_core.training.progress_bar import TrainingProgressBar
from ssa_core.training.splits import require_trainable, train_dev_split
from tests.cli.reviews import ROWS, SMALL

tokenise_english = partial(tokenise, language="en")


def test_the_defaults_train_a_pair_that_differs_in_the_penalty_alone(ssa, table, out):
    done = ssa("train", table, "--out", out, "--pair")
    assert re.search(r"loss \d.*P \d.*dev accuracy \d.*s left", done.err)
    assert "m-off.safetensors" in done.out
    on, off = ssa_core.load(out), ssa_core.load(out.with_stem("m-off"))
    comparison = ssa_core.compare("We thought the hotel was really terrible today", on, off)
    assert list(comparison.differences) == ["Penalty λ"]
    assert comparison.left.label == "down"  # a word that only the starting vectors know
    assert on.card.scores[0].overlap < off.card.scores[0].overlap / 2
    assert sorted(path.name for path in out.parent.iterdir()) == ["m-off.safetensors", out.name]


def test_the_papers_options_reach_the_checkpoint(ssa, table, out):
    options = ["--preset", "paper", "--head", "pruned", "--term", "kl", "--penalty", 0.5]
    assert not ssa("train", table, "--out", out, *options, "--epochs", 1).failed
    card = ssa_core.load(out).card
    assert (card.config.d, card.config.u, card.config.d_a, card.config.r) == (100, 300, 350, 30)
    assert (card.config.head, card.settings.term, card.settings.penalty) == ("pruned", "kl", 0.5)


def test_vectors_may_come_from_a_spacy_pipeline(ssa, table, out, tmp_path):
    pipeline = spacy.blank("en")
    for word, vector in zip(["Lovely", "zebra", "awful"], np.eye(3, 4, dtype="f"), strict=True):
        pipeline.vocab.set_vector(word, vector)
    pipeline.to_disk(tmp_path / "vectors")
    ssa("train", table, "--out", out, *SMALL, "--vectors", tmp_path / "vectors", "--hops", 1)
    result = ssa_core.load(out).analyze("lovely zebra giraffe")
    assert (result.unknown, result.A.shape) == ([2], (1, 3))


def test_a_stopped_run_resumes_to_the_very_file_of_an_unbroken_one(ssa, table, out, monkeypatch):
    command = ["train", table, "--out", out, "--pair", *SMALL]
    ssa(*command)
    uninterrupted = {path: path.read_bytes() for path in out.parent.iterdir()}
    assert "--overwrite" in ssa(*command).err

    def interrupt(self, name, point, done):
        if point.epoch > 1.2:
            raise KeyboardInterrupt

    with monkeypatch.context() as patched:
        patched.setattr(TrainingProgressBar, "show", interrupt)
        assert "--resume" in ssa(*command, "--overwrite").err
    for path, content in uninterrupted.items():
        assert path.read_bytes() == content
        path.unlink()
    assert "stopped part of the way" in ssa(*command).err
    assert "seed was 0" in ssa(*command, "--resume", "--seed", 1).err
    resumed = ssa(*command, "--resume")
    assert "epoch  1.0" not in resumed.err
    assert {path: path.read_bytes() for path in out.parent.iterdir()} == uninterrupted


def test_a_loss_that_stops_being_finite_keeps_the_best_epoch(ssa, table, out, monkeypatch):
    monkeypatch.setattr(loop, "_one_cycle", lambda progress: 1e12 if progress > 0.4 else 1)
    done = ssa("train", table, "--out", out, *SMALL)
    assert re.search("finite in epoch 2.*best epoch is kept.*learning rate", done.err)
    assert ssa_core.load(out).card.history[-1].epoch == 1


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([row for row in ROWS if row.endswith("up")], 'single label, "up"'),
        (ROWS[:8], "too few rows: 8"),
        ([f"{row} and {i}" for i, row in enumerate(ROWS)], "free text"),
        ([row.split(",")[0] for row in ROWS], "No label column"),
    ],
    ids=range(4),
)
def test_a_table_that_cannot_teach_is_refused_with_the_cause(ssa, table, out, rows, message):
    table.write_text("\n".join(["text,label", *rows]))
    assert not ssa("data", table).failed
    assert message in ssa("train", table, "--out", out).err
    assert not out.exists()


def test_the_table_is_never_overwritten(ssa, table):
    assert "the table itself" in ssa("train", table, "--out", table, "--overwrite").err


def test_the_dev_split_is_stratified_and_shares_no_text_with_train(table):
    table.write_text("\n".join(["text,label", *ROWS, *(row.upper() for row in ROWS), "Rare,odd"]))
    read = read_table(table)
    train, dev, _ = train_dev_split(read, None, require_trainable(read), tokenise_english, seed=0)
    assert np.bincount(dev.labels[:, 0]).tolist() == [12, 0, 12]
    assert len(train.texts) == 97
    assert not {text.lower() for text in train.texts} & {text.lower() for text in dev.texts}


def test_a_given_dev_table_takes_its_texts_out_of_train(table, tmp_path):
    (tmp_path / "dev.csv").write_text("\n".join(["text,label", *ROWS[:6]]))
    read, given = read_table(table), read_table(tmp_path / "dev.csv")
    train, dev, notes = train_dev_split(
        read, given, require_trainable(read), tokenise_english, seed=0
    )
    assert (len(train.texts), len(dev.texts)) == (54, 6)
    assert "Left out 6" in notes[0]


@pytest.mark.slow
def test_a_write_that_fails_halfway_loses_nothing(table, out):
    out.parent.mkdir()
    out.write_bytes(b"the earlier checkpoint")

    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))

    command = [sys.executable, "-c", "from ssa_core.cli.main import main; main()", "train", table]
    command += map(str, ["--out", out, "--overwrite", *SMALL, "--epochs", 1])
    done = subprocess.run(command, preexec_fn=small_disk, capture_output=True, text=True)
    assert done.returncode == 1
    assert re.search("Could not write.*File too large", done.stderr)
    assert "Traceback" not in done.stderr
    assert [(path, path.read_bytes()) for path in out.parent.iterdir()] == [
        (out, b"the earlier checkpoint")
    ]


def test_the_default_penalty_falls_as_the_run_gets_longer():
    defaults = check_options({})
    penalties = [defaults.settings(rows).penalty for rows in (120, 900, 4000, 200_000)]
    assert penalties == [0.1, 0.02, 0.02, 0.004]
    assert defaults.settings(4000, tokens=200_000).epochs == 6


@pytest.mark.parametrize(
    ("header", "second", "options"),
    [
        ("premise,label,hypothesis", "Yes", []),
        (
            "sentence1,label,sentence2",
            "A stay of {} nights was had",
            ["--text-column", "sentence1"],
        ),
        ("text,label,reply", "Thank you for stay {}", []),
    ],
)
def test_a_second_text_is_never_left_out_without_a_word(ssa, table, out, header, second, options):
    table.write_text("\n".join([header, *(f"{r},{second.format(i)}" for i, r in enumerate(ROWS))]))
    read, _, unread = header.split(",")
    note = (
        f'Only "{read}" is read, and not the text in "{unread}". Sentence pairs are not supported'
    )
    assert note in ssa("train", table, "--out", out, *SMALL, *options).err
    assert note in ssa("data", table, *options).out


def test_a_table_of_pairs_is_told_why_it_must_choose(ssa, table, out):
    table.write_text(
        "\n".join(["premise,hypothesis,label", *(f"{r.split(',')[0]},{r}" for r in ROWS)])
    )
    assert "pairs are not supported" in ssa("train", table, "--out", out).err
