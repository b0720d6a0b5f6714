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
from widgets.messages import literal, show_errors

ADD = "Add a transformer…"


def offered() -> list[str]:
    """A demo has only what its host has listed. The owner also gets cached suggestions."""
    names = (
        [source.name for source in local_models.list_added()] if local_models.is_installed() else []
    )
    cached = (
        [] if access.read_only() else list(filter(local_models.find_cached, local_models.SUGGESTED))
    )
    return sorted({*names, *cached}, key=lambda name: local_models.short_name(name).casefold())


def choices() -> list[str]:
    return offered() if access.read_only() else [*offered(), ADD]


def label_of(name: str) -> str:
    owner, _, model = name.rpartition("/")
    return f"{model} · {owner}" if owner else model


class _Download(threading.Thread):
    """A download belongs to no session, so that it outlasts a click or a reload."""

    def __init__(self, files: RemoteFiles) -> None:
        super().__init__(daemon=True)
        self.files, self.progress, self.error, self.cancelled = files, 0.0, "", False

    def run(self) -> None:
        self.error = "It could not be added. Try ssa fetch in a terminal, which will say why."
        try:
            source = downloading.download(self.files, self._report_progress)
            self.progress = 1
            loading.open_transformer(source, device.current())
            local_models.add(source)
            self.error = ""
        except SSAError as error:
            self.error = str(error)

    def _report_progress(self, progress: float) -> None:
        if self.cancelled:
            raise SSAError("Cancelled. Nothing was added.")
        self.progress = progress


_downloads: dict[str, _Download] = {}  # by name


@dataclass
class _Dialog:
    place: str = ""  # where it is open
    files: RemoteFiles | None = None
    download: _Download | None = None


def ask(place: str) -> None:
    """Open the dialog, where `dialog` is next called for that place."""
    state.session_object(_Dialog).place = place
    state.session_object(_Dialog).download = next(
        filter(_Download.is_alive, _downloads.values()), None
    )


def dialog(place: str, added: Callable[[str], None] = lambda name: None) -> None:
    if state.session_object(_Dialog).place == place:
        st.dialog("Add a transformer", width="medium", on_dismiss=_close)(_content)(added)


def _close() -> None:
    state.session_object(_Dialog).place = ""


def _content(added: Callable[[str], None]) -> None:
    with show_errors():
        access.require_owner()
        if not local_models.is_installed():
            st.write("This takes an optional part. In SSA Explorer's folder, run:")
            st.code(local_models.INSTALL_COMMAND, language=None)
        elif download := state.session_object(_Dialog).download:
            _show_progress(download, added)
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
    files = _remote_files(downloading.full_name(name.strip()))
    label = f"Download ({files.size})" if files.sizes else "Add it: it is downloaded already"
    st.button(label, type="primary", on_click=_start, args=(files,))


def _remote_files(name: str) -> RemoteFiles:
    if local_models.find_cached(name):
        return RemoteFiles(name, {})
    if (files := state.session_object(_Dialog).files) is None or files.name != name:
        with st.spinner("Asking for its size"):
            state.session_object(_Dialog).files = files = downloading.remote_files(name)
    return files


def _start(files: RemoteFiles) -> None:
    if not access.read_only():
        if not (files.name in _downloads and _downloads[files.name].is_alive()):
            _downloads[files.name] = _Download(files)
            _downloads[files.name].start()
        state.session_object(_Dialog).download = _downloads[files.name]


def _show_progress(download: _Download, added: Callable[[str], None]) -> None:
    place, name = st.empty(), local_models.short_name(download.files.name)
    with place.container(horizontal=True, vertical_alignment="center"):
        bar = st.progress(0)
        st.button("Cancel", on_click=setattr, args=(download, "cancelled", True))
    st.caption("It goes on if you close this.")
    st.empty()  # over the button, which would stay until the run ends
    while download.is_alive():
        status = f"Downloading {name}: {download.progress:.0%} of {download.files.size}"
        bar.progress(
            download.progress, literal(status if download.progress < 1 else f"Opening {name}")
        )
        time.sleep(0.2)
    state.session_object(_Dialog).download = None
    if download.error:
        place.error(literal(download.error))
        st.button("Choose again")
        return
    if not download.cancelled:
        added(download.files.name)
    _close()
    st.rerun()
