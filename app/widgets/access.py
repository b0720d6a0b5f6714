"""Whether visitors may change anything on the server."""

import ipaddress
import os

import streamlit as st

from ssa_core import SSAError

DEMO = "This is a read-only demo: visitors cannot train, upload or remove checkpoints."


def read_only() -> bool:
    """True if that was asked for, and always when other machines can connect."""
    if os.environ.get("SSA_READ_ONLY", "").lower() not in ("", "0", "false", "no"):
        return True
    address = st.get_option("server.address") or ""
    try:
        return address != "localhost" and not ipaddress.ip_address(address).is_loopback
    except ValueError:
        return True


def require_owner() -> None:
    """Call this right before each change, whatever the page has shown or hidden."""
    if read_only():
        raise SSAError(f"{DEMO} Run SSA Explorer on your own machine for that.")
