"""What the API reference lists. The tests read this too, so it needs no Sphinx."""

import inspect
import re
from functools import cached_property
from typing import Any, NamedTuple

import ssa_core
from ssa_core import nn

ATTRIBUTES_SECTION = re.compile(r"(?m)^Attributes:\n((?: +.*\n?)+)")


class Member(NamedTuple):
    docstring: str
    method: Any = None  # None for an attribute or a property
    annotation: Any = None  # of an attribute or a property, if it has one


def public_names() -> dict[str, Any]:
    """Each public function and class, by the name that a program uses for it."""
    return {
        f"{module.__name__}.{name}": getattr(module, name)
        for module in (ssa_core, nn)
        for name in module.__all__
    }


def public_base(cls: type) -> type | None:
    return next((base for base in cls.__mro__[1:] if base in public_names().values()), None)


def members(cls: type) -> dict[str, Member]:
    """A class's attributes, then its methods, without those that `public_base` has for it.

    An attribute is public if the class's docstring lists it. A property or a method is, unless its
    name starts with an underscore or its docstring has `:meta private:`.
    """
    listed = "".join(ATTRIBUTES_SECTION.findall(inspect.getdoc(cls) or ""))
    found = {
        name: Member(" ".join(text.split()), annotation=inspect.get_annotations(cls).get(name))
        for name, text in re.findall(r"(?m)^ {4}(\w+): (.*(?:\n {5}.*)*)", listed)
    }
    inherited = (public_base(cls) or object).__mro__
    for owner in cls.__mro__:
        if owner.__module__.startswith("ssa_core") and owner not in inherited:
            for name, value in vars(owner).items():
                if not name.startswith("_") and (member := _member(value)):
                    found.setdefault(name, member)
    return dict(sorted(found.items(), key=lambda item: item[1].method is not None))


def _member(value: Any) -> Member | None:
    docstring = inspect.getdoc(value) or ""
    if ":meta private:" in docstring:
        return None
    if isinstance(value, property | cached_property):
        getter: Any = value.fget if isinstance(value, property) else value.func
        return Member(docstring, annotation=inspect.get_annotations(getter).get("return"))
    function = getattr(value, "__func__", value)  # of a class method or a static one
    return Member(docstring, method=function) if inspect.isfunction(function) else None
