import socket
from types import SimpleNamespace

import pytest
import streamlit
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from scripts import driver
from tests.helpers import ROOT


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("localhost", False),
        ("127.0.0.1", False),
        ("::1", False),
        ("0.0.0.0", True),
        ("", True),
        (None, True),
        ("a-host", True),
    ],
)
def test_any_address_but_loopback_is_read_only(monkeypatch, address, expected):
    monkeypatch.syspath_prepend(ROOT / "app")
    monkeypatch.setattr(streamlit, "get_option", lambda name: address)
    request = SimpleNamespace(headers={"Host": "localhost:8501"}, ip_address=None)
    monkeypatch.setattr(streamlit, "context", request)
    from widgets import access

    assert access.read_only() is expected


@pytest.mark.parametrize(("peer", "expected"), [("192.0.2.7", True), ("::ffff:127.0.0.1", False)])
def test_a_peer_elsewhere_is_read_only_whatever_host_it_names(monkeypatch, peer, expected):
    monkeypatch.syspath_prepend(ROOT / "app")
    monkeypatch.setattr(streamlit, "get_option", lambda name: "localhost")
    request = SimpleNamespace(headers={"Host": "localhost:8501"}, ip_address=peer)
    monkeypatch.setattr(streamlit, "context", request)
    from widgets import access

    assert access.read_only() is expected


def test_a_run_whose_socket_has_closed_is_read_only(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "app")
    monkeypatch.setattr(streamlit, "get_option", lambda name: "localhost")
    from widgets import access

    assert (dict(streamlit.context.headers), streamlit.context.ip_address) == ({}, None)
    assert access.read_only()


def test_the_preview_socket_keeps_to_the_allowed_hosts(tmp_path):
    command = [*driver.STREAMLIT, str(ROOT / "app/main.py"), "--server.allowedHosts=localhost"]
    with driver.serve(tmp_path, command) as server:
        port = int(server.url.rpartition(":")[2])

        def open_socket(host):
            line = socket.create_connection(("127.0.0.1", port))
            with connect(f"ws://{host}:{port}/preview", sock=line, origin=f"http://{host}:{port}"):
                pass

        open_socket("localhost")
        with pytest.raises(InvalidStatus, match="403"):
            open_socket("class.example")


def train_page(port, host, headers):
    """What the server draws for a request on loopback that names this host."""
    line = socket.create_connection(("127.0.0.1", port))
    address = f"ws://{host}:{port}/_stcore/stream"
    with connect(address, sock=line, additional_headers=headers, max_size=None) as stream:
        stream.send(BackMsg(rerun_script=ClientState(page_name="train")).SerializeToString())
        kinds = set()
        while not (message := ForwardMsg.FromString(stream.recv(90))).HasField("script_finished"):
            kinds.add(message.delta.new_element.WhichOneof("type"))
    return kinds


@pytest.mark.slow
def test_under_uvicorn_only_a_request_that_is_local_itself_may_train(tmp_path):
    with driver.serve(tmp_path, driver.UVICORN) as server:
        port = int(server.url.rpartition(":")[2])
        for host in ("localhost", "127.0.0.1"):
            assert "file_uploader" in train_page(port, host, {})
        for host, headers in [
            ("class.example", {}),
            ("localhost", {"X-Forwarded-For": "192.0.2.7"}),
            ("localhost", {"X-Forwarded-For": "127.0.0.1"}),
            ("localhost", {"Forwarded": "for=192.0.2.7"}),
            ("localhost", {"X-Real-IP": "192.0.2.7"}),
        ]:
            kinds = train_page(port, host, headers)
            assert ("alert" in kinds, "file_uploader" in kinds) == (True, False), (host, headers)
