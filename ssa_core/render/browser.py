"""What a browser needs to draw a scene: the script, the style sheet and the data."""

import base64
import re
from dataclasses import is_dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ssa_core.render.shading import LEVELS, PALETTES

WEB = Path(__file__).parent / "web"
_IMPORT = re.compile(r'^import \{[^}]*\} from "(?:[^"]*/)?([\w-]+\.js)";\n', re.MULTILINE)


@cache
def script(entry: Path) -> str:
    """A module with the files of `web/` that it imports put in front, so it needs no server."""
    sources: dict[Path, str] = {}

    def add(path: Path) -> None:
        source = path.read_text(encoding="utf-8")
        for name in _IMPORT.findall(source):
            add(WEB / name)
        sources.setdefault(path, _IMPORT.sub("", source))

    add(entry)
    return "\n".join([f"const LEVELS = {LEVELS};", *sources.values()])


@cache
def style() -> str:
    themes = [
        f'.ssa[data-theme="{theme}"] {{'
        + "".join(f"--{name}: {r} {g} {b};" for name, (r, g, b) in palette.items())
        + "}"
        for theme, palette in PALETTES.items()
    ]
    return "\n".join([*themes, (WEB / "hop-view.css").read_text(encoding="utf-8")])


def plain(value: Any) -> Any:
    """Dataclasses as plain JSON values, with each array in base64."""
    if isinstance(value, str | float):
        return value
    if isinstance(value, np.ndarray):
        data = base64.b64encode(value.astype(value.dtype.newbyteorder("<")).tobytes()).decode()
        kind = "int8" if value.itemsize == 1 else "float32"
        return {"dtype": kind, "shape": list(value.shape), "data": data}
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        flat = not value or isinstance(value[0], str | int | float)
        return list(value) if flat else [plain(item) for item in value]
    return value
