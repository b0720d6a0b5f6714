"""Loading torch, spaCy and the first models while the first visitor's browser starts."""

import contextlib
import gc
import threading

MAX_TRANSFORMER_THREADS = 4


def _load() -> None:
    import torch

    import recent_results
    from picture import PictureRequest, picture_for
    from ssa_core import SSAError
    from ssa_core.store.registry import APP_DEFAULT
    from widgets import model_cache

    recent_results.cores = min(torch.get_num_threads(), MAX_TRANSFORMER_THREADS)
    # One text is too small for a BiLSTM to share between threads, and others need the cores.
    torch.set_num_threads(1)
    model_cache.own_models()
    with contextlib.suppress(SSAError, RuntimeError):  # the page will meet it again, and say so
        text = "Ready for a mispeld word, then."
        picture_for(PictureRequest("explore", text, [APP_DEFAULT])).to_json()
    gc.freeze()  # spare later collections from walking all that was imported


_thread = threading.Thread(target=_load, name="warm-up", daemon=True)


def start() -> None:
    _thread.start()


def is_running() -> bool:
    return _thread.is_alive()


def wait() -> None:
    """Two threads must not import torch at once."""
    if is_running():
        _thread.join()
