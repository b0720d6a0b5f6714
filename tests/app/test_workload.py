"""Slow work waits in a queue, which quick work passes and closed tabs leave."""

import json
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor

import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from tests.helpers import ROOT

LONG = "Cold soup. " * 200
ORIGIN = {"origin": "http://testserver"}


@pytest.fixture(autouse=True)
def app_modules(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "app")


def test_work_is_done_one_at_a_time_and_in_order_unless_it_is_given_up():
    from workload import WorkQueue

    queue, done, waiting = WorkQueue(), [], threading.Semaphore(0)

    def work(name):
        polled = []

        def check_wanted():
            if not polled:
                polled.append(waiting.release())
            if name == "closed":
                raise CancelledError

        with queue.turn(check_wanted):
            done.append(name)

    with ThreadPoolExecutor(3) as pool, queue.turn(lambda: None):
        for name in ("first", "closed", "second"):
            pool.submit(work, name)
            assert waiting.acquire(timeout=60)
        assert done == []
    assert done == ["first", "second"]


def test_a_short_text_passes_long_ones_and_a_closed_tabs_is_never_read(monkeypatch):
    import picture
    import previews
    import workload

    read, picture_for = [], picture.picture_for
    monkeypatch.setattr(picture, "picture_for", lambda r: read.append(r.text) or picture_for(r))
    client = TestClient(Starlette(routes=[previews.route]))

    def connect():
        return client.websocket_connect("/preview", headers=ORIGIN)

    with connect() as patient, connect() as quick:
        with workload.turn_to_read(LONG, workload.REPLAY_SLOWNESS, lambda: None):
            for number in range(3):
                with connect() as closing:
                    closing.send_text(json.dumps({"page": "watch", "text": f"{number} {LONG}"}))
            patient.send_text(json.dumps({"page": "watch", "text": LONG}))
            quick.send_text(json.dumps({"page": "watch", "text": "Cold soup"}))
            assert "replay" in quick.receive_json()
            assert read == ["Cold soup"]
        assert "replay" in patient.receive_json()
    assert read == ["Cold soup", LONG]
