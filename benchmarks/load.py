"""`make load`: twenty visitors type different texts for five minutes, on loopback.

Nineteen are websocket clients that speak Streamlit's protocol, and one is Chromium.
"""

import json
import random
import re
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect

from benchmarks.pages import SENTENCE, typing_in, visit
from benchmarks.rows import gigabytes
from scripts import driver

CLIENTS = 19
WORDS = re.findall(r"[a-z]+", (driver.ROOT / "app" / "sample-reviews.csv").read_text("utf-8"))


class Visitor:
    """Types a key, waits for the picture, and checks that it is of this visitor's own text."""

    def __init__(self, socket: ClientConnection, name: str) -> None:
        self._socket, self._name = socket, name
        self._box = self._fragment = ""
        self._revision = 0
        socket.send(BackMsg(rerun_script=ClientState()).SerializeToString())
        self._shown()

    def type(self, text: str, paused: bool) -> float:
        message = BackMsg()
        message.rerun_script.fragment_id = self._fragment
        typed = {"text": f"{self._name} {text}", "revision": self._revision, "paused": paused}
        message.rerun_script.widget_states.widgets.add(
            id=self._box, json_value=json.dumps({"typed": typed})
        )
        start = time.perf_counter()
        self._socket.send(message.SerializeToString())
        if (shown := self._shown()) != "".join(f"{self._name}{text}".split()):
            raise AssertionError(f"{self._name} typed {text!r} and saw {shown!r}")
        return time.perf_counter() - start

    def _shown(self) -> str:
        """The tokens of the hop view, joined, once the run is over."""
        tokens: list[str] = []
        while True:
            received = self._socket.recv(timeout=60)
            message = ForwardMsg.FromString(received if isinstance(received, bytes) else b"")
            element = message.delta.new_element
            if element.WhichOneof("type") in ("exception", "alert"):
                raise AssertionError(f"{self._name} saw {element}")
            data = json.loads(element.bidi_component.json or "{}")
            if "revision" in data:
                self._box, self._fragment = element.bidi_component.id, message.delta.fragment_id
                self._revision = data["revision"]
            if "scene" in data:
                tokens = data["scene"]["panes"][0]["tokens"]
            if (
                message.HasField("script_finished")
                and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            ):
                return "".join(tokens)


def client(url: str, number: int, until: float) -> list[float]:
    rng, times = random.Random(number), []
    with connect(
        f"ws{url.removeprefix('http')}/_stcore/stream", max_size=None, proxy=None
    ) as socket:
        visitor = Visitor(socket, f"visitor{number}")
        while time.monotonic() < until:
            sentence = " ".join(rng.choices(WORDS, k=rng.randint(5, 25)))
            for end in range(1, len(sentence) + 1):
                if time.monotonic() < until:
                    times.append(visitor.type(sentence[:end], paused=end == len(sentence)))
                    time.sleep(rng.uniform(0.1, 0.3))
    return times


def main(seconds: float) -> None:
    with (
        TemporaryDirectory() as folder,
        driver.serve(Path(folder)) as server,
        driver.chromium() as browser,
    ):
        page, until = visit(browser, server.url), time.monotonic() + seconds
        in_browser, memory = list[float](), []
        with ThreadPoolExecutor(CLIENTS) as pool:
            clients = [pool.submit(client, server.url, i, until) for i in range(CLIENTS)]
            while time.monotonic() < until:
                in_browser += typing_in(page, SENTENCE)
                memory.append(gigabytes(server.pid))
                if "visitor" in page.locator(".text").inner_text():
                    raise AssertionError("The browser saw another visitor's text")
        in_clients = [latency for done in clients for latency in done.result()]
        if "Traceback" in (log := server.log.read_text()):
            raise AssertionError(log)
    for name, times in (("Clients", in_clients), ("Chromium", in_browser)):
        median, slow = 1000 * statistics.median(times), 1000 * statistics.quantiles(times, n=20)[-1]
        print(f"{name}: {len(times):,} keys, median {median:.0f} ms, 95th percentile {slow:.0f} ms")
    samples = [memory[round(i * (len(memory) - 1) / 5)] for i in range(6)]
    print("Server memory from start to end, GB:", *(f"{value:.3f}" for value in samples))
    print("No error, and nobody saw another's text.")


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 300)
