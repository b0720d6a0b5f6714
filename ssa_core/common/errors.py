"""The exceptions that users are meant to see, and the parts of their messages."""

from collections.abc import Collection, Iterable
from itertools import islice


class SSAError(Exception):
    """The exception for a mistake that the user can put right. It gives the cause and remedy."""


class Unsupported(SSAError, AttributeError):
    """A model cannot do what was asked. As an AttributeError, it makes `hasattr` false."""


def quoted(value: object, limit: int = 60) -> str:
    """Format a user's value for an error message: in quotes, on one line, and shortened."""
    text = str(value)
    if len(text) > limit:
        text = f"{text[: limit // 2]}…{text[-limit // 2 :]}"
    return '"' + "".join(c if c.isprintable() else repr(c)[1:-1] for c in text) + '"'


def listed(names: Iterable[str], conjunction: str = "or", limit: int = 40) -> str:
    """List names in a sentence: "a", "a or b", "a, b or c". Those past `limit` are counted."""
    shown = list(names)
    if len(shown) > limit + 1:
        shown[limit:] = [f"{len(shown) - limit:,} others"]
    *others, last = shown or ["none"]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def quoted_list(names: Collection[str]) -> str:
    """List a user's names in quotes, as in `"a", "b"`. Those past the twelfth are counted."""
    shown = list(islice(names, 12))
    more = f" and {len(names) - len(shown):,} more" if len(names) > len(shown) else ""
    return ", ".join(map(quoted, shown)) + more


def choose_from(choices: Iterable[str]) -> str:
    """Write the remedy for a wrong choice, whether there are many choices, one or none."""
    match list(choices):
        case []:
            return "There is none to choose from."
        case [only]:
            return f"The only one is {only}."
        case several:
            return f"Choose {listed(several)}."
