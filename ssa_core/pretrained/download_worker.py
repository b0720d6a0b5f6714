"""The process of a `BackgroundDownload`. It reports with a line of JSON for each message."""

import json
import os
import signal
import sys

from ssa_core.common.errors import SSAError
from ssa_core.pretrained.downloading import RemoteFiles, download


def _send(**message: object) -> None:
    try:
        os.write(sys.stdout.fileno(), json.dumps(message).encode() + b"\n")
    except OSError:  # the app has ended
        sys.exit(1)


def main() -> None:
    for number in (signal.SIGTERM, signal.SIGINT):
        # An exception, so that the hub's client deletes the file that it has half written.
        signal.signal(number, lambda *_: sys.exit(1))
    try:
        download(RemoteFiles(**json.loads(sys.argv[1])), lambda done: _send(fraction_done=done))
    except SSAError as error:
        _send(error=str(error))
        sys.exit(1)


if __name__ == "__main__":
    main()
