"""A checkpoint recognises its own table, and holds nothing by which to find one of its texts."""

import pandas as pd
import pytest

import ssa_core
from ssa_core.corpus.training_table import table_fingerprints, training_table_notes
from ssa_core.tables.in_memory import table_from_lists
from ssa_core.tables.table import read_table

TINY = {"units": 2, "d_a": 2, "hops": 1, "epochs": 1, "init": "none", "progress": False}
TEXTS = [f"Room {n}  was\n{word} (café)." for n in range(20) for word in ("lovely", "dirty")]
MOODS = ["good", "bad"] * 20
TOO_LONG = "a " * 5001
TABLE = pd.DataFrame(
    {
        "text": [*TEXTS, "=Nobody labelled this.", TOO_LONG, None],
        "mood": [*MOODS, None, "bad", "good"],
        "floor": [None] * 8 + ["low"] * 16 + ["high"] * 16 + [None] * 3,
    }
)


def training_table_note(model, texts, target):
    return training_table_notes(model, texts).get(target or next(iter(model.targets), None))


@pytest.fixture(scope="module")
def model():
    with pytest.warns(UserWarning, match="Skipped"):
        return ssa_core.train(TABLE["text"], dict(TABLE[["mood", "floor"]]), **TINY)


def test_the_note_gives_the_dev_figure_of_the_target_asked_for(model, tmp_path):
    model.save(tmp_path / "m.safetensors")
    opened = ssa_core.load(tmp_path / "m.safetensors")
    assert model.card.scores[0].rows != model.card.scores[1].rows
    for score in model.card.scores:
        assert training_table_note(opened, TEXTS, score.target) == (
            "These are the texts it was trained on, so any score on them flatters it. "
            f"On {score.rows} held-out dev rows it was right on {score.accuracy:.1%}."
        )


@pytest.mark.parametrize("columns", [[], ["mood"], ["floor"], ["mood", "floor"]])
@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_the_table_is_known_in_any_format_and_order_and_with_any_labels(
    model, tmp_path, columns, suffix
):
    shuffled = pd.concat([TABLE, TABLE[:5]]).sample(frac=1, random_state=0)[["text", *columns]]
    getattr(shuffled, f"to_{suffix}")(path := tmp_path / f"t.{suffix}", index=False)
    assert training_table_note(model, read_table(path, "text", columns).texts, None)


def test_what_a_format_does_to_spaces_accents_and_formulas_does_not_matter(model):
    changed = [" ".join(text.split()).replace("é", "e\u0301") for text in TEXTS]
    assert training_table_note(model, [*changed, "'=Nobody labelled this.", ""], None)
    assert training_table_note(model, TABLE["text"], None)


def test_no_other_table_or_model_gets_a_note(model, sentiment):
    for texts in (TEXTS[1:], [*TEXTS, "One more."], ["Room 99.", *TEXTS[1:]], TEXTS[:1], []):
        assert training_table_note(model, texts, None) is None
    for other in (sentiment, ssa_core.wrap(lambda tokens: [1.0] * len(tokens))):
        assert training_table_note(other, TEXTS, None) is None


def test_a_dev_table_is_known_only_with_the_training_table_and_lends_no_target_its_figure():
    dev = [f"Hall {n} was dirty." for n in range(20)]
    labels = {"mood": MOODS, "floor": ["low"] * 20 + ["high"] * 20}
    model = ssa_core.train(TEXTS, labels, dev=(dev, {"floor": ["low"] * 20}), **TINY)
    assert "On 20 held-out" in training_table_note(model, TEXTS, "floor")
    assert training_table_note(model, TEXTS + dev, "mood").endswith("flatters it.")
    assert training_table_note(model, dev, "floor") is None


def test_a_few_texts_get_no_fingerprint_of_their_own():
    rare = ["a", "b", "a"] + [None] * 37
    with_rare = table_from_lists(TEXTS, {"mood": MOODS, "rare": rare})
    (only,) = table_fingerprints(with_rare, None, 2, set())
    assert [only] == table_fingerprints(table_from_lists(TEXTS, MOODS), None, 1, set())
    assert only == "6bdfd0c91d63ac3ade1f74330b55951f"  # stored checkpoints rely on the formula


def test_evaluate_says_so_beside_each_targets_score(model, tmp_path, ssa):
    notes = [training_table_note(model, TEXTS, target) for target in ("mood", "floor")]
    with pytest.warns(UserWarning, match="trained on"):
        assert ssa_core.evaluate(model, TEXTS, MOODS, progress=False).notes[0] == notes[0]
    model.save(tmp_path / "m.safetensors")
    TABLE.to_csv(tmp_path / "t.csv", index=False)
    printed = ssa("evaluate", tmp_path / "m.safetensors", tmp_path / "t.csv")
    assert [
        line for line in (printed.out + printed.err).splitlines() if "trained on" in line
    ] == notes
    TABLE[1:].to_csv(tmp_path / "t.csv", index=False)
    assert "trained on" not in ssa("evaluate", tmp_path / "m.safetensors", tmp_path / "t.csv").out
