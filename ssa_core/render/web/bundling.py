"""What a browser needs to draw a scene: the modules, the style sheet and the data."""

import base64
import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ssa_core.render.shading import PALETTES

WEB = Path(__file__).parent


@cache
def bundle(entry: Path) -> str:
    """Make a script that sets `entry` to a URL from which that module can be imported.

    A notebook or a saved page has no server to fetch files from. So the module and all that it
    imports travel as text, and `link.js` gives each a blob URL inside the browser.
    """
    return f"{module_sources([entry])}const entry = link(modules, {json.dumps(entry.name)});\n"


def module_sources(entries: Sequence[Path]) -> str:
    """Make a script that defines `link`, and `modules`: these and all that they import, as text.

    Modules go by their file names. One may import from its own folder, the entries and `WEB`.
    """
    entry_paths = {path.name: path for path in entries}
    modules: dict[str, dict[str, object]] = {}

    def add(path: Path) -> None:
        source = path.read_text(encoding="utf-8")
        imports = [line.split('"')[-2] for line in source.splitlines() if line.endswith('.js";')]
        modules[path.name] = {"source": source, "imports": imports}
        for imported in imports:
            if (name := Path(imported).name) not in modules and name not in entry_paths:
                add((path.parent if imported.startswith("./") else WEB) / name)

    for path in entries:
        add(path)
    link = (WEB / "link.js").read_text(encoding="utf-8")
    sources = json.dumps(modules).replace("</", "<\\/")
    return f"{link}\nconst modules = {sources};\n"


@cache
def stylesheet() -> str:
    themes = [
        f'.ssa[data-theme="{theme}"] {{'
        + "".join(f"--{name}: {r} {g} {b};" for name, (r, g, b) in palette.items())
        + "}"
        for theme, palette in PALETTES.items()
    ]
    sheets = WEB / "hop-view.css", WEB / "flow.css", WEB / "replay.css", WEB / "heads.css"
    return "\n".join([*themes, *(sheet.read_text(encoding="utf-8") for sheet in sheets)])


def to_json(value: Any) -> str:
    """Write dataclasses as JSON, with each array in base64."""
    return json.dumps(value, default=_encode, allow_nan=False, separators=(",", ":"))


def to_jsonable(value: Any) -> Any:
    """Convert to the plain values that `to_json` writes, for a component or a message."""
    return json.loads(to_json(value))


def _encode(value: Any) -> Any:
    if not isinstance(value, np.ndarray):
        return vars(value)
    data = base64.b64encode(value.astype(value.dtype.newbyteorder("<")).tobytes()).decode()
    kind = "int8" if value.itemsize == 1 else "float32"
    return {"dtype": kind, "shape": list(value.shape), "data": data}
