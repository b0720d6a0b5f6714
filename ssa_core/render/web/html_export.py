"""Scenes as HTML that needs no network: a fragment for a notebook, or a whole file."""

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
from ssa_core.render.shading import PALETTES, shade_colour, to_hex
from ssa_core.render.web import bundling

_SEPARATOR = '<hr style="margin:2em 0;opacity:0.3">\n'
_PAPER, _INK = (
    {theme: to_hex(PALETTES[theme][part]) for theme in PALETTES} for part in ("paper", "ink")
)


def fragment(scenes: Sequence[Scene], options: DisplayOptions, page_keys: bool = False) -> str:
    """Render the shaded texts as plain HTML, with a script that replaces each by a hop view."""
    view_options = {"state": asdict(options), "pageKeys": page_keys}
    hosts = [
        _host_element({"scene": scene, "options": view_options}, _fallback_html(scene, options))
        for scene in scenes
    ]
    return _SEPARATOR.join(hosts) + _script()


def replay_fragment(scene: ReplayScene, options: DisplayOptions, page_keys: bool = False) -> str:
    """Render a replay as HTML. Without JavaScript, it shows the initial frame."""
    sizes = [len(axis.values) for axis in scene.sliders]
    frame = scene.frames[scene.cells[np.ravel_multi_index(tuple(scene.start), sizes)]]
    pane = Pane(**scene.frames[0].pane | frame.pane)
    fallback = _fallback_html(Scene([pane], frame.sentence), options)
    view_options = {"state": asdict(options), "pageKeys": page_keys}
    return _host_element({"replay": scene, "options": view_options}, fallback) + _script()


def _host_element(content: dict[str, object], fallback: str) -> str:
    data = escape(bundling.to_json(content))
    return f'<div class="mathjax_ignore tex2jax_ignore" data-ssa-scene="{data}">{fallback}</div>\n'


@cache
def _script() -> str:
    """Make the loader. It imports in a second script, so that the page's load event waits."""
    return f"""<script type="module">
{bundling.bundle(bundling.WEB / "embed.js")}
const style = {json.dumps(bundling.stylesheet())};
const script = document.createElement("script");
script.type = "module";
script.textContent = `import {{ embed }} from "${{entry}}"; embed(${{JSON.stringify(style)}});`;
document.head.append(script);
</script>"""


def document(scenes: Sequence[Scene], options: DisplayOptions) -> str:
    body = fragment(scenes, options, page_keys=len(scenes) == 1)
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


def _fallback_html(scene: Scene, options: DisplayOptions) -> str:
    parts = [f"<p><b>{escape(scene.headline)}</b></p>"] if scene.headline else []
    for side, pane in enumerate(scene.panes):
        parts += [
            f"<p>{escape(line)}</p>" for line in [pane.summary, *pane.lines, *pane.idle_notes]
        ]
        colours, words = options.text_colours(pane, side), []
        for i, token in enumerate(pane.tokens):
            shade = to_hex(shade_colour(colours.hues[i], colours.levels[i]))
            style = f"background-color:{shade};color:{_INK['light']}"
            words.append(f'{escape(pane.gaps[i])}<span style="{style}">{escape(token)}</span>')
        style = "white-space:pre-wrap;font-size:1.3em"
        parts.append(f'<p dir="auto" style="{style}">{"".join(words)}</p>')
        readers = [
            f"{pane.labels[token]}: {', '.join(f'{pane.row} {hop + 1}' for hop in hops)}"
            for token, hops in sorted(colours.numbers.items())
        ]
        parts.append(f"<p><small>{escape(' · '.join(readers))}</small></p>")
        low, high = map(escape, colours.legend.extremes)
        title = f"{colours.title}: {colours.legend.title}"
        parts.append(f"<p><small>{title}, {low} to {high}</small></p>")
    return "".join(parts)
