"""The structured self-attentive sentence embedding of Lin et al. (2017), ready to explore.

The names in `__all__` are the public interface; the modules behind them are not.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ssa_core.common.errors import SSAError

if TYPE_CHECKING:
    from ssa_core.corpus.evaluation import evaluate
    from ssa_core.corpus.faithfulness import faithfulness
    from ssa_core.corpus.survey import Survey, survey
    from ssa_core.models.model import Model, compare, load
    from ssa_core.models.transformer_heads import heads
    from ssa_core.results.analysis import Analysis
    from ssa_core.results.comparison import Comparison
    from ssa_core.results.stack import stack
    from ssa_core.results.view import View, view
    from ssa_core.store.registry import available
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
    "Analysis": "results.analysis",
    "Comparison": "results.comparison",
    "Model": "models.model",
    "Survey": "corpus.survey",
    "View": "results.view",
    "available": "store.registry",
    "compare": "models.model",
    "evaluate": "corpus.evaluation",
    "faithfulness": "corpus.faithfulness",
    "heads": "models.transformer_heads",
    "load": "models.model",
    "stack": "results.stack",
    "survey": "corpus.survey",
    "sweep": "training.sweeps",
    "train": "training.trainer",
    "view": "results.view",
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'ssa_core' has no attribute {name!r}")
        return getattr(import_module(f"ssa_core.{_HOMES[name]}"), name)
