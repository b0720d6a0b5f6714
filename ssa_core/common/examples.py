"""Example texts for each task."""

import tomllib
from pathlib import Path

_BY_TASK = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_BY_TASK["everyday"]["A long review"] = _BY_TASK["sentiment"]["A long review"]
_BY_TASK["transformers"]["A long review"] = _BY_TASK["sentiment"]["A long review"]


def examples_for(name: str) -> dict[str, str]:
    """Return the examples of a built-in checkpoint's task, or those of `sentiment` by default."""
    return dict(_BY_TASK.get(name.partition("-")[0], _BY_TASK["sentiment"]))
