"""`help()` is enough to use the library."""

import doctest
import inspect
import re

import pytest

import ssa_core
from docs.sphinx.public_api import members, public_names
from ssa_core import nn


def documented():
    """Each public name's docstring, with its function if it is one."""
    found = {module.__name__: (module.__doc__, None) for module in (ssa_core, nn)}
    for name, public in public_names().items():
        found[name] = inspect.getdoc(public), public if inspect.isfunction(public) else None
        for key, member in (members(public) if inspect.isclass(public) else {}).items():
            found[f"{name}.{key}"] = member.docstring, member.method
    return found


PUBLIC = documented()


@pytest.mark.parametrize("name", PUBLIC)
def test_each_public_name_documents_its_arguments_and_its_result(name):
    docstring, function = PUBLIC[name]
    assert docstring
    if function:
        signature = inspect.signature(function)
        for argument in signature.parameters.keys() - {"self"}:
            assert re.search(rf"(?m)^ +\**{argument}:", docstring), argument
        assert signature.return_annotation is None or "Returns:" in docstring


@pytest.mark.parametrize("name", [name for name in PUBLIC if ">>>" in PUBLIC[name][0]])
def test_the_example_in_a_docstring_gives_what_it_shows(name):
    parser, names = doctest.DocTestParser(), {"ssa_core": ssa_core}
    example = parser.get_doctest(PUBLIC[name][0], names, name, None, None)
    assert doctest.DocTestRunner().run(example).failed == 0


def test_a_result_shows_only_its_documented_attributes(sentiment):
    shown = {name for name in dir(sentiment.analyze("Lovely.")) if not name.startswith("_")}
    shown.remove("attention")  # the renderers read it, and the reference leaves it out
    assert shown <= {*members(ssa_core.Analysis), *members(ssa_core.View)}
