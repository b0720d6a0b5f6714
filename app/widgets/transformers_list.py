"""The transformers that a visitor may choose, and the dialog in which the owner adds one."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

import state
from ssa_core import SSAError
from ssa_core.pretrained import downloading, loading, local_models
from ssa_core.pretrained.downloading import RemoteFiles
from widgets import access, device
from widgets.messages import literal, plain_errors

ADD = "Add a transformer…"


def offered() -> list[str]:
    """A demo has only what its host has listed. The owner also gets what is plainly at hand."""
    names = [source.name for source in local_models.listed()] if local_models.is_installed() else []
    at_hand = (
        [] if access.read_only() else list(filter(local_models.cached, local_models.SUGGESTED))
    )
    return sorted({*names, *at_hand}, key=lambda name: local_models.short_name(name).casefold())


def choices() -> list[str]:
    return offered() if access.read_only() else [*offered(), ADD]


def label_of(name: str) -> str:
    owner, _, model = name.rpartition("/")
    return f"{model} · {owner}" if owner else model


class _Job(threading.Thread):
    """Outside any session, so that it outlasts a click or a reload."""

    def __init__(self, offer: RemoteFiles) -> None:
        super().__init__(daemon=True)
        self.offer, self.done, self.error, self.cancelled = offer, 0.0, "", False

    def run(self) -> None:
        self.error = "It could not be added. Try ssa fetch in a terminal, which will say why."
        try:
            source = downloading.download(self.offer, self._note)
            self.done = 1
            loading.open_transformer(source, device.wanted())
            local_models.add(source)
            self.error = ""
        except SSAError as error:
            self.error = str(error)

    def _note(self, done: float) -> None:
        if self.cancelled:
            raise SSAError("Cancelled. Nothing was added.")
        self.done = done


_jobs: dict[str, _Job] = {}  # by name


@dataclass
class _Dialog:
    place: str = ""  # where it is open
    offer: RemoteFiles | None = None
    job: _Job | None = None


def ask(place: str) -> None:
    """Open the dialog, where `dialog` is next called for that place."""
    own = state.own(_Dialog)
    own.place, own.job = place, next((job for job in _jobs.values() if job.is_alive()), None)


def dialog(place: str, added: Callable[[str], None] = lambda name: None) -> None:
    if state.own(_Dialog).place == place:
        st.dialog("Add a transformer", width="medium", on_dismiss=_close)(_content)(added)


def _close() -> None:
    state.own(_Dialog).place = ""


def _content(added: Callable[[str], None]) -> None:
    with plain_errors():
        access.require_owner()
        if not local_models.is_installed():
            st.write("This takes an optional part. In SSA Explorer's folder, run:")
            st.code(local_models.INSTALL, language=None)
        elif job := state.own(_Dialog).job:
            _follow(job, added)
        else:
            _choose()


def _choose() -> None:
    name = st.selectbox(
        "Choose a text encoder, or type its name on Hugging Face",
        list(local_models.SUGGESTED),
        None,
        format_func=lambda n: (
            f"{local_models.short_name(n)} · {local_models.SUGGESTED[n]}"
            if n in local_models.SUGGESTED
            else n
        ),
        placeholder="owner/model",
        accept_new_options=True,
    )
    st.caption("For one in a folder, run `ssa fetch FOLDER`. No code from a hub is ever run.")
    if not name:
        return
    offer = _offer_of(downloading.full_name(name.strip()))
    label = f"Download ({offer.size})" if offer.sizes else "Add it: it is downloaded already"
    st.button(label, type="primary", on_click=_start, args=(offer,))


def _offer_of(name: str) -> RemoteFiles:
    if local_models.cached(name):
        return RemoteFiles(name, {})
    if (offer := state.own(_Dialog).offer) is None or offer.name != name:
        with st.spinner("Asking for its size"):
            state.own(_Dialog).offer = offer = downloading.remote_files(name)
    return offer


def _start(offer: RemoteFiles) -> None:
    if not access.read_only():
        if not (offer.name in _jobs and _jobs[offer.name].is_alive()):
            _jobs[offer.name] = _Job(offer)
            _jobs[offer.name].start()
        state.own(_Dialog).job = _jobs[offer.name]


def _follow(job: _Job, added: Callable[[str], None]) -> None:
    place, name = st.empty(), local_models.short_name(job.offer.name)
    with place.container(horizontal=True, vertical_alignment="center"):
        bar = st.progress(0)
        st.button("Cancel", on_click=setattr, args=(job, "cancelled", True))
    st.caption("It goes on if you close this.")
    st.empty()  # over the button, which would stay until the run ends
    while job.is_alive():
        words = f"Downloading {name}: {job.done:.0%} of {job.offer.size}"
        bar.progress(job.done, literal(words if job.done < 1 else f"Opening {name}"))
        time.sleep(0.2)
    state.own(_Dialog).job = None
    if job.error:
        place.error(literal(job.error))
        st.button("Choose again")
        return
    if not job.cancelled:
        added(job.offer.name)
    _close()
    st.rerun()
