"""A scene as HTML that needs no network: a piece for a notebook, or a whole file."""

import json
from dataclasses import asdict
from functools import cache
from html import escape

from ssa_core.render import browser
from ssa_core.render.scene import Scene, View
from ssa_core.render.shading import PALETTES, css
from ssa_core.render.wording import short

_PAPER, _INK = (
    {theme: css(PALETTES[theme][part]) for theme in PALETTES} for part in ("paper", "ink")
)


def fragment(scene: Scene, view: View, page_keys: bool = False) -> str:
    """The shaded text as plain HTML, and a script that puts the hop view in its place."""
    options = {"state": asdict(view), "pageKeys": page_keys}
    data = json.dumps({"scene": browser.plain(scene), "options": options}, allow_nan=False)
    return (
        f'<div class="mathjax_ignore tex2jax_ignore" data-ssa-scene="{escape(data)}">'
        f"{_still(scene, view)}</div>\n"
        f"{_script()}"
    )


@cache
def _script() -> str:
    module = browser.script(browser.WEB / "embed.js")
    return f'<script type="module">{module}\nembed({json.dumps(browser.style())});</script>'


def document(scene: Scene, view: View) -> str:
    title = escape(short(" ".join(scene.panes[0].tokens[:30]), 60))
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
<body><main>{fragment(scene, view, page_keys=True)}</main></body>
</html>
"""


def _still(scene: Scene, view: View) -> str:
    parts = [f"<p><b>{escape(scene.headline)}</b></p>"] if scene.headline else []
    for side, pane in enumerate(scene.panes):
        parts.append(f"<p>{escape(pane.summary)}</p>")
        for name, shading, row in view.rows(pane, side):
            colours = [css(shading.legend.colour(level)) for level in shading.levels[row].tolist()]
            words = "".join(
                f'{escape(gap)}<span style="background-color:{colour};color:{_INK["light"]}">'
                f"{escape(token)}</span>"
                for gap, token, colour in zip(pane.gaps, pane.tokens, colours, strict=False)
            )
            parts.append(f'<p dir="auto" style="white-space:pre-wrap;font-size:1.3em">{words}</p>')
            low, _, high = shading.legend.ticks
            parts.append(f"<p><small>{name}: {shading.legend.title}, {low} to {high}</small></p>")
    return "".join(parts)
