"""A transformer's latest results, so that another layer or query needs no run of the model."""

import threading
from collections import OrderedDict

from ssa_core import Analysis, Model
from ssa_core.models.model import backend_of
from ssa_core.network.threads import using_threads
from ssa_core.results.analysis import forward_pass_of

MAX_RESULTS = 64
MAX_BYTES = 200_000_000  # of all but the newest

cores = 1  # for a model that gains from several; the server sets it as it starts
_results: OrderedDict[tuple[Model, str], Analysis] = OrderedDict()
_lock = threading.Lock()


def analyze(model: Model, text: str) -> Analysis:
    """`model.analyze(text)`. Only a result with patterns is kept: any other is quickly made."""
    with _lock:
        if (model, text) in _results:
            _results.move_to_end((model, text))
            return _results[model, text]
    with using_threads(cores if backend_of(model).shares_threads else 1):
        result = model.analyze(text)
    if size_of(result):
        with _lock:
            while len(_results) >= MAX_RESULTS or sum(map(size_of, _results.values())) > MAX_BYTES:
                _results.popitem(last=False)
            _results[model, text] = result
    return result


def size_of(result: Analysis) -> int:
    """The bytes of its patterns."""
    patterns = forward_pass_of(result).output.patterns
    return 4 * patterns.size if patterns else 0
