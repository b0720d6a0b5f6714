"""Sphinx's settings. `pages.py` makes the sources that they apply to."""

import re

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.util import logging

import ssa_core

project = html_title = "SSA Explorer"
release = ssa_core.__version__
extensions = ["myst_parser"]
myst_heading_anchors = 6
myst_enable_extensions = ["html_image"]
default_role = "literal"  # a docstring's backticks mean code, as Markdown's do
highlight_language = "text"
smartquotes_action = "D"  # dashes only: "auto" in a docstring is a string, and keeps its quotes
add_function_parentheses = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_logo = "../../app/logo.svg"
html_favicon = "../../app/icon.svg"
html_static_path = ["static"]
html_css_files = ["manual.css"]
html_js_files = ["manual.js"]
html_copy_source = html_show_copyright = html_use_index = False
pygments_style = "a11y-high-contrast-light"
pygments_dark_style = "github-dark"


def _colours(accent: str, paper: str, wash: str, ink: str, line: str) -> dict[str, str]:
    roles = {
        accent: "brand-primary brand-content brand-visited api-name",
        paper: "background-primary",
        wash: "background-secondary code-background",
        ink: "foreground-primary",
        line: "background-border",
    }
    colours = {f"color-{name}": colour for colour in roles for name in roles[colour].split()}
    return colours | {
        "color-api-pre-name": "var(--color-foreground-secondary)",
        "color-highlight-on-target": f"{accent}24",  # translucent
    }


html_theme_options = {  # the colours of app/.streamlit/config.toml
    "light_css_variables": _colours("#1f5fd6", "#ffffff", "#f6f7f9", "#161a24", "#e1e4ea"),
    "dark_css_variables": _colours("#6ba1f9", "#0f1219", "#171b25", "#e6e9f0", "#2a3040"),
    "sidebar_hide_name": True,
    "top_of_page_buttons": [],
}

_CLASSES = "|".join(name for name in ssa_core.__all__ if name[0].isupper())
_PUBLIC_NAME = re.compile(rf"ssa_core\.([\w.]+)|((?:{_CLASSES})(?:\.\w+)?)")


def _link_public_names(app: Sphinx, page: nodes.document) -> None:
    """Link code such as `ssa_core.wrap` or `Model.analyze` to its entry in the API reference."""
    for code in list(page.findall(nodes.literal)):
        name = _PUBLIC_NAME.fullmatch(code.astext().removesuffix("()"))
        if name and not isinstance(code.parent, nodes.reference | nodes.title | pending_xref):
            link = pending_xref(
                refdomain="py", reftype="obj", reftarget=f"ssa_core.{name[1] or name[2]}"
            )
            code.replace_self(link)
            link += code


def _refuse_remote_images(app: Sphinx, page: nodes.document) -> None:
    for image in page.findall(nodes.image):
        if "://" in image["uri"]:
            message = f"{image['uri']} would be fetched from another host. Put it in docs/images."
            logging.getLogger(__name__).warning(message, location=image)


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _link_public_names)
    app.connect("doctree-read", _refuse_remote_images)
