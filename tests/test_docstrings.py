"""`help()` is enough to use the library."""

import doctest
import inspect
import re
from functools import cached_property

import pytest

import ssa_core
from ssa_core import nn


def public_objects():
    found = {"ssa_core": ssa_core, "nn": nn}
    for module in (ssa_core, nn):
        for name in module.__all__:
            found[name] = public = getattr(module, name)
            bases = public.__mro__ if inspect.isclass(public) else []
            for base in (base for base in bases if base.__module__.startswith("ssa_core")):
                for key, member in vars(base).items():
                    is_code = inspect.isfunction(member) or isinstance(
                        member, property | cached_property
                    )
                    if is_code and not key.startswith("_"):
                        found[f"{base.__name__}.{key}"] = member
    return found


PUBLIC = public_objects()


@pytest.mark.parametrize("name", PUBLIC)
def test_each_public_name_documents_its_arguments_and_its_result(name):
    docstring = inspect.getdoc(PUBLIC[name])
    assert docstring
    if inspect.isfunction(PUBLIC[name]):
        signature = inspect.signature(PUBLIC[name])
        for argument in signature.parameters.keys() - {"self"}:
            assert re.search(rf"(?m)^ +\**{argument}:", docstring), argument
        assert signature.return_annotation is None or "Returns:" in docstring


@pytest.mark.parametrize("name", [name for name in PUBLIC if ">>>" in (PUBLIC[name].__doc__ or "")])
def test_the_example_in_a_docstring_gives_what_it_shows(name):
    parser, names = doctest.DocTestParser(), {"ssa_core": ssa_core}
    example = parser.get_doctest(PUBLIC[name].__doc__, names, name, None, None)
    assert doctest.DocTestRunner().run(example).failed == 0


def test_a_result_shows_only_its_documented_attributes(sentiment):
    result = sentiment.analyze("Lovely.")
    documented = {name.split(".")[-1] for name in PUBLIC if "." in name}
    assert {name for name in dir(result) if not name.startswith("_")} <= documented
