"""A scene's shaded text as LaTeX to paste into a paper."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from ssa_core.common.formatting import graphemes
from ssa_core.render.display_options import DisplayOptions
from ssa_core.render.hop_colours import TextColours
from ssa_core.render.scene import Pane, Scene
from ssa_core.render.shading import LEVELS, shade_colour, to_hex

_PREAMBLE = r"""% Needs \usepackage{xcolor} and, with pdfLaTeX, \usepackage[T1]{fontenc}.
\providecommand{\ssaword}[2]{%
  {\fboxsep=0.7pt\relax\colorbox[HTML]{#1}{\strut #2}}}%
"""
_UNICODE_PREAMBLE = r"""% Some characters need XeLaTeX or LuaLaTeX,
% and a font that has them: for Chinese, \usepackage{ctex}. pdfLaTeX prints their code points.
% Right-to-left text also needs babel.
\providecommand{\ssachar}[2]{\ifdefined\Umathcode#1\else\texttt{\tiny U+#2}\fi}%
"""
_ESCAPES = {c: "\\" + c for c in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
    "–": "--",
    "—": "---",
    "…": r"\dots{}",
    # The symbols of our own captions and tokens, which the default fonts lack in every engine.
    "λ": r"$\lambda$",
    "ᵀ": r"$^\mathsf{T}$",
    "−": "$-$",
    "≈": r"$\approx$",
    "≥": r"$\geq$",
    "∅": r"$\emptyset$",
    "↵": r"$\hookleftarrow$",
    "␣": r"\textvisiblespace{}",
    "▁": r"\rule[-0.3ex]{0.6em}{0.3ex}",
    "\ufffd": r"\texttt{\tiny U+FFFD}",  # LuaLaTeX stops at this character
}
_LATIN = set("ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿŒœŁłŠšŽžČčĊĠ¡¿£€°·±×²")
_LIGATURE_PARTS = set("-–—'‘’“”`,<>!?")  # TeX would join "--" to a dash, and "!‘" to "¡"
_MAX_BOX_LENGTH = 24  # characters; a box cannot break across lines
_NO_SPACE = "\\hspace{0pt}%\n"  # where a line may still break


def snippet(scenes: Sequence[Scene], options: DisplayOptions) -> str:
    blocks = []
    for scene in scenes:
        if scene.headline:
            blocks.append(_escape(scene.headline))
        for side, pane in enumerate(scene.panes):
            lines = [pane.summary, *pane.lines, *pane.idle_notes, *pane.notes]
            blocks += [rf"{{\small {_escape(line)}}}" for line in lines]
            colours = options.text_colours(pane, side)
            blocks += [_text(pane, colours), _legend(colours, pane.row)]
    body = "\n\n".join(blocks)
    macros = _PREAMBLE + (_UNICODE_PREAMBLE if r"\ssachar" in body else "")
    return f"{macros}\\begin{{flushleft}}\n{body}\n\\end{{flushleft}}\n"


def _text(pane: Pane, colours: TextColours) -> str:
    """Write a token a line, which keeps a long text within TeX's limit on line length."""
    parts: list[str] = []
    for i, level in enumerate(colours.levels):
        before, characters = _gap(pane.gaps[i]), graphemes(pane.tokens[i])
        for start in range(0, len(characters), _MAX_BOX_LENGTH):
            chunk = _escape("".join(characters[start : start + _MAX_BOX_LENGTH]))
            parts += [before if parts else "", _box(colours.hues[i], level, chunk)]
            before = _NO_SPACE
        if hops := colours.numbers.get(i):
            parts.append(f"$_{{{','.join(str(hop + 1) for hop in hops)}}}$")
    return "".join(parts)


def _gap(typed: str) -> str:
    if "\n" in typed:
        return "\n\n"
    return "\n" if any(map(str.isspace, typed)) else _NO_SPACE


def _legend(colours: TextColours, row: str) -> str:
    legend = colours.legend
    levels = (-LEVELS, 0, LEVELS) if len(legend.hues) == 2 else (0, LEVELS // 2, LEVELS)
    ticks = map(_escape, legend.ticks)
    hues = [legend.hues[0], legend.hues[-1], legend.hues[-1]]
    swatches = list(map(_box, hues, levels, ticks))
    low, high = map(_escape, legend.ends)
    line = f"{colours.title}, {legend.title}: {' '.join([low, *swatches, high]).strip()}"
    shown = [(hop, hue) for hop, hue in enumerate(colours.hop_hues) if hue in legend.stripes]
    if shown and len(legend.stripes) > 1:
        line += f"; {row}s " + " ".join(_box(hue, LEVELS, str(hop + 1)) for hop, hue in shown)
    return rf"{{\footnotesize {line}}}"


def _box(hue: str, level: int, content: str) -> str:
    return rf"\ssaword{{{to_hex(shade_colour(hue, level))[1:].upper()}}}{{{content}}}"


def _escape(text: str) -> str:
    visible = [c for c in unicodedata.normalize("NFC", text) if unicodedata.category(c) != "Cf"]
    parts = []
    for before, c in pairwise([" ", *visible]):
        if {before, c} <= _LIGATURE_PARTS:
            parts.append(r"\kern0pt{}")
        if c in _ESCAPES or c in _LATIN or (c.isascii() and c.isprintable()):
            parts.append(_ESCAPES.get(c, c))
        elif c.isspace():
            parts.append(" ")
        else:
            parts.append(rf"\ssachar{{{c}}}{{{ord(c):04X}}}")
    return "".join(parts)
