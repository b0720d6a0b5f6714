"""The released flags, and the fields of the JSON that they print."""

import json

import pytest
from typer.main import get_command

from ssa_core.cli.main import ssa as command
from tests.helpers import ROOT

COLUMNS = "--text-column --label-column"
RELEASED = {
    "app": "--read-only",
    "models": "",
    "analyze": "text --file --model --against --out --json --device",
    "data": f"table {COLUMNS} --json",
    "evaluate": f"model table {COLUMNS} --map --faithfulness --json --device",
    "train": f"table {COLUMNS} --out --pair --penalty --term --preset --hops --d-a --units --head "
    "--epochs --learning-rate --seed --language --init --vectors --dev --resume --overwrite "
    "--device",
}
SAMPLE = [ROOT / "app/sample-reviews.csv", "--label-column", "sentiment", "--json"]


@pytest.mark.parametrize("name", RELEASED)
def test_each_command_keeps_its_arguments_and_flags(name):
    present = [word for p in get_command(command).commands[name].params for word in p.opts]
    released = RELEASED[name].split()
    assert set(released) <= set(present)
    assert [w for w in present if w[0] != "-"] == [w for w in released if w[0] != "-"]


def test_the_json_keeps_its_fields(ssa):
    read = json.loads(ssa("data", *SAMPLE).out)
    assert {"rows", "labels", "text_column", "label_column", "format", "skipped"} <= read.keys()
    scored = json.loads(ssa("evaluate", "sentiment", *SAMPLE, "--faithfulness").out)
    assert {"rows", "accuracy", "macro_f1", "confusion", "overlap", "edge"} <= scored.keys()
    assert (scored["labels"], scored["skipped"]) == (["negative", "positive"], [])
    figures = {"split", "ranking", "top_fifth", "comprehensiveness", "sufficiency", "in_rationale"}
    assert figures <= scored["faithfulness"][0].keys()
