"""The transformers that a visitor may choose, and the dialog in which the owner adds one."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import streamlit as st
from starlette.websockets import WebSocket

import state
from ssa_core.common.errors import SSAError, quoted
from ssa_core.pretrained import downloading, local_models
from ssa_core.pretrained.architectures import is_listed_decoder, read_config
from ssa_core.pretrained.background_download import BackgroundDownload
from ssa_core.pretrained.downloading import RemoteFiles
from widgets import access, device
from widgets.messages import literal, show_errors

ADD = "Add a transformer…"


def offered(socket: WebSocket | None = None) -> list[str]:
    """A demo has only what its host has listed. The owner also gets cached suggestions."""
    if not local_models.is_installed():
        return []
    names = {source.name for source in local_models.list_added()}
    if not access.read_only(socket):
        names.update(filter(local_models.find_cached, local_models.SUGGESTED))
    return sorted(names, key=lambda name: local_models.short_name(name).casefold())


def choices() -> list[str]:
    return offered() if access.read_only() else [*offered(), ADD]


def is_decoder(name: str) -> bool:
    with suppress(SSAError):  # choosing it says what is wrong
        if source := local_models.find(name):
            return is_listed_decoder(read_config(source.folder / "config.json", name))
    return False


def not_ready(name: str, instead: str) -> str:
    """Say why a link's transformer is not shown, and how to get it."""
    remedy = f"To get it, choose “{ADD}” in the list."
    if access.read_only():
        remedy = "A demo has only those that its host has made ready."
    elif not local_models.is_installed():
        remedy = local_models.not_installed_message()
    return f"The transformer {quoted(name, 100)} is not ready here, so this is {instead}. {remedy}"


def label_of(name: str) -> str:
    owner, _, model = name.rpartition("/")
    return f"{model} · {owner}" if owner else model


# A download belongs to no session, so that it outlasts a reload and every tab can cancel it.
_downloads: dict[str, BackgroundDownload] = {}  # by name. A failure stays until it is seen.
_downloads_lock = threading.Lock()


@dataclass
class _Dialog:
    place: str = ""  # where it is open
    files: RemoteFiles | None = None
    download: BackgroundDownload | None = None


def ask(place: str) -> None:
    """Open the dialog, where `dialog` is next called for that place."""
    with _downloads_lock:
        unseen = [each for each in _downloads.values() if each.is_running or each.state == "failed"]
    state.session_object(_Dialog).place = place
    state.session_object(_Dialog).download = unseen[0] if unseen else None


def dialog(place: str, added: Callable[[str], None] = lambda name: None) -> None:
    if state.session_object(_Dialog).place == place:
        st.dialog("Add a transformer", width="medium", on_dismiss=_close)(_content)(added)


def _close() -> None:
    state.session_object(_Dialog).place = ""


def _content(added: Callable[[str], None]) -> None:
    with show_errors():
        access.require_owner()
        if not local_models.is_installed():
            prompt, command = local_models.install_instructions()
            st.write(f"This takes an optional part. {prompt}")
            st.code(command, language=None)
        elif (download := state.session_object(_Dialog).download) is None:
            _choose()
        elif download.is_running:
            _show_progress(download)
        else:
            _show_outcome(download, added)


def _choose() -> None:
    name = st.selectbox(
        "Choose a model, or type its name on Hugging Face",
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
    if access.read_only():
        return
    with _downloads_lock:
        download = _downloads.get(files.name)
        if not (download and download.is_running):
            _downloads[files.name] = download = BackgroundDownload(files, device.current())
    state.session_object(_Dialog).download = download


# A loop would not do: a click in a dialog waits until the dialog's run has ended.
@st.fragment(run_every=0.5)
def _show_progress(download: BackgroundDownload) -> None:
    if not download.is_running:
        st.rerun()
    name = local_models.short_name(download.files.name)
    with st.container(horizontal=True, vertical_alignment="center"):
        if download.state == "opening" or not download.files.sizes:
            st.progress(1.0, literal(f"Opening {name}"))
        else:
            status = f"Downloading {name}: {download.fraction_done:.0%} of {download.files.size}"
            st.progress(download.fraction_done, literal(status))
            st.button("Cancel", on_click=download.cancel)
    st.caption("It goes on if you close this.")


def _show_outcome(download: BackgroundDownload, added: Callable[[str], None]) -> None:
    if download.state == "added":
        _close()
        added(download.files.name)
        st.rerun()
    if download.state == "cancelled":
        st.info("Cancelled. Nothing was added.")
    else:
        st.error(literal(download.error))
    st.button("Choose again", on_click=_choose_again)
    with _downloads_lock:
        if _downloads.get(download.files.name) is download:
            del _downloads[download.files.name]


def _choose_again() -> None:
    state.session_object(_Dialog).download = state.session_object(_Dialog).files = None
