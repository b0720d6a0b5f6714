"""The rules that Python and JavaScript both have give the same answers."""

import numpy as np
import pytest

from ssa_core.common import formatting
from ssa_core.render import shading
from ssa_core.render.web import bundling

TIES = [0, 1, 0.125, 0.375, 0.03125, 0.05, 0.0499, 0.005, 0.995, 1e-4, 9.99e-5, 1e-5, 1.2e-5, 10.5]
VALUES = np.float32(
    [*TIES, 9.999, 20, 1e-40, *10 ** np.random.default_rng(0).uniform(-12, 4, 2000)]
)


@pytest.fixture
def call(page):
    """Evaluate a JavaScript expression in which `module` has the exports of the given file."""

    def run(file, expression, argument=None):
        page.set_content(f'<style>{bundling.stylesheet()}</style><div class="ssa"></div>')
        script = f"{bundling.bundle(bundling.WEB / file)} window.entry = entry;"
        page.add_script_tag(content=script, type="module")
        page.wait_for_function("window.entry")
        body = f"const module = await import(window.entry); return {expression};"
        return page.evaluate(f"async (argument) => {{ {body} }}", argument)

    return run


@pytest.mark.parametrize(
    ("js_name", "python_name"), [("formatNumber", "format_number"), ("cellNumber", "format_cell")]
)
def test_numbers_are_written_alike(call, js_name, python_name):
    values = [*VALUES.tolist(), *(-VALUES[1:]).tolist()]
    written = call("rules.js", f"argument.map(module.{js_name})", values)
    assert written == [getattr(formatting, python_name)(value) for value in values]


def test_the_thresholds_are_the_same(call):
    names = ["LEVELS", "UNDERLINED", "MIN_ANNOTATED_LEVEL"]
    from_js = call("rules.js", "argument.map((name) => module[name])", names)
    assert from_js == [getattr(shading, name) for name in names]


@pytest.mark.parametrize("theme", shading.PALETTES)
def test_each_level_is_painted_in_the_same_colour(call, theme):
    painted = """(() => {
        const root = document.querySelector(".ssa");
        root.dataset.theme = argument.theme;
        const paint = module.painter(root, ["orange", "teal"]);
        const context = document.createElement("canvas").getContext("2d");
        return argument.levels.map((level) => {
            for (context.fillStyle of [argument.paper, paint(level)]) context.fillRect(0, 0, 1, 1);
            return [...context.getImageData(0, 0, 1, 1).data.slice(0, 3)];
        });
    })()"""
    levels = list(range(-shading.LEVELS, shading.LEVELS + 1))
    paper = shading.to_hex(shading.PALETTES[theme]["paper"])
    from_js = call("shades.js", painted, {"theme": theme, "levels": levels, "paper": paper})
    legend = shading.Legend("", ("orange", "teal"), ("", "", ""))
    np.testing.assert_allclose(from_js, [legend.colour(level, theme) for level in levels], atol=2)
