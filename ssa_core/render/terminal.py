"""A scene as shaded text in a terminal."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from ssa_core.render.scene import Pane, Scene
from ssa_core.render.shading import PALETTES, Shading, css
from ssa_core.render.wording import number

_INK = css(PALETTES["light"]["ink"])  # ink and paper are both set, to suit any terminal's theme


def terminal(scene: Scene) -> RenderableType:
    if len(scene.panes) == 1:
        return _pane(scene.panes[0])
    panes = [Group(Text(f"\n{pane.name}", "bold underline"), _pane(pane)) for pane in scene.panes]
    return Group(Text(scene.headline), *panes)


def _pane(pane: Pane) -> RenderableType:
    """The text once for each hop. Top words are spelled out, so it also reads without colour."""
    attention = pane.maps["attention"]
    hops = attention.hops
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    table.add_column(overflow="fold", ratio=3)
    table.add_column(style="dim", overflow="fold", ratio=1)
    for hop, top in enumerate(attention.top):
        words = ", ".join(f"{pane.labels[i]} {number(hops.values[hop, i])}" for i in top)
        table.add_row(f"hop {hop + 1}", _shaded(pane, hops, hop), Text(words))
    bar = [(" ", f"on {css(hops.legend.colour(level))}") for level in range(0, 33, 4)]
    low, _, high = hops.legend.ticks
    table.add_row("", Text.assemble(f"{low} ", *bar, f" {high}  {hops.legend.title}"))
    stats = [
        Text.assemble(f"{stat.name:<12}", (stat.value, "bold"), (f"  {stat.detail}", "dim"))
        for stat in pane.stats
    ]
    notes = [Text(note, style="yellow") for note in pane.notes]
    return Group(*stats, *notes, Text(), table)


def _shaded(pane: Pane, shading: Shading, row: int) -> Text:
    text = Text()
    for i, level in enumerate(shading.levels[row].tolist()):
        if i:
            text.append(pane.gaps[i])
        style = f"{_INK} on {css(shading.legend.colour(level))}"
        text.append(pane.tokens[i], f"{style} underline" if i in pane.unknown else style)
    return text
