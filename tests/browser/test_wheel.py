import subprocess
import sys
import zipfile
from pathlib import PurePath

from playwright.sync_api import expect

from scripts import driver
from ssa_core.store import registry
from tests.browser.helpers import go_to, tokens
from tests.helpers import ROOT


def test_a_wheel_holds_one_package_and_serves_the_same_app_under_a_base_path(page, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    wheel = zipfile.ZipFile(next(tmp_path.glob("*.whl")))
    assert {name.split("/")[0] for name in wheel.namelist() if "dist-info" not in name} == {
        "ssa_core"
    }
    stored = {PurePath(name).stem for name in wheel.namelist() if name.endswith(".safetensors")}
    assert stored == {*registry.built_in(), "frames"}
    wheel.extractall(tmp_path)  # the server starts in this folder, so this copy is the one imported
    script = "from ssa_core.cli import main; assert main.app.bundled_folder('app').name == '_app'"
    script += "; main.main()"
    base_path = "--server.baseUrlPath=a/base"
    with driver.serve(tmp_path, [sys.executable, "-c", script, "app", base_path]) as server:
        page.goto(f"{server.url}/a/base")
        expect(tokens(page)).to_have_count(12, timeout=60_000)
        assert f"URL: {server.url}" in server.log.read_text()  # loopback only: its config was found
        assert "Network URL" not in server.log.read_text()
        assert page.evaluate("ssaCodeUrl").startswith(f"{server.url}/a/base/")
        page.wait_for_function("ssaTab.previews.connection.socket?.readyState === WebSocket.OPEN")
        go_to(page, "Watch")
        expect(page.get_by_role("slider")).to_have_count(2)
        go_to(page, "Models")
        page.get_by_role("tab", name="The study").click()
        expect(page.locator(".js-plotly-plot")).to_have_count(6)
        page.goto("about:blank")
