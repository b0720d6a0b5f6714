"""The preview socket, which answers each key with a picture. A Streamlit run takes twice as long.

It keeps no session, and shows only what a link could. Whatever needs a message is left to the page.
"""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

import warm_up
from ssa_core import SSAError
from ssa_core.common import limits
from ssa_core.common.json_decoding import from_json

MAX_MESSAGE_LENGTH = 7 * limits.TEXT_CHARACTERS  # allowing for JSON's escapes

# More threads would only compete for the GIL. With one, a long text would hold everyone up.
_threads = ThreadPoolExecutor(2, "preview")


async def _serve(socket: WebSocket) -> None:
    # A browser lets any site's page open a WebSocket, so the origin has to be checked here.
    if urlsplit(socket.headers.get("origin", "")).netloc != socket.headers.get("host"):
        await socket.close()
        return
    await socket.accept()
    with suppress(WebSocketDisconnect):
        while message := (await socket.receive()).get("text"):
            await socket.send_text(await asyncio.wrap_future(_threads.submit(_answer, message)))


def _answer(message: str) -> str:
    """The picture as JSON, or null. The page then meets the same error, and explains it."""
    warm_up.wait()
    from picture import PictureRequest, picture_for  # imports torch

    if len(message) <= MAX_MESSAGE_LENGTH:
        with suppress(SSAError, RuntimeError, TypeError, ValueError):
            picture = picture_for(from_json(PictureRequest, json.loads(message)))
            if not picture.suggested_checkpoint:
                return picture.to_json()
    return "null"


route = WebSocketRoute("/{base:path}preview", _serve)  # beside whichever page is open
