"""Detecting a file's character encoding, and decoding it."""

import codecs
import re
from itertools import islice
from typing import NamedTuple

import regex

from ssa_core.common.errors import SSAError, quoted

LEGACY_ENCODINGS = {  # the encodings that can be guessed, with their display names
    "cp1252": "Windows-1252",
    "gb18030": "GB18030",
    "mac-roman": "Mac-Roman",
    "big5hkscs": "Big5-HKSCS",
    "cp949": "CP949",
    "cp932": "CP932",
    "euc_jis_2004": "EUC-JIS-2004",
    "iso8859-2": "ISO-8859-2",
    "koi8-r": "KOI8-R",
    **{f"cp{page}": f"Windows-{page}" for page in (1250, 1251, 1253, 1254, 1255, 1256, 1257, 1258)},
    **{f"cp{page}": f"CP{page}" for page in (850, 866, 874)},
}
_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_FOR_FILES = ("punycode", "idna", "undefined", "unicode-escape", "raw-unicode-escape")
_SAMPLE_SIZE = 200_000
_MIN_CONFIDENCE = 0.07  # of chardet: below it, the commonest encodings go first
_BINARY = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_NON_ASCII_LINE = re.compile(rb"(?<![^\n\r])[^\n\r\x80-\xff]*+[\x80-\xff][^\n\r]*")
_NOT_ASCII = re.compile("[^\x00-\x7f\ufffd]")
# Mojibake inside a word. chardet weighs whole lines, and misses a single garbled letter.
_MOJIBAKE = regex.compile(
    r"[\x80-\x9f\p{Co}]"
    r"|\p{Ll}[\p{Lu}--[A-Z]]|\p{Lu}[\p{Lu}--[A-Z]]\p{Ll}|[\p{Latin}--\p{ASCII}]\d"
    r"|\p{Latin}[[\p{S}\p{No}\p{P}]--[\p{ASCII}’‘“”–—…´·\u3000-\uffef]]+\p{Latin}"
    r"|[a-z][\p{L}--\p{Latin}]|[ºª]\p{L}",
    regex.V1,
)


class Decoded(NamedTuple):
    text: str
    encoding: str
    warning: str = ""  # set if the encoding is a guess


def decode(content: bytes, name: str, encoding: str | None = None) -> Decoded:
    """Decode with the given encoding. Without one, detect Unicode or else guess a legacy one."""
    known = _require_codec(encoding) if encoding else _detect_unicode(content)
    codec = known or _guess_legacy(content, name)
    shown = LEGACY_ENCODINGS.get(codec, codec).upper()
    try:
        text = content.decode(codec).removeprefix("\ufeff")
    except UnicodeError as error:
        valid = content[: getattr(error, "start", 0)]
        line = valid.decode(codec, "replace").count("\n") + 1
        raise SSAError(
            f"{name} {'was read as' if encoding else 'looks like'} {shown}, but line {line:,} has "
            "bytes that are not. Mend that line, give its encoding, or save it again as UTF-8."
        ) from None
    if len(_BINARY.findall(text[:_SAMPLE_SIZE])) > max(4, len(text[:_SAMPLE_SIZE]) / 50):
        raise SSAError(f"{name} is not a text file. Save it as UTF-8 text, and try again.")
    if known or not (first := _NOT_ASCII.search(text)):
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


def _detect_unicode(content: bytes) -> str | None:
    for bom, encoding in _BOMS:
        if content.startswith(bom):
            return encoding
    even, odd = (content[start:_SAMPLE_SIZE:2].count(0) for start in (0, 1))  # NUL bytes
    if max(even, odd) > max(2, len(content[:_SAMPLE_SIZE]) / 100, 3 * min(even, odd)):
        return "utf-16-le" if odd > even else "utf-16-be"
    if content.isascii():
        return "iso2022_jp_2" if b"\x1b$B" in content else "utf-8"
    as_utf8 = content.decode("utf-8", "replace")
    broken = as_utf8.count("\ufffd") - content.count("\ufffd".encode())
    good = len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) - as_utf8.count("\ufffd")
    # Mostly good sequences mean UTF-8 with damage, which another encoding would only hide.
    return "utf-8" if not broken or good > 2 * broken else None


def _guess_legacy(content: bytes, name: str) -> str:
    """Rank encodings by chardet's confidence, lowered for each word that they would garble."""
    import chardet

    lines = (match[0] for match in islice(_NON_ASCII_LINE.finditer(content), 2_000))
    sample = b"\n".join(lines)[:_SAMPLE_SIZE]
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=LEGACY_ENCODINGS, compat_names=False
    )
    found = {codecs.lookup(g["encoding"]).name: g["confidence"] for g in guesses if g["encoding"]}
    if max(found.values(), default=0) < _MIN_CONFIDENCE:
        found["cp1252"] = 1.2 * _MIN_CONFIDENCE
        if re.search("[ぁ-ん]{3}", sample.decode("cp932", "replace")):
            found["cp932"] = 1.3 * _MIN_CONFIDENCE
        if "\ufffd" not in sample.decode("gb2312", "replace"):  # GB18030 reads nearly anything
            found["gb18030"] = 1.1 * _MIN_CONFIDENCE
    scores = {codec: found[codec] * _plausibility(sample, codec) for codec in found}
    if not any(scores.values()):
        raise SSAError(f"{name} is in an encoding that was not recognised. Give it, or use UTF-8.")
    return max(scores, key=scores.__getitem__)


def _plausibility(sample: bytes, codec: str) -> float:
    try:  # the sample may end in the middle of a character
        text = codecs.getincrementaldecoder(codec)().decode(sample)
    except UnicodeError:
        return 0
    letters = max(1, len(_NOT_ASCII.findall(text)))
    return max(0.05, 1 - 2 * len(_MOJIBAKE.findall(text)) / letters)
