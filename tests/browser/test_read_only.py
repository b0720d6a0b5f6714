import sys

from playwright.sync_api import expect

from scripts import driver
from tests.browser.helpers import alert, go_to, tokens


def test_a_read_only_demo_shows_everything_and_stores_nothing(page, tmp_path, tiny_file):
    command = [
        sys.executable,
        "-c",
        "from ssa_core.cli.main import main; main()",
        "app",
        "--read-only",
    ]
    with driver.serve(tmp_path, command) as server:
        server.home.mkdir()
        tiny_file.rename(server.home / tiny_file.name)
        page.goto(server.url)
        expect(tokens(page)).to_have_count(12, timeout=60_000)
        go_to(page, "Train")
        expect(alert(page)).to_contain_text("read-only demo")
        expect(page.locator("input[type=file]")).to_have_count(0)
        go_to(page, "Models")
        expect(page.get_by_text("This demo has no transformer for sentiment")).to_be_visible()
        page.locator(".st-key-details_tiny button").click()
        expect(page.get_by_role("dialog")).to_contain_text("Settings")
        expect(page.get_by_role("button", name="Remove")).to_have_count(0)
        expect(page.locator("input[type=file]")).to_have_count(0)
        page.goto("about:blank")
