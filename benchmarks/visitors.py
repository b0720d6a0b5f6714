"""Visitors with no browser. They send what a tab would, and check that each answer is their own."""

import json
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.Common_pb2 import FileURLs, FileURLsRequest
from streamlit.proto.Delta_pb2 import Delta
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState, WidgetStates
from websockets.sync.client import ClientConnection, connect
from websockets.typing import Origin

TIMEOUT = 120  # seconds
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@contextmanager
def _socket(url: str, path: str) -> Iterator[ClientConnection]:
    address = f"ws{url.removeprefix('http')}/{path}"
    options: dict[str, Any] = {"max_size": None, "proxy": None, "open_timeout": TIMEOUT}
    with connect(address, origin=Origin(url), compression=None, **options) as socket:
        yield socket


class Tab:
    """A session of Streamlit's."""

    def __init__(self, socket: ClientConnection, page: str) -> None:
        self._socket, self._page, self.session = socket, page, ""

    def run(self, *widgets: WidgetState) -> list[Delta]:
        """What the page draws. An error or a warning on it is raised."""
        states = WidgetStates(widgets=widgets)
        state = ClientState(page_name=self._page, widget_states=states)
        self._socket.send(BackMsg(rerun_script=state).SerializeToString())
        drawn = []
        for message in self._messages():
            self.session = self.session or message.new_session.initialize.session_id
            if message.delta.new_element.WhichOneof("type") in ("exception", "alert"):
                raise AssertionError(message.delta.new_element)
            if message.HasField("delta"):
                drawn.append(message.delta)
            goes_on = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
            if message.HasField("script_finished") and not goes_on:
                break
        return drawn

    def upload_urls(self, file_name: str) -> FileURLs:
        request = FileURLsRequest(request_id="1", file_names=[file_name], session_id=self.session)
        self._socket.send(BackMsg(file_urls_request=request).SerializeToString())
        answer = next(m for m in self._messages() if m.HasField("file_urls_response"))
        urls: FileURLs = answer.file_urls_response.file_urls[0]
        return urls

    def _messages(self) -> Iterator[ForwardMsg]:
        while True:
            yield ForwardMsg.FromString(self._socket.recv(TIMEOUT, decode=False))


class Typist:
    """On Explore or Watch. Its methods give the seconds until the picture has come."""

    def __init__(self, tab: Tab, previews: ClientConnection) -> None:
        self._tab, self._previews = tab, previews
        drawn = tab.run()
        self._sync = _component(drawn, "tab_sync")
        self._request = _component(drawn, "hop_view")[1]["source"]["request"]

    def key(self, text: str) -> float:
        start = time.perf_counter()
        self.key_without_waiting(text)
        _require_picture_of(text, json.loads(self._previews.recv(TIMEOUT)))
        return time.perf_counter() - start

    def key_without_waiting(self, text: str) -> None:
        self._previews.send(json.dumps(self._request | {"text": text}))

    def pause(self, text: str) -> float:
        delta, data = self._sync
        message = data["status"] | {"text": text, "edit": data["status"]["edit"] + 1}
        widget, start = delta.new_element.bidi_component.id, time.time()
        drawn = self._tab.run(WidgetState(id=widget, json_value=json.dumps({"message": message})))
        _require_picture_of(text, _component(drawn, "hop_view")[1])
        self._sync = _component(drawn, "tab_sync")
        return time.time() - start


@contextmanager
def typist(url: str, page: str = "") -> Iterator[Typist]:
    with _socket(url, "_stcore/stream") as stream, _socket(url, "preview") as previews:
        yield Typist(Tab(stream, page), previews)


@contextmanager
def uploaded(url: str, name: str, texts: list[str]) -> Iterator[float]:
    """A tab in which Dataset has read the texts. Gives the seconds from upload to table."""
    with _socket(url, "_stcore/stream") as stream:
        tab = Tab(stream, "dataset")
        source = WidgetState(id=_id_of(tab.run(), "button_group", "-source"))
        source.string_array_value.data.append("Upload")
        file = WidgetState(id=_id_of(tab.run(source), "file_uploader"))
        start, content = time.perf_counter(), "\n".join(["text", *texts]).encode()
        urls = tab.upload_urls(name)
        _put(url, urls.upload_url, name, content)
        file.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(content), file_id=urls.file_id, file_urls=urls
        )
        drawn = tab.run(source, file)
        words = "".join(delta.new_element.markdown.body for delta in drawn).replace("\\", "")
        listed = _component(drawn, "text_list")[1]["page"]["total"]
        if f'"{name}": {len(texts):,} rows' not in words or listed != len(texts):
            raise AssertionError(f"{name} was uploaded, and the page says {words!r}")
        yield time.perf_counter() - start


def _put(url: str, path: str, name: str, content: bytes) -> None:
    with _DIRECT.open(f"{url}/_stcore/health", timeout=TIMEOUT) as answer:
        cookie = answer.headers["Set-Cookie"].partition(";")[0]
    headers = {"Cookie": cookie, "X-Xsrftoken": cookie.partition("=")[2]}
    headers["Content-Type"] = "multipart/form-data; boundary=_"
    head = f'--_\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
    body = head.encode() + content + b"\r\n--_--\r\n"
    _DIRECT.open(urllib.request.Request(url + path, body, headers, method="PUT")).close()


def _id_of(drawn: list[Delta], kind: str, ending: str = "") -> str:
    ids: list[str] = [getattr(delta.new_element, kind).id for delta in drawn]
    return next(each for each in ids if each and each.endswith(ending))


def _component(drawn: list[Delta], name: str) -> tuple[Delta, dict[str, Any]]:
    """As it was last drawn, with its data."""
    *_, last = (d for d in drawn if d.new_element.bidi_component.component_name == name)
    return last, json.loads(last.new_element.bidi_component.json)


def _require_picture_of(text: str, content: dict[str, Any]) -> None:
    replay = content.get("replay")
    pane = replay["frames"][0]["pane"] if replay else content["scene"]["panes"][0]
    tokens = pane["tokens"]
    if "".join(tokens) != "".join(text.split()):
        raise AssertionError(f"{text!r} was typed, and the picture is of {tokens}")
