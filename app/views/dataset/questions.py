"""Choosing which question the tabs are about, where a model answers several."""

import streamlit as st

import state
from ssa_core import Survey
from ssa_core.corpus.shared_targets import UNNAMED, shared_targets
from ssa_core.corpus.survey import without_predictions
from ssa_core.tables.labels import label_key
from views.dataset.label_mapping import matched_labels
from views.dataset.table_state import table_state
from widgets.messages import literal

Question = dict[str, str]  # by the name of each model that answers it, that model's target


def for_chosen_question(surveys: dict[str, Survey]) -> dict[str, Survey]:
    """Each model's answers to the visitor's question. One that has none shows no predictions."""
    if all(len(survey.answers) <= 1 for survey in surveys.values()):
        return surveys
    questions = {_title(question): question for question in _questions(list(surveys))}
    wanted = label_key(state.visitor().target or "")
    asked = [title for title, each in questions.items() if wanted in map(label_key, each.values())]
    last = table_state().question  # two unlike questions can both be called `label`
    chosen = last if last and last in asked else (asked or list(questions))[0]
    key = state.key_showing("answer", chosen)

    def choose() -> None:
        table_state().question = title = state.widget_value(key)
        state.visitor().target = _target(questions[title])

    st.segmented_control(
        "Answer",
        list(questions),
        format_func=literal,
        required=True,
        key=key,
        on_change=choose,
    )
    targets = questions[chosen]
    return {
        name: survey.answers[targets[name]] if name in targets else without_predictions(survey)
        for name, survey in surveys.items()
    }


def _questions(names: list[str]) -> list[Question]:
    """Two targets are one question if they are alike, or if one column is mapped to both."""
    first, *rest = names
    models = {name: table_state().jobs[name].run.model for name in names}
    questions = {target: {first: target} for target in models[first].targets}
    others = []
    for second in rest:
        pairs = shared_targets(models[first], models[second])
        for theirs in models[second].targets:
            alike = [ours for ours in pairs if pairs[ours] == theirs]
            mapped = [
                ours
                for ours in questions
                if ours not in pairs and matched_labels({first: ours, second: theirs})
            ]
            if same := alike or mapped:
                questions[same[0]][second] = theirs
            else:
                others.append({second: theirs})
    return [*questions.values(), *others]


def _target(question: Question) -> str:
    """The question's name in the model that answers most."""
    jobs = table_state().jobs
    return question[max(question, key=lambda name: len(jobs[name].run.model.targets))]


def _title(question: Question) -> str:
    target = _target(question)
    return f"{target} of {' and '.join(question)}" if target == UNNAMED else target
