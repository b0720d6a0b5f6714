"""Scenes as shaded text in a terminal."""

from collections.abc import Sequence
from dataclasses import replace

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from ssa_core.common.formatting import format_number
from ssa_core.render.display_options import DisplayOptions
from ssa_core.render.hop_colours import TextColours, hop_hues, rows_legend, text_colours
from ssa_core.render.scene import Pane, Scene
from ssa_core.render.shading import HOP_HUES, LEVELS, PALETTES, Legend, shade_colour, to_hex

_INK = to_hex(PALETTES["light"]["ink"])  # ink and paper are both set, to suit any terminal's theme
_BAR_LENGTH = 4
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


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
    """Show the text for all hops and for each, with top words for terminals without colour."""
    chosen, pinned = options.selected_map(pane), options.pinned(pane, side)
    hues = hop_hues(pane, pinned)
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    table.add_column(overflow="fold", ratio=3)
    table.add_column(no_wrap=True)
    table.add_column(style="dim", overflow="fold", ratio=1)
    for hop in pinned or range(len(hues)):
        colours = text_colours(pane, options.map, [hop])
        if not chosen.hop_totals:
            colours = replace(colours, hues=[hues[hop]] * len(pane.tokens), numbers={})
        weights = chosen.hops.values[hop]
        top = ", ".join(f"{pane.labels[i]} {format_number(weights[i])}" for i in chosen.top[hop])
        name, text = _hop_name(pane, hop, hues[hop]), _shaded_text(pane, colours)
        if pane.roles and pane.roles[hop].note:
            text.append(f"\n{pane.roles[hop].note}", "italic")
        table.add_row(name, text, _push_bar(pane, hop), Text(top))
    legend = chosen.hops.legend if chosen.hop_totals else rows_legend(pane, hues)
    footer = [_legend(legend)]
    if pane.push_axis:
        footer.append(Text(pane.push_axis.directions, "dim"))
        if pane.query_label:
            footer.append(Text(pane.push_axis.meaning, "dim"))
    stats = [
        Text.assemble(f"{stat.name:<12}", (stat.value, "bold"), (f"  {stat.detail}", "dim"))
        for stat in pane.stats
    ]
    notes = [Text(note, style="yellow") for note in pane.notes]
    overall = options.text_colours(pane, side)
    summary = [_shaded_text(pane, overall)]
    if not (overall.legend.stripes or pinned):  # it is on a scale of its own
        summary.append(_legend(overall.legend))
    return Group(*stats, *map(Text, pane.lines), *notes, Text(), *summary, Text(), table, *footer)


def _hop_name(pane: Pane, hop: int, hue: str) -> Text:
    name = Text.assemble((f"{pane.row} {hop + 1}", _style(hue, LEVELS) if hue in HOP_HUES else ""))
    if pane.roles:
        role = pane.roles[hop]
        name.append(f" {role.name or ' '.join(role.words[:2])}", "not bold")
    return name


def _push_bar(pane: Pane, hop: int) -> str:
    if pane.push_axis is None:
        return ""
    push = (pane.roles[hop].push or 0) * (1 if pane.push_axis.answer_side else -1)
    bar = "■" * round(_BAR_LENGTH * abs(push))
    left, right = (bar, "") if push < 0 else ("", bar)
    return f"{left:>{_BAR_LENGTH}}│{right:<{_BAR_LENGTH}}"


def _legend(legend: Legend) -> Text:
    """A bar for each hue, all on one scale."""
    if len(legend.hues) == 2:
        shades = [(legend.hue(level), level) for level in range(-LEVELS, LEVELS + 1, 8)]
    else:
        hues = legend.stripes or legend.hues
        levels = range(0, LEVELS + 1, 4 if len(hues) == 1 else 16)
        shades = [(hue, level) for hue in hues for level in levels]
    low, high = legend.extremes
    bar = [(" ", _style(hue, level)) for hue, level in shades]
    return Text.assemble(f"{low} ", *bar, f" {high}  {legend.title}")


def _shaded_text(pane: Pane, colours: TextColours) -> Text:
    text = Text()
    for i, (hue, level) in enumerate(zip(colours.hues, colours.levels, strict=True)):
        style = _style(hue, level)
        text.append(pane.gaps[i] if i else "")
        text.append(pane.tokens[i], f"{style} underline" if i in pane.unknown else style)
        numbers = ",".join(str(hop + 1) for hop in colours.numbers.get(i, []))
        text.append(numbers.translate(_SUBSCRIPTS), style)
    return text


def _style(hue: str, level: int) -> str:
    return f"{_INK} on {to_hex(shade_colour(hue, level))}"
