"""The query parameters of a page's address: reading them, and writing them back."""

import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self
from urllib.parse import quote

MAX_TEXT_BYTES = 7_000  # once percent-encoded; servers and chat programs refuse about 8 KB


@dataclass(frozen=True)
class Address:
    """Each field is the parameter of its name. Numbers count from 1, and defaults are left out.

    A choice that lasts from page to page is also a field of `state.Visitor`, which maps it to and
    from an address. The hop view's pins, modes and sliders are written in the browser.
    """

    text: str | None = None
    kept: bool = False  # the text is too long for a link, and is kept in the tab's history
    model: str | None = None
    left: str | None = None
    right: str | None = None
    target: str | None = None
    layer: int | None = None  # of a transformer on Explore
    query: int | None = None
    special: bool = True
    lines: bool = False
    line: int | None = None
    present: bool = False
    slide: int | None = None
    step: int | None = None
    frames: str | None = None
    file: bool = False  # the page shows an opened file
    left_file: str | None = None  # which one, by `file_id`
    right_file: str | None = None
    left_heads: str | None = None
    left_layer: int | None = None
    left_special: bool = True
    left_merge: bool = False
    right_heads: str | None = None
    right_layer: int | None = None
    right_special: bool = True
    right_merge: bool = False
    # The pinned hops of the left and the right pane. Only the browser writes these.
    hop: str | None = None
    hop2: str | None = None

    @classmethod
    def parse(cls, parameters: Mapping[str, str]) -> Self:
        """Unknown parameters are ignored, and a malformed value is taken for the default."""
        values: dict[str, Any] = {}
        for field in fields(cls):
            if (value := parameters.get(field.name)) is None:
                continue
            if field.type is bool:
                values[field.name] = {"0": False, "1": True}.get(value, field.default)
            elif field.type == int | None:
                values[field.name] = int(value) if re.fullmatch("[1-9][0-9]{0,7}", value) else None
            else:
                values[field.name] = value
        return cls(**values)

    def to_parameters(self) -> dict[str, str | None]:
        """The changes for the browser to make. None removes a parameter."""
        parameters = {}
        for field in fields(self):
            value = getattr(self, field.name)
            written = str(int(value) if isinstance(value, bool) else value)
            parameters[field.name] = None if value == field.default else written
        del parameters["hop"], parameters["hop2"]
        return parameters


def file_id(name: str) -> str:
    """What stands for an opened file in an address, where its name might be private."""
    return f"{zlib.crc32(name.encode(errors='replace')):08x}"


def fits_address(text: str) -> bool:
    return len(text) <= MAX_TEXT_BYTES and len(quote(text)) <= MAX_TEXT_BYTES
