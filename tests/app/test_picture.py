"""What a preview brings."""

import json

import pytest

import ssa_core
from ssa_core.tour.steps import STEPS, build_step
from tests.helpers import ROOT


@pytest.fixture(autouse=True)
def app_on_path(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "app")


def preview(page, text, *models, **fields):
    from picture import PictureRequest, picture_for

    return json.loads(picture_for(PictureRequest(page, text, list(models), **fields)).to_json())


@pytest.mark.parametrize("title", STEPS)
def test_each_step_of_the_tour_has_its_caption_and_a_picture_of_the_text(title):
    content, step = (
        preview("tour", "Dreadful", step=title),
        build_step(title, "Dreadful", ssa_core.load),
    )
    assert (content.pop("caption"), content.pop("formula")) == (step.caption, step.formula)
    assert "Dreadful" in json.dumps(content)


def test_a_changed_line_has_the_same_row_whether_or_not_it_is_the_open_one():
    fields = {"target": "food", "changed_lines": ["Superb soup"]}
    opened, other, alone = (
        preview("explore", text, "aspects", **fields) for text in ("Superb soup", "Tea", "")
    )
    assert opened["changed_rows"][0]["tokens"] == ["Superb", "soup"]
    assert opened["changed_rows"] == other["changed_rows"] == alone["changed_rows"]
    assert "scene" not in alone


def test_a_model_of_the_users_counts_as_slow_as_its_backend_says(monkeypatch):
    from picture import PictureRequest
    from widgets import model_cache

    monkeypatch.setattr(model_cache, "user_models", lambda: {"mine": ssa_core.wrap(len)})
    assert PictureRequest("compare", "", ["mine", "stars"]).slowness == 101
