import pytest

from tests.cli.reviews import ROWS


@pytest.fixture
def table(tmp_path):
    (tmp_path / "t.csv").write_text("\n".join(["text,label", *ROWS]))
    return tmp_path / "t.csv"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out" / "m.safetensors"
