"""`make docs` refuses a site with a broken link. It needs requirements-docs.txt."""

import pytest

pages = pytest.importorskip("docs.sphinx.pages", exc_type=ModuleNotFoundError)
pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning:myst_parser")

CONTENTS = "# Manual\n\n## Guides\n\n- [Guide](guides/one.md)\n- [Changes](../CHANGELOG.md)\n"
FAULTS = {  # and what the warning names
    "[A page](absent.md)": "absent.md",
    "[A heading](../README.md#nowhere)": "nowhere",
    "[A heading here](#not-here)": "not-here",
    "[A file](../../examples/absent.py)": "absent.py",
    "![An image](../images/absent.png)": "absent.png",
    "![A remote image](https://example.invalid/remote.png)": "remote.png",
}


def build(root, guide):
    (root / "docs/guides").mkdir(parents=True)
    (root / "docs/README.md").write_text(CONTENTS)
    (root / "docs/guides/one.md").write_text(f"# One\n\n{guide}\n")
    (root / "CHANGELOG.md").write_text("# Changes\n\n## 1.0\n")
    (root / "mine.py").write_text("models = []\n")
    return pages.build_html(root, root / "site")


def test_links_follow_their_pages_and_any_other_file_is_copied(tmp_path):
    links = "[a](../README.md#guides) [b](../../CHANGELOG.md#10) [c](../../mine.py)"
    assert build(tmp_path, links)
    html = (tmp_path / "site/guides/one.html").read_text("utf-8")
    assert 'href="../index.html#guides"' in html
    assert 'href="../changelog.html#' in html
    assert len(list(tmp_path.glob("site/_downloads/*/mine.py"))) == 1


def test_each_broken_link_anchor_or_image_is_named_and_fails_the_build(tmp_path, capsys):
    assert not build(tmp_path, "\n\n".join(FAULTS))
    warnings = capsys.readouterr().err
    assert [name for name in FAULTS.values() if name not in warnings] == []
