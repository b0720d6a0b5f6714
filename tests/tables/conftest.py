import pytest

from ssa_core.tables.table import read_table


@pytest.fixture
def read(tmp_path):
    def read(content, name="t.csv", **columns):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / name, **columns)

    return read
