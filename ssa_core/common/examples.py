"""Example texts for each task."""

import tomllib
from pathlib import Path

FAILURE_TITLE, FAILURE_TEXT = "One it gets wrong", "I have never been so happy."
_FAILING_CHECKPOINTS = ("everyday", "everyday-off")  # they call that text negative
_LONG_REVIEW = "A long review"

_BY_TASK = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_BY_TASK["transformers"][_LONG_REVIEW] = _BY_TASK["sentiment"][_LONG_REVIEW]


def examples_for(name: str) -> dict[str, str]:
    """Return a checkpoint's examples by title. One of no known task gets those of `sentiment`."""
    examples = dict(_BY_TASK.get(name.partition("-")[0], _BY_TASK["sentiment"]))
    if name in _FAILING_CHECKPOINTS:
        examples[FAILURE_TITLE] = FAILURE_TEXT
    if name == "sentiment-single":  # whose one hop dwells on the complaints
        del examples[_LONG_REVIEW]
    return examples


def is_failure_example(name: str, text: str) -> bool:
    """Tell whether a text is the example that this checkpoint offers as one that it gets wrong."""
    return name in _FAILING_CHECKPOINTS and text == FAILURE_TEXT
