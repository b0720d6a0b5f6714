from playwright.sync_api import expect

from tests.browser.helpers import upload

REVIEWS = [
    "The pasta was bland and the service was slow.",
    "The soup was bland but our waiter was kind.",
    "Great pizza but the service was rude.",
]


def test_from_a_row_to_its_nearest_by_one_hop_and_then_from_a_typed_text(visit):
    page = visit("dataset", model="aspects")
    page.get_by_role("radio", name="Upload").click()
    upload(page, "\n".join(["text", *REVIEWS]))
    listed, query = page.locator(".listed"), page.locator(".query-text")
    expect(listed).to_have_count(3)
    page.get_by_role("button", name="Find similar").click()
    expect(query).to_have_text(f"Nearest to line 2 {REVIEWS[0]}")
    page.get_by_role("radio", name="5 service").click()
    expect(query.locator("mark")).to_have_text(["service"])
    expect(listed.locator("mark")).to_have_text(["service", "waiter"])

    listed.last.click()  # which shows its hops, and starts no new search
    expect(listed.last).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".pane .text")).to_contain_text("soup")
    expect(query).to_contain_text(REVIEWS[0])

    box = page.get_by_role("textbox", name="Search by meaning")
    box.fill("Great <b>pizza</b>")
    box.press("Enter")
    expect(query).to_have_text("Nearest to Great <b>pizza</b>")
    expect(page.get_by_text("nothing of its kind in the query")).to_be_visible()
    expect(listed).to_have_count(3)
    page.get_by_role("button", name="Find similar").click()
    expect(box).to_have_value("")
    expect(listed).to_have_count(2)
