"""The picture for a key, over a socket of its own: a run of Streamlit takes twice as long.

It keeps no session, and shows only what a link could. Anything unusual is left to the page.
"""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

import warm_up
from ssa_core import SSAError
from ssa_core.common import limits
from ssa_core.common.json_decoding import from_json

LONGEST = 7 * limits.TEXT_CHARACTERS  # as JSON

# More would only take the interpreter from one another. With one, a long text would hold all up.
_threads = ThreadPoolExecutor(2, "preview")


@dataclass(frozen=True)
class Subject:
    """What a picture shows of a text: one checkpoint, two, or with none the frames of Watch."""

    checkpoints: list[str] = field(default_factory=list)
    target: str | None = None


@dataclass(frozen=True)
class _Asked:
    subject: Subject
    text: str


async def _serve(socket: WebSocket) -> None:
    """One answer to each message. A browser lets any site's page connect, so those are refused."""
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
    picture = None
    if len(message) <= LONGEST:
        with suppress(SSAError, RuntimeError, TypeError, ValueError):
            asked = from_json(_Asked, json.loads(message))
            picture = _picture(asked.subject, asked.text)
    return json.dumps(picture, allow_nan=False)


def _picture(subject: Subject, text: str) -> dict[str, object] | None:
    """As `widgets/hop_view.py` sends it."""
    from ssa_core.models.watch import built_in_frames
    from ssa_core.render.web.bundling import to_jsonable
    from ssa_core.results.analysis import Analysis, for_target
    from ssa_core.results.exports import scene
    from ssa_core.results.replay import replay_scene
    from widgets import model_cache

    def read(name: str) -> Analysis:
        return for_target(model_cache.model(name).analyze(text), subject.target)

    match subject.checkpoints:
        case []:
            return {"replay": to_jsonable(replay_scene(built_in_frames().replay(text)))}
        case [name] if not (result := read(name)).attention.suggested_checkpoint:
            return {"scene": to_jsonable(scene(result))}
        case [left, right]:
            return {"scene": to_jsonable(scene(read(left).against(read(right))))}
    return None


route = WebSocketRoute("/{base:path}preview", _serve)  # beside whichever page is open
