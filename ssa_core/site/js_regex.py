"""Translating Python's regular expressions to JavaScript's `v` (Unicode sets) mode."""

import re
import unicodedata
from typing import Any

_REGEX_TOKEN = re.compile(
    r"""\\[pP]\{\w+\} | \\N\{[^}]+\} | \\x\w{2} | \\u\w{4} | \\U\w{8} | \\. |
    \(\?[iu]+\) | \[\^? | \{\d+,?\d*\} | --(?=\[|\\p) | .""",
    re.VERBOSE | re.DOTALL,
)
_SCRIPTS = {"Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar"}
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "v": "\v", "f": "\f"}
# JavaScript's \w and \d are ASCII only, and `re` and `regex` define these classes differently.
_RE = {"w": r"\p{L}\p{N}_", "d": r"\p{Nd}", "s": r"\p{White_Space}\x1c-\x1f"}
_REGEX = {"w": r"\p{Alpha}\p{M}\p{Nd}\p{Pc}\p{Join_C}", "d": r"\p{Nd}", "s": r"\p{White_Space}"}


def to_js_regex(pattern: Any) -> dict[str, str]:
    """Translate a compiled `re` or `regex` pattern to the `source` and `flags` of a RegExp."""
    is_re = isinstance(pattern, re.Pattern)
    classes = _RE if is_re else _REGEX
    parts: list[str] = []
    depth, previous = 0, ""  # depth counts the open character sets
    source = _REGEX_TOKEN.findall(pattern.pattern)
    in_range = False  # the previous part ended a range, so a hyphen after it is literal
    for part, following in zip(source, [*source[1:], ""], strict=True):
        is_first_in_set = previous.startswith("[") and parts[-1] == previous
        is_hyphen = is_first_in_set or in_range or following == "]" or parts[-1:] == ["-"]
        in_range = bool(depth) and parts[-1] == "-"
        if part.startswith("[") and not (depth and (is_re or previous != "--")):
            depth, output = depth + 1, part
        elif part == "]" and depth and not is_first_in_set:
            depth, output = depth - 1, part
        elif part.startswith("\\"):
            output = _translate_escape(part[1:], classes)
        elif depth:
            is_operator = (part == "-" and not is_hyphen) or (part == "--" and not is_re)
            output = part if is_operator else _literal(part)
        elif part.startswith("(?"):
            output = ""
        else:
            output = _literal(part) if part in ("{", "}", "]") else part
        parts.append(output)
        previous = part
    return {"source": "".join(parts), "flags": "iv" if pattern.flags & re.IGNORECASE else "v"}


def _translate_escape(name: str, classes: dict[str, str]) -> str:
    if name.lower() in classes:
        return f"[^{classes[name.lower()]}]" if name.isupper() else f"[{classes[name]}]"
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
