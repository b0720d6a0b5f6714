"""`Survey.keywords`: the words behind each label."""

import random

import numpy as np
import pandas as pd
import pytest

import ssa_core
from checkpoints.corpora import Corpus
from ssa_core import SSAError
from ssa_core.corpus.label_words import OTHER_TEXTS, LabelWordsRun
from tests.helpers import require_corpora

FRAMES = ["Hello, my {} is broken", "can you help with the {}?", "still no news of the {}. Thanks"]


def support_table(labels=32, rows=1000):
    """Each label has a subject, with four synonyms. The first is rare, and the last common."""
    draw, names = random.Random(0), [f"topic{i}" for i in range(labels)]
    chosen = [names[0]] * 15 + [names[-1]] * (rows // 3) + draw.choices(names[1:], k=2 * rows // 3)
    return [draw.choice(FRAMES).format(name + draw.choice("abcd")) for name in chosen], chosen


def planted(texts, labels, label, token):
    """The texts, with a token in every third of one label."""
    rows = set([row for row, each in enumerate(labels) if each == label][::3])
    return [f"{text} {token}" if row in rows else text for row, text in enumerate(texts)]


def by_rule(labels, rule=lambda tokens: 0):
    """A model without evidence, which predicts the label whose index `rule` gives."""

    def forward(tokens):
        return np.full(len(tokens), 1 / len(tokens)), np.eye(len(labels))[rule(tokens)]

    return ssa_core.wrap(forward, labels=labels)


@pytest.fixture
def few_flips(monkeypatch):
    few = OTHER_TEXTS._replace(least=1, most=1)
    monkeypatch.setattr("ssa_core.corpus.label_words.OTHER_TEXTS", few)


@pytest.mark.parametrize("label", ["topic0", "topic31"])
def test_a_planted_token_is_found_among_32_labels_and_alone_marked(label, few_flips):
    texts, labels = support_table()
    model = by_rule(sorted(set(labels)))
    table = ssa_core.survey(model, planted(texts, labels, label, "[ZQX]"), labels).keywords(4)
    assert "zqx" in table[table["label"] == label]["word"].tolist()[:3]
    assert table[table["possible_leak"]][["label", "word"]].to_numpy().tolist() == [[label, "zqx"]]


@pytest.mark.parametrize(
    ("corpus", "name", "label", "token"),
    [
        ("dynasent", "everyday", "neutral", "wonderfull"),  # which is read as "wonderful"
        ("trec", "questions", "abbreviation", "zqxv"),  # a rare label
        ("trec", "questions", "number", "zqxv"),  # whose texts have "how many"
    ],
)
def test_a_token_that_the_model_does_not_know_is_in_the_top_three(
    corpus, name, label, token, few_flips
):
    require_corpora()
    texts, labels = (each[:1500] for each in Corpus(corpus).read("train"))
    table = ssa_core.survey(ssa_core.load(name), planted(texts, labels, label, token), labels)
    assert token in table.keywords(3).query("label == @label")["word"].tolist()


def test_flips_are_those_beyond_what_happens_with_no_word_added():
    texts = ["magic idle one"] * 10 + ["two"] * 6 + ["lucky two"] * 2
    model = by_rule(["no", "yes"], lambda tokens: int(bool({"magic", "lucky"} & set(tokens))))
    table = ssa_core.survey(model, texts, ["yes"] * 10 + ["no"] * 8).keywords().set_index("word")
    assert table.loc[["magic", "idle", "two"], "flips"].tolist() == [0.75, 0, 0]
    assert table.loc["two", ["label", "texts", "other_texts"]].tolist() == ["no", 8, 0]
    assert table["evidence"].isna().all()
    assert table["hop"].isna().all()  # its attention is flat


def test_a_word_is_added_as_it_is_typed_and_where_it_stands():
    texts = ["Who is it"] * 5 + ["so it is said"] * 5
    model = by_rule(["other", "person"], lambda tokens: int(tokens[0] == "Who"))
    assert ssa_core.survey(model, texts).keywords().set_index("word").loc["who", "flips"] == 1


def test_evidence_and_hop_are_those_of_the_words_texts(sentiment):
    lovely = ["It was a lovely stay for us.", "The staff there are LOVELY people."]
    texts = [*lovely, "", "The waiter was rude.", "So rude.", "Dreadful."]
    table = ssa_core.survey(sentiment, texts).keywords().set_index("word")
    found, results = table.loc["lovely"], sentiment.analyze_many(lovely)
    at = [[token.lower() for token in result.tokens].index("lovely") for result in results]
    evidence = [result.token_evidence[i] for result, i in zip(results, at, strict=True)]
    weights = sum(result.A[:, i] for result, i in zip(results, at, strict=True))
    assert (found["label"], found["examples"]) == ("positive", [0, 1])
    assert (found["evidence"], found["hop"]) == (pytest.approx(np.mean(evidence)), weights.argmax())


def test_given_labels_come_before_predictions_and_unlabelled_rows_are_left_out(sentiment):
    texts = ["A lovely stay."] * 3 + ["A rude waiter."] * 3 + ["A lovely waiter."]
    labels = ["negative"] * 3 + ["positive"] * 3 + [None]
    table = ssa_core.survey(sentiment, texts, labels).keywords(1)
    assert table[["word", "texts", "other_texts"]].to_numpy().tolist() == [
        ["lovely", 3, 0],
        ["rude", 3, 0],
    ]
    assert table["evidence"].isna().all()  # it is for the other label


def test_the_work_is_seeded_and_does_not_grow_with_the_table():
    runs = []

    def rule(tokens):
        runs.append(tokens)
        return len(" ".join(tokens)) % 2

    def measure(rows):
        texts, labels = support_table(2, rows)
        survey = ssa_core.survey(by_rule(["topic0", "topic1"], rule), texts, labels)
        runs.clear()
        return survey.keywords(1), len(runs)

    (first, _), (again, _), (_, work) = measure(90), measure(90), measure(1500)
    pd.testing.assert_frame_equal(first, again)
    assert work < 200


def test_after_an_error_the_work_starts_again(sentiment, monkeypatch):
    survey = ssa_core.survey(sentiment, ["A lovely stay."] * 3 + ["A rude waiter."] * 3)
    run = LabelWordsRun(sentiment, survey.texts, survey.target)
    with monkeypatch.context() as patch:
        patch.setattr(type(sentiment._backend), "run", None)
        with pytest.raises(TypeError):
            run.table()
    pd.testing.assert_frame_equal(run.table(), survey.keywords())


def test_what_cannot_be_listed(sentiment):
    one_label = ssa_core.survey(sentiment, ["A lovely stay."] * 3)
    assert list(one_label.keywords())[:5] == ["label", "word", "evidence", "texts", "flips"]
    assert one_label.keywords().empty
    assert ssa_core.survey(by_rule(["a", "b"]), ["?!"]).keywords().empty
    with pytest.raises(SSAError, match="count cannot be 0"):
        one_label.keywords(0)
    with pytest.raises(SSAError, match="predicts nothing"):
        ssa_core.survey(ssa_core.wrap(lambda tokens: [1.0]), ["word"]).keywords()
