"""The exceptions that users are meant to see."""


class SSAError(Exception):
    """A mistake that the user can put right. The message gives the cause and the remedy."""


class Unsupported(SSAError, AttributeError):
    """A model cannot do what was asked. As an AttributeError, it makes `hasattr` false."""


def quoted(value: object, limit: int = 60) -> str:
    """Format a user's value for an error message: in quotes, on one line, and shortened."""
    text = str(value)
    if len(text) > limit:
        text = f"{text[: limit // 2]}…{text[-limit // 2 :]}"
    return '"' + "".join(c if c.isprintable() else repr(c)[1:-1] for c in text) + '"'
