"""No visitor's table takes a demo down."""

import gzip
import sys

import pytest
from playwright.sync_api import expect

from scripts import driver
from tests.browser.helpers import alert, tokens, upload
from tests.helpers import ROOT

SMALL_DEMO = f"""
import sys
sys.path.insert(0, {str(ROOT / "app")!r})
import memory_quota as quota
quota.DEMO_TABLE_BYTES, quota.DEMO_BYTES, quota.SECONDS_AWAY = 2_000_000, 3_000_000, 1
quota.DEMO_PNG_PIXELS = 1_000_000
from ssa_core.cli.main import main
main()
"""


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    command = [sys.executable, "-c", SMALL_DEMO, "app", "--read-only"]
    with driver.serve(tmp_path_factory.mktemp("demo"), command) as demo:
        yield demo


def table(rows):
    return gzip.compress(("text,notes\n" + f"A fine stay,{'1' * 90_000}\n" * rows).encode())


def test_a_demo_refuses_a_png_past_its_own_limit_and_says_so_with_the_menu_closed(visit):
    page = visit()
    expect(tokens(page).first).to_be_visible()
    page.locator("[data-format=png]").dispatch_event("click")
    expect(page.get_by_text("the limit is 1 million")).to_be_visible()


def test_a_demo_bounds_one_table_and_all_together_and_frees_a_closed_tabs(context, visit, server):
    page = visit("dataset", wait="[role=radio]")
    with context.new_page() as other:
        other.goto(f"{server.url}/dataset")
        for tab in (other, page):
            tab.get_by_role("radio", name="Upload").click(timeout=60_000)
        upload(other, table(20), "first.csv.gz")
        expect(other.get_by_text("20 rows")).to_be_visible()
        upload(page, table(30), "large.csv.gz")
        expect(alert(page)).to_contain_text("limit of 2 MB")
        upload(page, table(20), "second.csv.gz")
        expect(alert(page)).to_contain_text("There is no room for this now")
    for _ in range(30):
        page.get_by_role("button", name="Try again").click()
        page.wait_for_timeout(1000)
        if not page.get_by_role("button", name="Try again").count():
            break
    expect(page.get_by_text("20 rows")).to_be_visible()
