"""What a browser needs to draw a scene: the modules, the style sheet and the data."""

import base64
import json
from dataclasses import is_dataclass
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
    modules = json.dumps(_collect_modules(entry, {})).replace("</", "<\\/")
    link = (WEB / "link.js").read_text(encoding="utf-8")
    return f"{link}\nconst entry = link({modules}, {json.dumps(entry.name)});\n"


def _collect_modules(path: Path, modules: dict[str, Any]) -> dict[str, Any]:
    """Add a module and its imports, from its own folder or `WEB`, to `modules` by file name."""
    source = path.read_text(encoding="utf-8")
    imports = [line.split('"')[-2] for line in source.splitlines() if line.endswith('.js";')]
    modules[path.name] = {"source": source, "imports": imports}
    for imported in imports:
        if (name := Path(imported).name) not in modules:
            _collect_modules((path.parent if imported.startswith("./") else WEB) / name, modules)
    return modules


@cache
def stylesheet() -> str:
    themes = [
        f'.ssa[data-theme="{theme}"] {{'
        + "".join(f"--{name}: {r} {g} {b};" for name, (r, g, b) in palette.items())
        + "}"
        for theme, palette in PALETTES.items()
    ]
    sheets = WEB / "hop-view.css", WEB / "replay.css"
    return "\n".join([*themes, *(sheet.read_text(encoding="utf-8") for sheet in sheets)])


def to_jsonable(value: Any) -> Any:
    """Convert dataclasses to plain JSON values, with each array in base64."""
    if isinstance(value, str | float):
        return value
    if isinstance(value, np.ndarray):
        data = base64.b64encode(value.astype(value.dtype.newbyteorder("<")).tobytes()).decode()
        kind = "int8" if value.itemsize == 1 else "float32"
        return {"dtype": kind, "shape": list(value.shape), "data": data}
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        return {key: to_jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        flat = not value or isinstance(value[0], str | int | float)
        return list(value) if flat else [to_jsonable(item) for item in value]
    return value
