"""The docs' Dask script runs on a local cluster, and the table limits lead to it."""

import os
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from ssa_core import SSAError
from ssa_core.tables.grid import TableFile
from tests.helpers import ROOT
from tests.test_docs import blocks_of

# Python runs this as each process of the cluster starts.
LOOPBACK_ONLY = """
import sys
def refuse_other_hosts(event, arguments):
    if event in ("socket.bind", "socket.connect") and isinstance(arguments[1], tuple):
        assert arguments[1][0] in ("127.0.0.1", "::1"), arguments
sys.addaudithook(refuse_other_hosts)
"""


@pytest.mark.slow
def test_the_script_labels_every_row_as_one_process_does(sentiment, tmp_path):
    (script,) = (block for block in blocks_of(ROOT / "docs/guides/pipelines.md") if "dask" in block)
    (tmp_path / "script.py").write_text(script, "utf-8")
    (tmp_path / "sitecustomize.py").write_text(LOOPBACK_ONLY)
    table = pd.read_csv(shutil.copy(ROOT / "app/sample-reviews.csv", tmp_path / "reviews.csv"))
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(map(str, [tmp_path, ROOT])),
        "DASK_TEMPORARY_DIRECTORY": str(tmp_path),
    }
    command = [sys.executable, "script.py"]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True, timeout=240)
    written = pd.read_parquet(tmp_path / "predictions")
    assert written["text"].tolist() == table["text"].tolist()
    assert written["prediction"].tolist() == sentiment.predict(table["text"]).tolist()


@pytest.mark.parametrize("require", [TableFile.require_rows, TableFile.require_size])
def test_a_table_past_a_limit_is_pointed_to_predict_and_to_dask(require):
    with pytest.raises(SSAError, match=r"model\.predict.*docs/guides/pipelines\.md#dask"):
        require(TableFile('"big.csv"'), 10**9)
