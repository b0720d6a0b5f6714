"""All of the app's JavaScript and CSS as one file, which a browser fetches once.

Streamlit sends a component's script and style again in every run, so components carry only a line
that imports this file. Its name holds a hash of its content, so that it can be cached for ever.
"""

import hashlib
import json
from functools import cache
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

import warm_up

APP = Path(__file__).parent
LOADER = APP / "widgets" / "web" / "component-loader.js"


@cache
def _content() -> bytes:
    from ssa_core.render.web import bundling  # not while the warm-up imports numpy

    styles = {path.name: path.read_text(encoding="utf-8") for path in sorted(APP.rglob("*.css"))}
    styles["common.css"] = bundling.stylesheet() + styles["common.css"]
    parts = [
        bundling.module_sources(sorted(set(APP.rglob("*.js")) - {LOADER})),
        LOADER.read_text(encoding="utf-8"),
        f"const styles = {json.dumps(styles)};",
        "export const load = componentLoader((name) => link(modules, name), styles);",
    ]
    return "\n".join(parts).encode()


@cache
def _version() -> str:
    return hashlib.sha256(_content()).hexdigest()[:12]


def script_for(component: str) -> str:
    """The script that Streamlit sends for a component.

    The file is looked for beside the address that the tab loaded, as Streamlit's own scripts are.
    That holds under a base path, and under a proxy's prefix that the server knows nothing of.
    """
    url = f'new URL("ssa-{_version()}.js", performance.getEntriesByType("navigation")[0].name)'
    return f'const {{ load }} = await import({url});\nexport default await load("{component}");'


def _serve(request: Request) -> Response:
    warm_up.wait()
    if request.path_params["version"] != _version():
        return Response(status_code=404, headers={"Cache-Control": "no-store"})
    headers = {"Cache-Control": "public, max-age=31536000, immutable"}
    return Response(_content(), headers=headers, media_type="text/javascript")


route = Route("/{base:path}ssa-{version}.js", _serve)
