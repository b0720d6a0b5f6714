"""Turning a file's bytes into text."""

import codecs
import re
from functools import partial
from typing import NamedTuple

from ssa_core.common.errors import SSAError, quoted

LEGACY_ENCODINGS = [  # those that can be guessed
    *(f"Windows-{page}" for page in range(1250, 1259)),
    *("GB18030", "Big5-HKSCS", "CP949", "CP932", "EUC-JIS-2004", "ISO-2022-JP-2"),
    *("Mac-Roman", "ISO-8859-1", "ISO-8859-2", "KOI8-R", "CP850", "CP866", "CP874"),
]
_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_NAMES = {codecs.lookup(name).name: name for name in LEGACY_ENCODINGS} | {"ascii": "UTF-8"}
_NOT_FOR_FILES = ("punycode", "idna", "undefined", "unicode-escape", "raw-unicode-escape")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")


class Decoded(NamedTuple):
    text: str
    encoding: str
    warning: str = ""  # set if the encoding is a guess


def decode(content: bytes, name: str, encoding: str | None = None) -> Decoded:
    """Decode with the given encoding, or else with the one that chardet finds."""
    import chardet

    detect = partial(chardet.detect, include_encodings=_UNICODE + LEGACY_ENCODINGS)
    found = encoding or detect(content, max_bytes=len(content) + 1, compat_names=False)["encoding"]
    codec = _require_codec(found or "utf-8")  # chardet has no answer for control characters
    shown = _NAMES.get(codec, codec).upper().removesuffix("-SIG")
    try:
        text = content.decode(codec).removeprefix("\ufeff")
    except UnicodeError as error:
        line = content[: getattr(error, "start", 0)].decode(codec, "replace").count("\n") + 1
        raise SSAError(
            f"{name} was read as {shown}, but line {line:,} has bytes that are not valid in it. "
            "Fix that line, give its encoding, or save it again as UTF-8."
        ) from None
    if len(_CONTROL.findall(start := text[:200_000])) > max(4, len(start) / 50):
        raise SSAError(f"{name} is not a text file. Save it as UTF-8 text, and try again.")
    if encoding or codec in _UNICODE or not (first := re.search("[^\x00-\x7f]", text)):
        return Decoded(text, shown)
    before = re.split(r'[\s",;]', text[max(0, first.start() - 20) : first.start()])[-1]
    example = quoted(before + re.split(r'[\r\n\t",;]', text[first.start() : first.end() + 24])[0])
    warning = (
        f"{name} does not say its encoding. The best guess is {shown}, which reads {example}. "
        "If that is garbled, give the right encoding."
    )
    return Decoded(text, shown, warning)


def _require_codec(encoding: str) -> str:
    try:
        codec = codecs.lookup(encoding).name
        if codec in _NOT_FOR_FILES:
            raise LookupError(codec)
        "a".encode(codec)  # refuses the likes of zip and hex
    except (LookupError, ValueError):
        raise SSAError(
            f"There is no encoding {quoted(encoding)}. "
            "Give one that Python knows, such as utf-8, windows-1250, mac-roman or big5."
        ) from None
    return codec
