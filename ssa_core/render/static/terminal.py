"""Scenes as shaded text in a terminal."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from ssa_core.common.formatting import format_number
from ssa_core.render.display_options import DisplayOptions
from ssa_core.render.scene import Pane, Scene
from ssa_core.render.shading import LEVELS, PALETTES, Legend, Shading, to_hex

_INK = to_hex(PALETTES["light"]["ink"])  # ink and paper are both set, to suit any terminal's theme


def render_terminal(scenes: Sequence[Scene], options: DisplayOptions) -> RenderableType:
    parts: list[RenderableType] = []
    for scene in scenes:
        if parts:
            parts.append(Text())
        if scene.headline:
            parts.append(Text(scene.headline))
        for side, pane in enumerate(scene.panes):
            if len(scene.panes) > 1:
                parts.append(Text(f"\n{pane.name}", "bold underline"))
            parts.append(_pane(pane, options, side))
        parts += [Text(remark, "dim") for remark in scene.remarks]
    return Group(*parts)


def _pane(pane: Pane, options: DisplayOptions, side: int) -> RenderableType:
    """Show the text once for each hop, and list its top words for terminals without colour."""
    chosen = options.selected_map(pane)
    hops = chosen.hops
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    table.add_column(overflow="fold", ratio=3)
    table.add_column(style="dim", overflow="fold", ratio=1)
    for hop in options.pinned(pane, side) or range(len(chosen.top)):
        top = (f"{pane.labels[i]} {format_number(hops.values[hop, i])}" for i in chosen.top[hop])
        table.add_row(_hop_name(pane, hop), _shaded_text(pane, hops, hop), Text(", ".join(top)))
    table.add_row("", _legend(hops.legend))
    stats = [
        Text.assemble(f"{stat.name:<12}", (stat.value, "bold"), (f"  {stat.detail}", "dim"))
        for stat in pane.stats
    ]
    notes = [Text(note, style="yellow") for note in pane.notes]
    return Group(*stats, *map(Text, pane.lines), *notes, Text(), table)


def _hop_name(pane: Pane, hop: int) -> Text:
    favourites = pane.roles[hop].words[:2] if pane.roles else []
    return Text.assemble(
        f"{pane.row} {hop + 1}", *((f" {word}", "not bold dim") for word in favourites)
    )


def _legend(legend: Legend) -> Text:
    levels = range(-LEVELS, LEVELS + 1, 8) if len(legend.hues) == 2 else range(0, LEVELS + 1, 4)
    bar = [(" ", f"on {to_hex(legend.colour(level))}") for level in levels]
    low, high = legend.extremes
    return Text.assemble(f"{low} ", *bar, f" {high}  {legend.title}")


def _shaded_text(pane: Pane, shading: Shading, row: int) -> Text:
    text = Text()
    for i, level in enumerate(shading.levels[row].tolist()):
        if i:
            text.append(pane.gaps[i])
        style = f"{_INK} on {to_hex(shading.legend.colour(level))}"
        text.append(pane.tokens[i], f"{style} underline" if i in pane.unknown else style)
    return text
