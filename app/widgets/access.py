"""Whether a visitor may change anything on the server."""

import ipaddress
import os
import re

import streamlit as st
from starlette.websockets import WebSocket

from ssa_core import SSAError

DEMO = "This is a read-only demo: visitors cannot train, upload or remove checkpoints."
_FROM_A_PROXY = re.compile(
    r"(x-)?(original-)?forwarded.*|via|x-real-ip|.*(client|connecting)-ip|cf-ray|tailscale-.*"
)


def read_only(socket: WebSocket | None = None) -> bool:
    """True if that was asked for, if other machines can connect, or if this request is theirs.

    The request is that of the page's run, unless it is a `socket` of our own.
    """
    if os.environ.get("SSA_READ_ONLY", "").lower() not in ("", "0", "false", "no"):
        return True
    return not (_is_loopback(st.get_option("server.address") or "") and _is_local_request(socket))


def require_owner() -> None:
    """Call this right before each change, whatever the page has shown or hidden."""
    if read_only():
        raise SSAError(
            f"{DEMO} For that, run SSA Explorer on your own machine and open it as localhost."
        )


def _is_local_request(socket: WebSocket | None) -> bool:
    """Under another server, such as uvicorn, the option need not be what is listened on."""
    # Streamlit gives no address for loopback, and neither an address nor headers once the socket
    # has closed. The headers are read last, so that a closed socket never passes for loopback.
    peer = st.context.ip_address or "::1" if socket is None else getattr(socket.client, "host", "")
    headers = st.context.headers if socket is None else socket.headers
    host = re.sub(r":\d+$", "", headers.get("Host", "")).strip("[]")
    forwarded = any(_FROM_A_PROXY.fullmatch(name.lower()) for name in headers)
    return _is_loopback(peer) and _is_loopback(host) and not forwarded


def _is_loopback(host: str) -> bool:
    try:
        return (
            host.lower() == "localhost"
            or ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback
        )
    except ValueError:
        return False
