"""Scenes as HTML that needs no network: a piece for a notebook, or a whole file."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from html import escape

import numpy as np

from ssa_core.common.formatting import truncate
from ssa_core.render.display_options import DisplayOptions
from ssa_core.render.replay_scene import ReplayScene
from ssa_core.render.scene import Pane, Scene
from ssa_core.render.shading import PALETTES, css
from ssa_core.render.web import bundling

_RULE = '<hr style="margin:2em 0;opacity:0.3">\n'
_PAPER, _INK = (
    {theme: css(PALETTES[theme][part]) for theme in PALETTES} for part in ("paper", "ink")
)


def fragment(scenes: Sequence[Scene], look: DisplayOptions, page_keys: bool = False) -> str:
    """The shaded texts as plain HTML, and a script that puts a hop view in the place of each."""
    options, hosts = {"state": asdict(look), "pageKeys": page_keys}, []
    for scene in scenes:
        hosts.append(_host({"scene": scene, "options": options}, _still(scene, look)))
    return _RULE.join(hosts) + _script()


def replay_fragment(scene: ReplayScene, look: DisplayOptions, page_keys: bool = False) -> str:
    """Where no script runs, it shows the frame at which it would open."""
    sizes = [len(axis.values) for axis in scene.sliders]
    frame = scene.frames[scene.cells[np.ravel_multi_index(tuple(scene.start), sizes)]]
    still = _still(Scene([Pane(**scene.frames[0].pane | frame.pane)], frame.sentence), look)
    options = {"state": asdict(look), "pageKeys": page_keys}
    return _host({"replay": scene, "options": options}, still) + _script()


def _host(content: dict[str, object], still: str) -> str:
    data = escape(json.dumps(bundling.to_jsonable(content), allow_nan=False))
    return f'<div class="mathjax_ignore tex2jax_ignore" data-ssa-scene="{data}">{still}</div>\n'


@cache
def _script() -> str:
    """The import is a script of its own, so that the page has loaded only once that has run."""
    return f"""<script type="module">
{bundling.bundle(bundling.WEB / "embed.js")}
const style = {json.dumps(bundling.style())};
const script = document.createElement("script");
script.type = "module";
script.textContent = `import {{ embed }} from "${{entry}}"; embed(${{JSON.stringify(style)}});`;
document.head.append(script);
</script>"""


def document(scenes: Sequence[Scene], look: DisplayOptions) -> str:
    body = fragment(scenes, look, page_keys=len(scenes) == 1)
    return wrap_in_document(" ".join(scenes[0].panes[0].tokens[:30]), body)


def wrap_in_document(text: str, body: str) -> str:
    title = escape(truncate(text, 60))
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · SSA Explorer</title>
<link rel="icon" href="data:,">
<style>
body {{ max-width: 1320px; margin: 2rem auto; padding: 0 1rem; font-family: system-ui, sans-serif }}
html {{ color-scheme: light dark; background: {_PAPER["light"]}; color: {_INK["light"]} }}
@media (prefers-color-scheme: dark) {{
  html {{ background: {_PAPER["dark"]}; color: {_INK["dark"]} }}
}}
</style>
</head>
<body><main>{body}</main></body>
</html>
"""


def _still(scene: Scene, look: DisplayOptions) -> str:
    parts = [f"<p><b>{escape(scene.headline)}</b></p>"] if scene.headline else []
    for side, pane in enumerate(scene.panes):
        parts += [f"<p>{escape(line)}</p>" for line in [pane.summary, *pane.lines]]
        for name, shading, row in look.rows(pane, side):
            colours = [css(shading.legend.colour(level)) for level in shading.levels[row].tolist()]
            words = "".join(
                f'{escape(gap)}<span style="background-color:{colour};color:{_INK["light"]}">'
                f"{escape(token)}</span>"
                for gap, token, colour in zip(pane.gaps, pane.tokens, colours, strict=False)
            )
            parts.append(f'<p dir="auto" style="white-space:pre-wrap;font-size:1.3em">{words}</p>')
            low, high = map(escape, shading.legend.extremes)
            parts.append(f"<p><small>{name}: {shading.legend.title}, {low} to {high}</small></p>")
    return "".join(parts)
