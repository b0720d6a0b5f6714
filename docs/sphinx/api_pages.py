"""The API reference: a page of docstrings for each section of docs/reference/api.md.

Sphinx's autodoc would show private module paths in every signature, constructors that no program
calls, and all that `Sweep` and `SSAClassifier` inherit. So this writes the directives itself.
"""

import inspect
import re
from textwrap import indent
from typing import Any, TypeVar

from sphinx.ext.napoleon.docstring import GoogleDocstring
from sphinx.util.typing import stringify_annotation

from docs.sphinx.public_api import ATTRIBUTES_SECTION, members, public_base, public_names


def api_pages(overview: str) -> dict[str, str]:
    """By file name, the reStructuredText for each section whose table lists public names."""
    pages = {}
    for title, section in re.findall(r"(?ms)^## (.+?)$(.*?)(?=^## |\Z)", overview):
        if names := re.findall(r"(?m)^\| `(ssa_core\.[\w.]+)`", section):
            heading = f"{title}\n{'=' * len(title)}\n"
            file_name = "-".join(re.findall(r"\w+", title.lower())) + ".rst"
            pages[file_name] = "\n".join([heading, *map(_entry, names)])
    return pages


def _entry(full_name: str) -> str:
    module, name = full_name.rsplit(".", 1)
    public = public_names()[full_name]
    if inspect.isclass(public):
        directive = _class(name, public)
    else:
        directive = _directive("function", name + _signature(public), _rst(inspect.getdoc(public)))
    return f".. py:currentmodule:: {module}\n\n{directive}"


def _class(name: str, cls: Any) -> str:
    docstring, heading = ATTRIBUTES_SECTION.sub("", inspect.getdoc(cls) or ""), name
    if arguments := re.search(r"(?s)\nArgs:.*", inspect.cleandoc(cls.__init__.__doc__ or "")):
        description, example_heading, example = docstring.partition("\nExample:")
        docstring = f"{description}{arguments[0]}\n{example_heading}{example}"
    if "\nArgs:" in docstring:  # a program gets the other classes from functions
        heading += _signature(cls.__init__)
    parts, own = [_rst(docstring)], members(cls)
    if base := public_base(cls):
        others = [key for key in members(base) if key not in own]
        links = ", ".join(f":py:obj:`~{base.__name__}.{key}`" for key in others)
        parts.append(f"As a :py:class:`{base.__name__}`, it also has {links}.\n")
    for key, member in own.items():
        body = _rst(member.docstring)
        if member.method:
            signature = _signature(member.method).replace("-> Self", f"-> {name}")
            parts.append(_directive("method", key + signature, body))
        elif member.annotation:
            parts.append(
                _directive("attribute", f"{key}\n   :type: {_type(member.annotation)}", body)
            )
        else:
            parts.append(_directive("attribute", key, body))
    return _directive("class", heading, "\n".join(parts))


def _directive(kind: str, heading: str, body: str) -> str:
    return f".. py:{kind}:: {heading}\n\n{indent(body, '   ')}"


def _rst(docstring: str | None) -> str:
    # Napoleon takes all before a result's first colon for its type, so give it an empty one.
    marked = (docstring or "").replace("Returns:\n    ", "Returns:\n    : ")
    return f"{GoogleDocstring(marked)}\n"


def _signature(function: Any) -> str:
    """The arguments with their defaults, and the result's type. The docstring gives the rest."""
    signature = inspect.signature(function)
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for name, parameter in signature.parameters.items()
        if name != "self"
    ]
    arguments = str(inspect.Signature(parameters)).replace(repr(str.split), "str.split")
    result = signature.return_annotation
    return arguments if result is None else f"{arguments} -> {_type(result)}"


def _type(annotation: Any) -> str:
    """A type without its modules, an array's shape or a comparison's type arguments."""
    if isinstance(annotation, TypeVar):  # a side of a comparison
        return "View"
    written = re.sub(r"~?(\w+\.)+", "", stringify_annotation(annotation))
    return re.sub(r"(ndarray|NDArray|Comparison)\[.*\]", r"\1", written).replace(
        "NDArray", "ndarray"
    )
