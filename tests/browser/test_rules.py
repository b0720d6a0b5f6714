"""The rules that Python and JavaScript both have give the same answers."""

import json

import numpy as np
import pytest

import ssa_core
from ssa_core.common import formatting
from ssa_core.models.hop_statistics import sample_sentences
from ssa_core.render import shading
from ssa_core.render.display_options import MAPS
from ssa_core.render.hop_colours import text_colours
from ssa_core.render.scene import SQRT_SCALE_ABOVE, TOP_TOKENS
from ssa_core.render.web import bundling
from ssa_core.results.exports import scene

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
    assert call("rules.js", "[module.SQRT_SCALE_ABOVE, module.TOP_TOKENS]") == [
        SQRT_SCALE_ABOVE,
        TOP_TOKENS,
    ]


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
    expected = [shading.shade_colour(legend.hue(level), level, theme) for level in levels]
    np.testing.assert_allclose(from_js, expected, atol=2)


@pytest.mark.parametrize("name", ["everyday", "sentiment-off", "sentiment-30"])
def test_the_text_is_coloured_alike(call, name):
    model = ssa_core.load(name)
    results = [*model.analyze_many(sample_sentences()[:40]), model.analyze("So good. " * 40)]
    panes = [scene(result).panes[0] for result in results]
    choices = [(show, pinned) for show in MAPS for pinned in ([], [2], [3, 1])]
    coloured = """(() => {
        const rows = (key, value) => value?.dtype ? value.rows : value;
        return JSON.parse(argument.panes, rows).flatMap((pane) => argument.choices.map((choice) => {
            const { levels, hues, numbers, legend } = module.textColours(pane, ...choice);
            return [[...levels], hues, numbers, legend.hues, legend.stripes];
        }));
    })()"""

    def plain(value):
        return (
            {"dtype": 1, "rows": value.tolist()} if isinstance(value, np.ndarray) else vars(value)
        )

    argument = {"panes": json.dumps(panes, default=plain), "choices": choices}
    in_python = [text_colours(pane, *choice) for pane in panes for choice in choices]
    fields = [[c.levels, c.hues, c.numbers, c.legend.hues, c.legend.stripes] for c in in_python]
    assert call("hop-colours.js", coloured, argument) == json.loads(json.dumps(fields))


@pytest.mark.parametrize("theme", shading.PALETTES)
def test_a_word_can_be_read_on_every_shade(call, theme):
    styled = """(() => {
        const root = document.querySelector(".ssa");
        root.dataset.theme = argument.theme;
        return argument.shades.map((shade) => {
            const word = root.appendChild(document.createElement("span"));
            word.style.cssText = module.shadeStyle(root, ...shade);
            return getComputedStyle(word).color.match(/\\d+/g).map(Number);
        });
    })()"""
    hues = [hue for hue in shading.PALETTES[theme] if hue not in ("paper", "ink")]
    shades = [(hue, level) for hue in hues for level in range(shading.LEVELS + 1)]
    inks = call("shades.js", styled, {"theme": theme, "shades": shades})
    papers = [shading.blend(hue, level / shading.LEVELS, theme) for hue, level in shades]
    linear = ((np.array([inks, papers]) / 255 + 0.055) / 1.055) ** 2.4
    luminances = np.where(np.array([inks, papers]) > 0, linear, 0) @ [0.2126, 0.7152, 0.0722] + 0.05
    assert (luminances.max(axis=0) / luminances.min(axis=0)).min() >= 4.5
