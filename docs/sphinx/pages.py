"""Turning the repository's plain Markdown into Sphinx's sources, and those into HTML.

The pages hold no Sphinx syntax, so that they read well in the repository. The navigation comes from
the lists in docs/README.md, and the API pages from the tables in docs/reference/api.md.
"""

import os
import re
import shutil
from pathlib import Path

from sphinx.cmd.build import build_main

from docs.sphinx.api_pages import api_pages

LIVE_PAGE = "live.html"
API_PAGE = "reference/api.md"
_LINK_TARGET = re.compile(r"(?<=\]\()[^)#\s]+")
_RECORDING = re.compile(r"(?m)^!\[.*\]\(.*demo\.gif\)$")
_LIVE_FRAME = f'<iframe id="live" src="{LIVE_PAGE}" title="Live demo: type a sentence"></iframe>'


def build_html(root: Path, site: Path) -> bool:
    """Build the pages of the repository at `root`. False if a link, anchor or image is broken."""
    sources = root / "build" / "docs-sources"
    shutil.rmtree(sources, ignore_errors=True)
    for name, text in _sources(root, sources).items():
        (sources / name).parent.mkdir(parents=True, exist_ok=True)
        (sources / name).write_text(text, "utf-8")
    folders = ["--conf-dir", Path(__file__).parent, "--doctree-dir", sources / ".doctrees"]
    return build_main(["--quiet", "--fail-on-warning", *map(str, [*folders, sources, site])]) == 0


def _sources(root: Path, sources: Path) -> dict[str, str]:
    docs = root / "docs"
    names = {page: page.relative_to(docs).as_posix() for page in docs.rglob("*.md")}
    names |= {page: page.name.lower() for page in root.glob("*.md")}
    names[docs / "README.md"] = "index.md"
    names.pop(root / "README.md", None)
    places = {page: sources / name for page, name in names.items()}
    places[root / "README.md"] = sources / "index.md"
    texts = {name: _with_links_moved(page, places) for page, name in names.items()}
    texts["index.md"] = _front_page(texts["index.md"])
    if API_PAGE in texts:
        pages = api_pages(texts[API_PAGE])
        texts[API_PAGE] += _toctree([f"api/{name}" for name in pages])
        texts |= {f"reference/api/{name}": text for name, text in pages.items()}
    return texts


def _with_links_moved(page: Path, places: dict[Path, Path]) -> str:
    """Point each link at its page's new place. Any other file stays, and becomes a download."""

    def moved(link: re.Match[str]) -> str:
        target = Path(os.path.normpath(page.parent / link[0]))
        if not os.path.isfile(target):  # noqa: PTH113 (Path.is_file raises on a long URL)
            return link[0]
        return Path(os.path.relpath(places.get(target, target), places[page].parent)).as_posix()

    return _LINK_TARGET.sub(moved, page.read_text("utf-8"))


def _front_page(contents: str) -> str:
    """Put the live page in its recording's place, and make each list a part of the navigation."""
    page = "---\nhide-toc: true\n---\n" + _RECORDING.sub(_LIVE_FRAME, contents)
    for caption, section in re.findall(r"(?ms)^## (.+?)$(.*?)(?=^## |\Z)", contents):
        links = re.findall(r"(?m)^- \[(.+?)\]\((\S+\.md)\)", section)
        page += _toctree([f"{title} <{name}>" for title, name in links], caption)
    return page


def _toctree(entries: list[str], caption: str = "") -> str:
    options = [":hidden:", f":caption: {caption}"] if caption else [":hidden:"]
    return "\n".join(["", "```{toctree}", *options, "", *entries, "```", ""])
