"""The structured self-attentive sentence embedding of Lin et al. (2017), ready to explore.

Start with `load` for a checkpoint, `wrap` for a model of your own, `transformer` for one of Hugging
Face's, or `view` for weights that you have already. The public interface is the names in `__all__`
and the module `ssa_core.nn`; the other modules may change.

Example:
    >>> import ssa_core
    >>> result = ssa_core.load("sentiment").analyze("The soup was cold and the waiter was rude.")
    >>> result.label
    'negative'
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ssa_core.common.errors import SSAError

if TYPE_CHECKING:
    from ssa_core.attention import Prediction
    from ssa_core.common.hop_profile import Profile
    from ssa_core.corpus.evaluation import Evaluation, evaluate
    from ssa_core.corpus.faithfulness import faithfulness
    from ssa_core.corpus.survey import Survey, survey
    from ssa_core.models.checkpoint_backend import load
    from ssa_core.models.model import Model, compare
    from ssa_core.models.transformer_backend import transformer
    from ssa_core.models.transformer_heads import HeadsView, heads
    from ssa_core.models.watch import watch
    from ssa_core.models.wrapped_backend import wrap
    from ssa_core.results.analysis import Analysis
    from ssa_core.results.comparison import Comparison
    from ssa_core.results.deletion import Deletion
    from ssa_core.results.replay import Replay
    from ssa_core.results.stack import Stack, stack
    from ssa_core.results.view import View, view
    from ssa_core.store.registry import available
    from ssa_core.training.estimator import SSAClassifier
    from ssa_core.training.sweeps import Sweep, sweep
    from ssa_core.training.trainer import train

__version__ = "0.3.0"

__all__ = [
    "Analysis",
    "Comparison",
    "Deletion",
    "Evaluation",
    "HeadsView",
    "Model",
    "Prediction",
    "Profile",
    "Replay",
    "SSAClassifier",
    "SSAError",
    "Stack",
    "Survey",
    "Sweep",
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
    "transformer",
    "view",
    "watch",
    "wrap",
]

# Imported on first use, so that importing the package costs neither torch nor spaCy.
_NAMES_BY_MODULE = {
    "attention": ["Prediction"],
    "common.hop_profile": ["Profile"],
    "corpus.evaluation": ["Evaluation", "evaluate"],
    "corpus.faithfulness": ["faithfulness"],
    "corpus.survey": ["Survey", "survey"],
    "models.checkpoint_backend": ["load"],
    "models.model": ["Model", "compare"],
    "models.transformer_backend": ["transformer"],
    "models.transformer_heads": ["HeadsView", "heads"],
    "models.watch": ["watch"],
    "models.wrapped_backend": ["wrap"],
    "results.analysis": ["Analysis"],
    "results.comparison": ["Comparison"],
    "results.deletion": ["Deletion"],
    "results.replay": ["Replay"],
    "results.stack": ["Stack", "stack"],
    "results.view": ["View", "view"],
    "store.registry": ["available"],
    "training.estimator": ["SSAClassifier"],
    "training.sweeps": ["Sweep", "sweep"],
    "training.trainer": ["train"],
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "nn":
            return import_module("ssa_core.nn")
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                return getattr(import_module(f"ssa_core.{module}"), name)
        raise AttributeError(f"module 'ssa_core' has no attribute {name!r}")
