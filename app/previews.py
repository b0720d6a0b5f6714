"""The preview socket, which answers each key with a picture. A Streamlit run takes twice as long.

It keeps no session, and shows only what a link could. Whatever needs a message is left to the page.
"""

import asyncio
import json
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

import warm_up
import workload
from ssa_core import SSAError
from ssa_core.common import limits
from ssa_core.common.json_decoding import from_json

if TYPE_CHECKING:
    from picture import PictureRequest

MAX_MESSAGE_LENGTH = 7 * limits.TEXT_CHARACTERS  # allowing for JSON's escapes
NO_PICTURE = "null"  # the page then meets the same error, and explains it

_quick_threads = ThreadPoolExecutor(2, "preview")  # more would only compete for the GIL
_slow_thread = ThreadPoolExecutor(1, "long-preview")


async def _serve(socket: WebSocket) -> None:
    # A browser lets any site's page open a WebSocket, so the origin has to be checked here.
    host = socket.headers.get("host")
    if not is_host_allowed(host) or urlsplit(socket.headers.get("origin", "")).netloc != host:
        await socket.close()
        return
    await socket.accept()
    await asyncio.to_thread(warm_up.wait)
    closed = threading.Event()
    with suppress(WebSocketDisconnect):
        message = await socket.receive()
        while text := message.get("text"):
            # Listening goes on during the work, so that a closed tab's is dropped from the queue.
            answer = asyncio.create_task(_answer(text, socket, closed))
            incoming = asyncio.create_task(socket.receive())
            await asyncio.wait([answer, incoming], return_when=asyncio.FIRST_COMPLETED)
            if incoming.done() and "text" not in incoming.result():
                closed.set()
                answer.cancel()
                return
            await socket.send_text(await answer)
            message = await incoming


async def _answer(message: str, socket: WebSocket, closed: threading.Event) -> str:
    from picture import PictureRequest  # imports torch

    if len(message) > MAX_MESSAGE_LENGTH:
        return NO_PICTURE
    try:
        request = from_json(PictureRequest, json.loads(message))
    except (RecursionError, TypeError, ValueError):
        return NO_PICTURE
    is_slow = workload.is_slow(_all_text(request), request.slowness)
    threads = _slow_thread if is_slow else _quick_threads
    return await asyncio.wrap_future(threads.submit(_picture_as_json, request, socket, closed))


def _all_text(request: "PictureRequest") -> str:
    return "".join({request.text, *request.changed_lines})


def _picture_as_json(request: "PictureRequest", socket: WebSocket, closed: threading.Event) -> str:
    from picture import picture_for
    from widgets import model_cache, transformers_list

    transformers = set(filter(model_cache.is_transformer, request.models))
    if transformers and not transformers.issubset(transformers_list.offered(socket)):
        return NO_PICTURE

    def check_wanted() -> None:
        if closed.is_set():
            raise CancelledError

    with (
        suppress(SSAError, RuntimeError, TypeError, ValueError),
        workload.turn_to_read(_all_text(request), request.slowness, check_wanted),
    ):
        return picture_for(request).to_json()
    return NO_PICTURE


route = WebSocketRoute("/{base:path}preview", _serve)  # beside whichever page is open
