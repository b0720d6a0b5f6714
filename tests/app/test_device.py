import pytest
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
    monkeypatch.setattr(devices, "available", lambda: ["cuda", "cpu"])
    monkeypatch.setattr(devices, "choose", broken_unless_cpu)
    app = AppTest.from_file(str(ROOT / "app/navigation.py"), default_timeout=60).run()
    assert not app.exception
    assert "unspecified launch failure" in app.toast[0].value
    assert app.caption[-1].value == "Running on the CPU."
    assert app.session_state["state.Visitor"].result.label


@pytest.mark.parametrize(
    ("present", "asked", "wanted"),
    [("mps", "", "cpu"), ("mps", "mps", "mps"), ("cuda", "", "cuda"), ("cuda", "cpu", "cpu")],
)
def test_pages_take_mps_only_when_told_to(monkeypatch, present, asked, wanted):
    monkeypatch.syspath_prepend(ROOT / "app")
    from widgets import device

    monkeypatch.setattr(devices, "available", lambda: [present, "cpu"])
    monkeypatch.setenv("SSA_DEVICE", asked)
    assert device.current() == wanted


def test_ssa_app_refuses_a_device_before_it_serves(ssa):
    assert "There is no device" in ssa("app", "--device", "cuda:99").err
