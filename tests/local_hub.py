"""A model hub on loopback, which can refuse a request and hold up a transfer."""

import hashlib
import json
import select
import struct
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

NAME = "someone/model"
WEIGHTS = "model.safetensors"
_XET_CHUNK = 64 * 1024


class LocalHub(ThreadingHTTPServer):
    """Serves one model, NAME. Like the real hub, it offers weights by Xet and by plain HTTP."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.commit = {}, ""
        self.requests = []  # each one's method and path
        self.refusals = {}  # a status and headers, by a part of "METHOD /path"
        self.hold_at = None  # bytes of the weights, after which their transfer waits for `release`
        self.trickle = False  # a transfer that waits is slow, and not stalled
        self.holding, self.release = threading.Event(), threading.Event()
        self.hung_up, self.refused = threading.Event(), threading.Event()

    def publish(self, folder):
        """Make a folder's files the new commit on `main`."""
        self.files = {path.name: path.read_bytes() for path in sorted(folder.iterdir())}
        self.commit = hashlib.sha1(b"".join(self.files.values())).hexdigest()

    def environment(self, folder):
        """The variables with which a new process uses this hub, and a cache in `folder`."""
        return {
            "HF_ENDPOINT": self.url,
            "HF_HOME": str(folder),
            "HF_HUB_CACHE": str(folder / "hub"),
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_HUB_DISABLE_XET": "0",
            "HF_HUB_DOWNLOAD_TIMEOUT": "600",  # so that a timeout is never what ends a transfer
            "HF_TOKEN": "",
        }


@contextmanager
def local_hub():
    with LocalHub() as hub:
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield hub
        finally:
            hub.release.set()
            hub.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, request = self.server, f"{self.command} {self.path}"
        hub.requests.append(request)
        refusal = next((each for part, each in hub.refusals.items() if part in request), None)
        file = self.path.removeprefix(f"/{NAME}/resolve/main/")
        if refusal:
            self._answer(b"", *refusal)
            hub.refused.set()
        elif self.path == f"/api/models/{NAME}":
            siblings = [{"rfilename": file} for file in hub.files]
            self._answer(json.dumps({"id": NAME, "siblings": siblings}).encode())
        elif file in hub.files:
            self._send_file(file)
        elif self.path.startswith(("/xet/", "/v1/reconstructions/")):
            self._send_by_xet(hub.files[WEIGHTS])
        else:
            self._answer(b"", 404)

    do_HEAD = do_GET

    def _send_file(self, file):
        hub, content = self.server, self.server.files[file]
        digest = hashlib.sha256(content).hexdigest()
        headers = {"X-Repo-Commit": hub.commit, "ETag": digest}
        if file == WEIGHTS:
            headers |= {"X-Xet-Hash": digest, "X-Xet-Refresh-Route": f"{hub.url}/xet/token"}
        self._answer(content, 200, headers, hub.hold_at if file == WEIGHTS else None)

    def _send_by_xet(self, content):
        """Answer with a token, a plan, or the one block ("xorb") of uncompressed chunks."""
        url = self.server.url
        chunks = [content[i : i + _XET_CHUNK] for i in range(0, len(content), _XET_CHUNK)]
        block = b"".join(2 * struct.pack("<I", len(chunk) << 8) + chunk for chunk in chunks)
        if self.path == "/xet/token":
            token = {"casUrl": url, "accessToken": "any", "exp": 2**32}
            names = ("X-Xet-Cas-Url", "X-Xet-Access-Token", "X-Xet-Token-Expiration")
            headers = dict(zip(names, token.values(), strict=True))
            self._answer(json.dumps(token).encode(), 200, headers)
        elif self.path == "/xet/block":
            self._answer(block, 200, {}, self.server.hold_at)
        elif not self.headers.get("Range", "bytes=0-").startswith("bytes=0-"):
            self._answer(b"", 416)
        else:
            digest, span = hashlib.sha256(block).hexdigest(), {"start": 0, "end": len(chunks)}
            term = {"hash": digest, "unpacked_length": len(content), "range": span}
            source = {"range": span, "url": f"{url}/xet/block"}
            source["url_range"] = {"start": 0, "end": len(block) - 1}
            plan = {"offset_into_first_range": 0, "terms": [term], "fetch_info": {digest: [source]}}
            self._answer(json.dumps(plan).encode())

    def _answer(self, content, status=200, headers=None, hold_at=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "HEAD":
            return
        with suppress(OSError):
            self.wfile.write(content[:hold_at])
            if hold_at is not None:
                self._hold(memoryview(content)[hold_at:])

    def _hold(self, rest):
        hub = self.server
        hub.holding.set()
        while not hub.release.is_set():
            if select.select([self.connection], [], [], 0.05)[0]:  # only its end is left to read
                hub.hung_up.set()
                return
            if hub.trickle:
                rest = rest[self.connection.send(rest[:1]) :]
        if not hub.refusals:  # or else the client has to ask again
            self.wfile.write(rest)

    def log_message(self, *arguments):
        pass
