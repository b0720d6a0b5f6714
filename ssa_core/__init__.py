"""The structured self-attentive sentence embedding of Lin et al. (2017), ready to explore.

The names in `__all__` are the public interface; the modules behind them are not.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ssa_core.errors import SSAError

if TYPE_CHECKING:
    from ssa_core.analysis.comparison import Comparison
    from ssa_core.analysis.evaluation import evaluate
    from ssa_core.analysis.faithfulness import faithfulness
    from ssa_core.analysis.heads import heads
    from ssa_core.analysis.model import Model, compare, load
    from ssa_core.analysis.result import Analysis
    from ssa_core.analysis.stack import stack
    from ssa_core.analysis.survey import Survey, survey
    from ssa_core.analysis.view import View, view
    from ssa_core.store.shelf import available
    from ssa_core.training.sweeps import sweep
    from ssa_core.training.trainer import train

__all__ = [
    "Analysis",
    "Comparison",
    "Model",
    "SSAError",
    "Survey",
    "View",
    "available",
    "compare",
    "evaluate",
    "faithfulness",
    "heads",
    "load",
    "stack",
    "survey",
    "sweep",
    "train",
    "view",
]

# Resolved on first use, so that importing the package costs neither torch nor spaCy.
_HOMES = {
    "Analysis": "analysis.result",
    "Comparison": "analysis.comparison",
    "Model": "analysis.model",
    "Survey": "analysis.survey",
    "View": "analysis.view",
    "available": "store.shelf",
    "compare": "analysis.model",
    "evaluate": "analysis.evaluation",
    "faithfulness": "analysis.faithfulness",
    "heads": "analysis.heads",
    "load": "analysis.model",
    "stack": "analysis.stack",
    "survey": "analysis.survey",
    "sweep": "training.sweeps",
    "train": "training.trainer",
    "view": "analysis.view",
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'ssa_core' has no attribute {name!r}")
        return getattr(import_module(f"ssa_core.{_HOMES[name]}"), name)
