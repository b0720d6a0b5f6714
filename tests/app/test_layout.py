"""What import-linter cannot see."""

import re

from tests.helpers import ROOT

APP = {path: path.read_text("utf-8") for path in (ROOT / "app").rglob("*.py")}


def test_one_module_owns_the_session_and_the_address():
    owners = [path.name for path in APP if re.search("session_state|query_params", APP[path])]
    assert owners == ["state.py"]


def test_a_page_uses_no_other_pages_parts_and_a_widget_uses_none():
    for path, source in APP.items():
        assert set(re.findall(r"from views\.(\w+)", source)) <= {path.parent.name}, path


def test_no_two_scripts_or_style_sheets_share_a_name_since_the_browser_finds_them_by_it():
    scripts = [*(ROOT / "app").rglob("*.js"), *(ROOT / "ssa_core/render/web").glob("*.js")]
    names = [path.name for path in [*scripts, *(ROOT / "app").rglob("*.css")]]
    assert len(names) == len(set(names))
