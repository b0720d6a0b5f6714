import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

OURS = {"include": [{"fromShadowDom": [".stBidiComponent *", ".ssa"]}]}


def serious(page):
    found = Axe().run(page, context=OURS).response
    assert found["passes"], "axe-core saw none of our components"
    return [
        (violation["id"], violation["nodes"][0]["html"][:200])
        for violation in found["violations"]
        if violation["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_our_components(page, visit, theme):
    page.emulate_media(color_scheme=theme)
    visit(lines=1, text="Lovely zzyzx soup\nBad tea")
    page.get_by_text("What if:").click()
    expect(page.get_by_role("button", name="Reset")).to_be_attached()
    page.get_by_role("button", name="Share").click()
    assert serious(page) == []
    assert serious(visit("compare", show="evidence")) == []
    assert serious(visit(model="aspects", hop=2)) == []
    assert serious(visit("watch", present=1)) == []
    assert serious(visit("dataset")) == []
    page.get_by_role("tab", name="Hops").click()
    expect(page.locator("summary.profile").first).to_be_visible()
    assert serious(page) == []
    assert serious(visit("tour", wait=".flow")) == []
    assert serious(visit("tour", wait=".matrix", step=1)) == []
    assert serious(visit("tour", wait=".toy", step=9)) == []
