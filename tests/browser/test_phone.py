"""Every page at a phone's width."""

import tomllib

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import box
from tests.helpers import ROOT

EXAMPLES = tomllib.loads((ROOT / "ssa_core/common/examples.toml").read_text("utf-8"))
LONG_REVIEW = EXAMPLES["sentiment"]["A long review"]
FAULTS = """() => {
  const all = (root) => [...root.querySelectorAll("*")].flatMap((n) => n.shadowRoot ? [n, ...all(n.shadowRoot)] : [n]);
  const up = (node) => node.parentElement ?? node.getRootNode().host;
  const chain = (node) => node ? [node, ...chain(up(node))] : [];
  const top = (x, y, root = document) => {
    const node = root.elementFromPoint(x, y);
    return node?.shadowRoot && node.shadowRoot !== root ? (top(x, y, node.shadowRoot) ?? node) : node;
  };
  const seen = (node) => node.checkVisibility({ visibilityProperty: true, opacityProperty: true }) && node.getBoundingClientRect().width > 2;
  const scope = document.querySelector("[role=dialog]") ?? document.querySelector("[data-testid=stMain]");
  const scrolls = (node) => node !== scope && scope.contains(node.getRootNode().host ?? node) && /auto|scroll/.test(getComputedStyle(node).overflowX);
  const faults = scope.scrollWidth > scope.clientWidth + 1 ? ["the page is too wide"] : [];
  const name = (node) => (node.ariaLabel ?? node.textContent).slice(0, 30) || node.tagName;
  const nodes = all(scope);
  const toolbars = nodes.filter((n) => n.matches(".modebar-btn, [data-testid=stElementToolbarButton]"));
  const wanted = "button, input, textarea, summary, table, h1, h2, h3, p, .gtitle, .legendtext, .cbtitle";
  for (const node of nodes.filter((n) => n.matches(wanted) && seen(n))) {
    if (toolbars.some((bar) => bar.contains(node))) continue;
    node.scrollIntoView({ block: "center", inline: "nearest" });
    const at = node.getBoundingClientRect();
    if ((at.left < -1 || at.right > innerWidth + 1) && !chain(node).some(scrolls)) faults.push(`${name(node)} is cut off`);
    const inked = document.createRange();
    inked.selectNodeContents(node);
    const own = node.matches("p, h1, h2, h3") ? inked.getBoundingClientRect() : at;
    const touches = (r) => r.left < own.right - 2 && r.right > own.left + 2 && r.top < own.bottom - 2 && r.bottom > own.top + 2;
    if (!node.closest("[data-testid=stDataFrame]") && toolbars.some((bar) => seen(bar) && touches(bar.getBoundingClientRect()))) faults.push(`${name(node)} is under a toolbar`);
    const over = top(at.left + at.width / 2, at.top + at.height / 2);
    if (node.matches("button, textarea, summary") && over && !chain(over).includes(node) && !chain(node).includes(over)) faults.push(`${name(node)} is under ${over.outerHTML.slice(0, 60)}`);
  }
  return faults;
}"""  # noqa: E501
CUT = """(lists) => lists.flatMap((list) => [...list.children]
  .filter((part) => part.getBoundingClientRect().right > list.getBoundingClientRect().right + 1)
  .map((row) => row.textContent))"""


@pytest.fixture(scope="module")
def context(browser):
    with browser.new_context(
        has_touch=True, is_mobile=browser.browser_type.name == "chromium"
    ) as own:
        yield own


@pytest.fixture(autouse=True)
def narrow(page):
    page.set_viewport_size({"width": 390, "height": 844})


def faults(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    page.wait_for_timeout(400)  # for the charts and grids, which draw after that
    return page.evaluate(FAULTS)


def test_explore_with_all_unfolded_and_numbers_that_can_be_read(visit):
    page = visit(model="sentiment")
    for title in ("Exact numbers", "Do the top words", "What if:"):  # upwards, so that none moves
        page.get_by_text(title).click()
    expect(page.locator(".js-plotly-plot")).to_have_count(2)
    assert faults(page) == []
    sizes = "(nodes) => nodes.map((node) => node.getBoundingClientRect().height)"
    assert min(page.locator(".heatmap-label text").evaluate_all(sizes)) >= 10
    page.add_style_tag(content=".st-key-examples button { margin-left: -60px; }")
    assert faults(page) != []


def test_watch_compare_and_the_tour(visit):
    assert faults(visit("watch")) == []
    page = visit("compare")
    page.get_by_text("Exact numbers").click()
    expect(page.locator(".js-plotly-plot")).to_have_count(2)
    assert faults(page) == []
    visit("tour", wait=".flow")
    for step in (1, 2, 4, 8, 13, 15):
        page.get_by_role("button", name=f"Step {step}:").click()
        expect(page.get_by_role("heading", level=1)).to_contain_text(f"{step} of")
        assert faults(page) == []


def test_dataset_and_train(visit):
    page = visit("dataset", model="sentiment")
    assert faults(page) == []
    for tab in ("Hops", "Map"):
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_role("tabpanel", name=tab).locator(".js-plotly-plot")).to_be_visible()
        assert faults(page) == []
    visit("train", wait="input[type=file]")
    page.get_by_role("button", name="Try the sample table").click()
    page.get_by_text("Advanced settings").click()
    assert faults(page) == []


def test_models_and_its_tables(visit):
    page = visit("models", wait="input[type=file]")
    assert faults(page) == []
    page.locator(".st-key-details_sentiment button").click()
    expect(page.get_by_role("dialog").locator(".js-plotly-plot")).to_have_count(3)
    assert faults(page) == []
    page.keyboard.press("Escape")
    for tab, part in (("The study", ".js-plotly-plot"), ("Does attention matter?", "table")):
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_role("tabpanel", name=tab).locator(part).first).to_be_visible()
        assert faults(page) == []


@pytest.mark.parametrize("path", ["", "compare"])
def test_the_figures_beside_the_hops_of_a_long_review_are_whole(visit, path):
    page = visit(path, model="sentiment")
    box(page).fill(LONG_REVIEW)
    expect(page.locator(".top-words").first).to_be_attached()
    for width in (390, 1440):
        page.set_viewport_size({"width": width, "height": 844})
        for name in ("What counts", "Where it looks"):
            page.get_by_role("button", name=name).click()
            assert page.locator(".after, .top-words").evaluate_all(CUT) == [], (width, name)


@pytest.mark.parametrize("width", [390, 1440])
def test_a_pinned_hops_description_covers_nothing(page, visit, width):
    page.set_viewport_size({"width": width, "height": 900})
    visit("compare", left="sentiment-strong", right="sentiment-off", hop=1, hop2=1)
    bottom = "(node) => node.getBoundingClientRect().bottom"
    below = page.locator(".square" if width < 600 else ".remarks").first
    assert page.locator(".hop-profile").first.evaluate(bottom) <= below.bounding_box()["y"]


def test_a_term_is_explained_on_a_tap(visit):
    term = visit().locator("abbr", has_text="tokens").first
    term.tap()
    assert "A token is" in term.evaluate("(node) => getComputedStyle(node, '::after').content")
