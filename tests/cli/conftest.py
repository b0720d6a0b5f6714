import io
import sys
from types import SimpleNamespace

import pytest

from ssa_core.cli.main import main


@pytest.fixture
def ssa(monkeypatch, capsys):
    """Run the command in this process. Any exception but an exit fails the test."""

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["ssa", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        monkeypatch.setenv("COLUMNS", "160")
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capsys.readouterr()
        code = stopped.value.code
        return SimpleNamespace(
            out=out, err=err + (code if isinstance(code, str) else ""), failed=bool(code)
        )

    return run
