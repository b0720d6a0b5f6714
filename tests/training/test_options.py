"""The training options are declared once, and show wherever they can be given."""

import doctest
import inspect

import pytest
from typer.main import get_command

import ssa_core
from ssa_core.cli.main import ssa
from ssa_core.training.options import OPTIONS


@pytest.mark.parametrize("function", [ssa_core.train, ssa_core.sweep])
def test_help_lists_each_option_with_the_default_and_the_meaning_of_its_flag(function):
    parameters = inspect.signature(function).parameters
    arguments, _ = inspect.getdoc(function).split("Returns:")
    flags = {flag.name: flag for flag in get_command(ssa).commands["train"].params}
    for name in OPTIONS:
        assert parameters[name].default == flags[name].default
        assert f"\n    {name}: {flags[name].help}\n" in arguments
    assert (parameters["learning_rate"].default, parameters["hops"].default) == (0.003, None)


@pytest.mark.parametrize("function", [ssa_core.train, ssa_core.sweep])
def test_the_example_runs_and_writes_no_file(function, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (example,) = doctest.DocTestFinder().find(function, globs={"ssa_core": ssa_core})
    assert doctest.DocTestRunner().run(example) == (0, len(example.examples))
    assert example.examples
    assert list(tmp_path.iterdir()) == []
