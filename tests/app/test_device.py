import torch
from streamlit.testing.v1 import AppTest

from ssa_core.network import devices
from tests.helpers import ROOT


def test_when_the_gpu_fails_the_app_says_so_and_goes_on_with_the_cpu(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "app")
    from widgets import device

    def broken_unless_cpu(name):
        if name != "cpu":
            raise torch.AcceleratorError("CUDA error: unspecified launch failure")
        return torch.device("cpu")

    monkeypatch.setattr(device, "_failures", [])
    monkeypatch.setattr(devices, "present", lambda: ["cuda", "cpu"])
    monkeypatch.setattr(devices, "choose", broken_unless_cpu)
    app = AppTest.from_file(str(ROOT / "app/navigation.py"), default_timeout=60).run()
    assert not app.exception
    assert "unspecified launch failure" in app.toast[0].value
    assert app.caption[-1].value == "Running on the CPU."
    assert app.session_state["state.Visitor"].shown.label
