"""From the bytes of a file to its text, whatever program saved it."""

import codecs
import re
from itertools import islice
from typing import NamedTuple

import regex

from ssa_core.common.errors import SSAError, quoted

LEGACY = {  # those that are guessed among, with their names on screen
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
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_FOR_FILES = ("punycode", "idna", "undefined", "unicode-escape", "raw-unicode-escape")
_SAMPLE = 200_000
_NO_IDEA = 0.07  # of chardet's confidence: below it, the commonest encodings go first
_BINARY = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_HIGH_LINE = re.compile(rb"(?<![^\n\r])[^\n\r\x80-\xff]*+[\x80-\xff][^\n\r]*")
_NOT_ASCII = re.compile("[^\x00-\x7f\ufffd]")
# What a wrong table makes of a word. chardet weighs whole lines, and misses one such letter.
_GARBLED = regex.compile(
    r"[\x80-\x9f\p{Co}]"
    r"|\p{Ll}[\p{Lu}--[A-Z]]|\p{Lu}[\p{Lu}--[A-Z]]\p{Ll}|[\p{Latin}--\p{ASCII}]\d"
    r"|\p{Latin}[[\p{S}\p{No}\p{P}]--[\p{ASCII}’‘“”–—…´·\u3000-\uffef]]+\p{Latin}"
    r"|[a-z][\p{L}--\p{Latin}]|[ºª]\p{L}",
    regex.V1,
)


class Decoded(NamedTuple):
    text: str
    encoding: str
    doubt: str = ""  # a warning, if the encoding is a guess


def decode(content: bytes, name: str, encoding: str | None = None) -> Decoded:
    """Unicode is recognised, and any other encoding is guessed, unless one is given."""
    known = _require_codec(encoding) if encoding else _unicode(content)
    codec = known or _guess(content, name)
    shown = LEGACY.get(codec, codec).upper()
    try:
        text = content.decode(codec).removeprefix("\ufeff")
    except UnicodeError as error:
        sound = content[: getattr(error, "start", 0)]
        line = sound.decode(codec, "replace").count("\n") + 1
        raise SSAError(
            f"{name} {'was read as' if encoding else 'looks like'} {shown}, but line {line:,} has "
            "bytes that are not. Mend that line, give its encoding, or save it again as UTF-8."
        ) from None
    if len(_BINARY.findall(text[:_SAMPLE])) > max(4, len(text[:_SAMPLE]) / 50):
        raise SSAError(f"{name} is not a text file. Save it as UTF-8 text, and try again.")
    if known or not (first := _NOT_ASCII.search(text)):
        return Decoded(text, shown)
    before = re.split(r'[\s",;]', text[max(0, first.start() - 20) : first.start()])[-1]
    example = quoted(before + re.split(r'[\r\n\t",;]', text[first.start() : first.end() + 24])[0])
    doubt = (
        f"{name} does not say its encoding. The best guess is {shown}, which reads {example}. "
        "If that is garbled, give the right encoding."
    )
    return Decoded(text, shown, doubt)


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


def _unicode(content: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    even, odd = (content[start:_SAMPLE:2].count(0) for start in (0, 1))
    if max(even, odd) > max(2, len(content[:_SAMPLE]) / 100, 3 * min(even, odd)):
        return "utf-16-le" if odd > even else "utf-16-be"
    if content.isascii():
        return "iso2022_jp_2" if b"\x1b$B" in content else "utf-8"
    as_utf8 = content.decode("utf-8", "replace")
    broken = as_utf8.count("\ufffd") - content.count("\ufffd".encode())
    good = len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) - as_utf8.count("\ufffd")
    # Mostly good sequences mean UTF-8 with damage, which another encoding would only hide.
    return "utf-8" if not broken or good > 2 * broken else None


def _guess(content: bytes, name: str) -> str:
    """The likeliest by chardet, less for each word that it would garble."""
    import chardet

    lines = (match[0] for match in islice(_HIGH_LINE.finditer(content), 2_000))
    sample = b"\n".join(lines)[:_SAMPLE]
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=LEGACY, compat_names=False
    )
    found = {codecs.lookup(g["encoding"]).name: g["confidence"] for g in guesses if g["encoding"]}
    if max(found.values(), default=0) < _NO_IDEA:
        found["cp1252"] = 1.2 * _NO_IDEA
        if re.search("[ぁ-ん]{3}", sample.decode("cp932", "replace")):
            found["cp932"] = 1.3 * _NO_IDEA
        if "\ufffd" not in sample.decode("gb2312", "replace"):  # GB18030 reads nearly anything
            found["gb18030"] = 1.1 * _NO_IDEA
    scores = {codec: found[codec] * _soundness(sample, codec) for codec in found}
    ranked = sorted(filter(scores.__getitem__, scores), key=lambda codec: -scores[codec])
    if not ranked:
        raise SSAError(f"{name} is in an encoding that was not recognised. Give it, or use UTF-8.")
    return ranked[0]


def _soundness(sample: bytes, codec: str) -> float:
    try:  # the sample may end in the middle of a character
        text = codecs.getincrementaldecoder(codec)().decode(sample)
    except UnicodeError:
        return 0
    letters = max(1, len(_NOT_ASCII.findall(text)))
    return max(0.05, 1 - 2 * len(_GARBLED.findall(text)) / letters)
