"""Two answers are compared, or scored, only if they are to the same question."""

import json
from dataclasses import replace

import pandas as pd
import pytest

import ssa_core
from ssa_core import SSAError
from ssa_core.common.arguments import require_choice, require_index
from ssa_core.corpus.predictions import survey_rows
from ssa_core.corpus.shared_targets import shared_targets
from ssa_core.store.card import Target
from ssa_core.tables.in_memory import sheet_from_lines
from tests.helpers import SENTENCE, model_of, tiny_checkpoint

YES_NO, SCALE = ["no", "yes"], ["1", "2", "3"]


def answering(**targets):
    tiny = tiny_checkpoint(labels=[label for labels in targets.values() for label in labels])
    tiny.network.labels = [len(labels) for labels in targets.values()]
    listed = [Target(name, labels) for name, labels in targets.items()]
    card = replace(tiny.card, labels=listed[0].labels, targets=listed)
    return model_of("tiny", replace(tiny, card=card))


@pytest.mark.parametrize(
    ("first", "second", "shared"),
    [
        ({"Food": YES_NO, "bar": YES_NO}, {"noise": YES_NO, "food": YES_NO}, {"Food": "food"}),
        ({"label": SCALE}, {"food": YES_NO, "stars": SCALE}, {"label": "stars"}),
        ({"label": YES_NO}, {"stars": SCALE, "noise": YES_NO}, {}),
        ({"sentiment": YES_NO}, {"noise": YES_NO, "stars": SCALE}, {}),
        ({"label": YES_NO}, {"sentiment": YES_NO, "polarity": YES_NO}, {}),
        ({"label": YES_NO}, {"label": SCALE, "food": YES_NO}, {}),
        ({"label": YES_NO}, {"mood": ["Yes", "No"]}, {"label": "mood"}),
        ({"food": YES_NO}, {"service": YES_NO}, {}),
    ],
)
def test_targets_are_paired_by_name_and_only_vague_names_by_labels(first, second, shared):
    first, second = answering(**first), answering(**second)
    assert shared_targets(first, second) == shared
    assert shared_targets(second, first) == {b: a for a, b in shared.items()}


def test_disagreements_between_two_questions_with_the_same_labels_are_refused():
    ours = ssa_core.survey(answering(noise=YES_NO, Food=YES_NO), [SENTENCE])
    theirs = ssa_core.survey(answering(sentiment=YES_NO, food=YES_NO), [SENTENCE])
    with pytest.raises(SSAError, match=r'"noise" of .* "sentiment" of .* different questions'):
        ours.disagreements(theirs)
    with pytest.raises(SSAError, match="different questions"):
        ours.disagreements(ours.answers["Food"])
    assert ours.answers["Food"].disagreements(theirs.answers["food"]).empty


@pytest.mark.parametrize("labels", [pd.Series(["yes"], name="Food"), {"Food": ["yes"]}])
def test_labels_under_another_spelling_of_a_target_score_that_target(labels):
    model = answering(noise=YES_NO, food=YES_NO)
    assert list(ssa_core.evaluate(model, [SENTENCE], labels).answers) == ["food"]
    survey = ssa_core.survey(model, [SENTENCE], labels)
    assert [each.accuracy is None for each in survey.answers.values()] == [True, False]


def test_a_plain_list_is_the_first_targets_even_if_another_is_called_label():
    model = answering(food=YES_NO, label=YES_NO)
    assert list(ssa_core.evaluate(model, [SENTENCE], ["yes"]).answers) == ["food"]


def test_a_download_keeps_the_results_of_the_model_that_could_read_a_row(sentiment):
    def fussy(tokens):
        if "soup" in tokens:
            raise ValueError("no soup")
        return [1 / len(tokens)] * len(tokens), [0.0, 2.0]

    sheet = sheet_from_lines(f"Lovely stay\nDreadful soup\n{'soup ' * 6000}")
    table, models = sheet.table("text"), {"s": sentiment, "fussy": ssa_core.wrap(fussy)}
    surveys = {name: ssa_core.survey(model, table.texts) for name, model in models.items()}
    content = survey_rows(sheet, table, surveys).as_file(".json").content
    both, one, neither = json.loads(content)
    answers = [(row["prediction (s)"], row["prediction (fussy)"]) for row in (both, one, neither)]
    assert answers == [("positive", "1"), ("negative", None), (None, None)]
    assert both["problem"] is None
    assert one["problem"].startswith("Not read by fussy: ")
    assert "no soup" in one["problem"]
    assert "6,000 tokens" in neither["problem"]


@pytest.mark.parametrize(
    ("targets", "asked", "message"),
    [
        ({"label": SCALE}, "3", '"3": that is one of its labels.* only one target, so name none'),
        ({"label": SCALE}, "food", r'"food"\. It has only one target'),
        ({"food": YES_NO, "bar": YES_NO}, "Yes", "one of its labels.* Choose food or bar"),
    ],
)
def test_a_wrong_target_is_told_from_a_label(targets, asked, message):
    with pytest.raises(SSAError, match=message):
        ssa_core.faithfulness(answering(**targets), [SENTENCE], target=asked)


@pytest.mark.parametrize(
    ("count", "remedy"),
    [
        (0, r"There is none to choose from\.$"),
        (1, r"The only one is 0\.$"),
        (3, r"Choose 0, 1 or 2\.$"),
        (2000, r" 38, 39 or 1,960 others\.$"),
    ],
)
def test_any_number_of_choices_makes_a_sentence(count, remedy):
    with pytest.raises(SSAError, match=remedy):
        require_choice("x", [str(n) for n in range(count)], "thing")
    with pytest.raises(SSAError, match=remedy if count < 2 else f"from 0 to {count - 1}"):
        require_index(-1, count, "thing")
