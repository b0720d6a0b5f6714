"""From the bytes of a file to its text, whatever program saved it."""

import codecs
import contextlib
import re

from ssa_core.errors import SSAError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE = 200_000
_UTF8_SEQUENCE = re.compile("[^\x00-\x7f\ufffd]")
_BINARY = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_HIGH_BYTES = re.compile(rb"[\x80-\xff]+")
# Two high bytes with no Latin letter beside them, or the lead byte of GBK's punctuation.
_NOT_WESTERN = re.compile(rb"(?<![A-Za-z\x80-\xff])[\x80-\xff]{2}(?![A-Za-z])|\xa1[\xa1-\xb1]")


def decode(content: bytes, name: str) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    encoding = _encoding(content, name)
    try:
        text = content.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = content[: error.start].decode(encoding, "replace").count("\n") + 1
        raise SSAError(
            f"{name} looks like {encoding.upper()}, but line {line:,} has bytes that are not. "
            "Mend that line, or save the file again as UTF-8."
        ) from None
    if len(_BINARY.findall(text[:_SAMPLE])) > max(4, len(text[:_SAMPLE]) / 50):
        raise SSAError(f"{name} is not a text file. Save it as UTF-8 text, and try again.")
    return text, encoding


def _encoding(content: bytes, name: str) -> str:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    even, odd = (content[start:_SAMPLE:2].count(0) for start in (0, 1))
    if max(even, odd) > max(2, len(content[:_SAMPLE]) / 100, 3 * min(even, odd)):
        return "utf-16-le" if odd > even else "utf-16-be"
    if content.isascii():
        return "utf-8"
    as_utf8 = content.decode("utf-8", "replace")
    broken = as_utf8.count("\ufffd") - content.count("\ufffd".encode())
    # Mostly good sequences mean UTF-8 with damage, which another encoding would only hide.
    if not broken or len(_UTF8_SEQUENCE.findall(as_utf8)) > 2 * broken:
        return "utf-8"
    return _legacy(content, name)


def _legacy(content: bytes, name: str) -> str:
    """Windows-1252 or GBK. Western text has its accents singly, and other scripts in runs."""
    lines = re.findall(rb"(?m)^[\x00-\x09\x0b-\x7f]*+[\x80-\xff].*", content)
    sample = b"\n".join(lines[:2000])
    runs = [len(run) for run in _HIGH_BYTES.findall(sample)]
    if not any(run % 2 for run in runs) and _NOT_WESTERN.search(sample):
        with contextlib.suppress(UnicodeDecodeError):
            sample.decode("gb2312")  # the common characters of GBK
            return "gb18030"
    if sum(run for run in runs if run >= 4) < sum(runs) / 2:
        return "windows-1252"
    common = len(sample.decode("gb18030", "ignore").encode("gb2312", "ignore"))
    if common > 0.9 * len(sample) and not any(run % 2 for run in runs[:20]):
        return "gb18030"
    from charset_normalizer import from_bytes

    if guess := from_bytes(sample).best():
        return guess.encoding
    raise SSAError(f"{name} is in an encoding that was not recognised. Save it as UTF-8.")
