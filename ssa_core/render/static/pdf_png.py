"""A figure as PDF or PNG, through Typst. A PDF carries the fonts that it was set in."""

import io
import unicodedata
from bisect import bisect_left
from functools import cache
from typing import TYPE_CHECKING, Any

from ssa_core.common.errors import SSAError
from ssa_core.common.formatting import graphemes
from ssa_core.render.static.figure_size import PIXELS_PER_INCH
from ssa_core.render.static.svg import SvgFigure

if TYPE_CHECKING:
    import typst

# A user's words reach Typst only as inputs, which are data, and never as its markup.
_PAGE = b"""
#set document(date: none)
#set page(width: auto, height: auto, margin: 0pt)
#image(bytes(sys.inputs.svg), format: "svg", width: float(sys.inputs.inches) * 1in)
"""
_INVISIBLE = ("Cf", "Zs", "Zl", "Zp")
_FONT_PROBE = b"#sys.inputs.text"


def pdf(figure: SvgFigure) -> bytes:
    # PDF 1.5 is the version that pdfTeX writes.
    return _render_page(figure, format="pdf", pdf_standards="1.5", pdf_tags=False)


def png(figure: SvgFigure, dpi: float, max_pixels: int) -> bytes:
    from PIL import Image, PngImagePlugin

    pixels = figure.width * figure.height * (dpi / PIXELS_PER_INCH) ** 2
    if pixels > max_pixels:
        raise SSAError(
            f"This PNG would have {pixels / 1e6:,.0f} million pixels, and the limit is "
            f"{max_pixels / 1e6:.0f} million. Choose PDF, a shorter text or a lower dpi."
        )
    # Unlike `Image.open`, the class does not take a large image for a decompression bomb.
    image: Image.Image = PngImagePlugin.PngImageFile(
        io.BytesIO(_render_page(figure, format="png", ppi=float(dpi)))
    )
    image.convert("RGB").save(stream := io.BytesIO(), "PNG", dpi=(dpi, dpi))
    return stream.getvalue()


def missing_font_warning(figure: SvgFigure) -> str | None:
    """Write a warning that names the first character missing from every font here, if any."""
    lines = "\n".join(line for line in figure.markup.split("\n") if not line.isascii())
    non_ascii = (each for each in dict.fromkeys(graphemes(lines)) if not each.isascii())
    characters = [each for each in non_ascii if unicodedata.category(each[0]) not in _INVISIBLE]
    if _have_fonts(characters):
        return None
    ends = range(1, len(characters) + 1)
    missing = characters[bisect_left(ends, True, key=lambda n: not _have_fonts(characters[:n]))]
    return (
        f"No font on this machine has “{missing}” (U+{ord(missing[0]):04X}), so such characters "
        "are drawn as boxes. Install a font for them, such as one of Noto's, or save an SVG."
    )


def _have_fonts(characters: list[str]) -> bool:
    """Test for glyphs by compiling to PDF/A, which Typst refuses if one is missing."""
    import typst

    inputs = {"text": " ".join(characters)}
    try:
        _compile(_FONT_PROBE, inputs, format="pdf", pdf_standards="a-2b", timestamp=0)
    except typst.TypstError as error:
        return "could not be displayed" not in str(error)
    return True


def _render_page(figure: SvgFigure, **options: Any) -> bytes:
    inputs = {"svg": figure.markup, "inches": str(figure.width / PIXELS_PER_INCH)}
    return _compile(_PAGE, inputs, **options)


def _compile(source: bytes, inputs: dict[str, str], **options: Any) -> bytes:
    import typst

    content: bytes = typst.compile(source, font_paths=_fonts(), sys_inputs=inputs, **options)
    return content


@cache
def _fonts() -> "typst.Fonts":
    import typst

    return typst.Fonts()
