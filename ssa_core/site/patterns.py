"""Python's regular expressions, written again for JavaScript's `v` mode."""

import re
import unicodedata
from typing import Any

_PART = re.compile(
    r"""\\[pP]\{\w+\} | \\N\{[^}]+\} | \\x\w{2} | \\u\w{4} | \\U\w{8} | \\. |
    \(\?[iu]+\) | \[\^? | \{\d+,?\d*\} | --(?=\[|\\p) | .""",
    re.VERBOSE | re.DOTALL,
)
_SCRIPTS = {"Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar"}
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "v": "\v", "f": "\f"}
# JavaScript's own are ASCII, and the two libraries disagree.
_OF_RE = {"w": r"\p{L}\p{N}_", "d": r"\p{Nd}", "s": r"\p{White_Space}\x1c-\x1f"}
_OF_REGEX = {"w": r"\p{Alpha}\p{M}\p{Nd}\p{Pc}\p{Join_C}", "d": r"\p{Nd}", "s": r"\p{White_Space}"}


def translated(pattern: Any) -> dict[str, str]:
    """The `source` and `flags` of a pattern that `re` or `regex` has compiled."""
    is_re = isinstance(pattern, re.Pattern)
    classes, parts, depth, previous = _OF_RE if is_re else _OF_REGEX, list[str](), 0, ""
    source = _PART.findall(pattern.pattern)
    in_range = False  # the last part ended one, so a hyphen after it is a hyphen
    for part, following in zip(source, [*source[1:], ""], strict=True):
        opens = previous.startswith("[") and parts[-1] == previous
        is_hyphen = opens or in_range or following == "]" or parts[-1:] == ["-"]
        in_range = bool(depth) and parts[-1] == "-"
        if part.startswith("[") and not (depth and (is_re or previous != "--")):
            depth, written = depth + 1, part
        elif part == "]" and depth and not opens:
            depth, written = depth - 1, part
        elif part.startswith("\\"):
            written = _escape(part[1:], classes)
        elif depth:
            is_operator = (part == "-" and not is_hyphen) or (part == "--" and not is_re)
            written = part if is_operator else _literal(part)
        elif part.startswith("(?"):
            written = ""
        else:
            written = _literal(part) if part in ("{", "}", "]") else part
        parts.append(written)
        previous = part
    return {"source": "".join(parts), "flags": "iv" if pattern.flags & re.IGNORECASE else "v"}


def _escape(name: str, classes: dict[str, str]) -> str:
    if name.lower() in classes:
        return f"[{'^' * name.isupper()}{classes[name.lower()]}]"
    if name == "b":
        word = f"[{classes['w']}]"
        return f"(?:(?<={word})(?!{word})|(?<!{word})(?={word}))"
    if name[2:-1] in _SCRIPTS:
        return f"\\{name[0]}{{Script={name[2:-1]}}}"
    if name[0] in "pP" or name.isdigit():
        return f"\\{name}"
    if name.startswith("N{"):
        return _literal(unicodedata.lookup(name[2:-1]))
    return _literal(chr(int(name[1:], 16)) if name[1:] else _CONTROLS.get(name, name))


def _literal(text: str) -> str:
    return "".join(c if c.isalnum() else f"\\u{{{ord(c):x}}}" for c in text)
