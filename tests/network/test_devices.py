import subprocess
import sys

import pytest

from benchmarks import devices as benchmark
from ssa_core.network import devices
from ssa_core.store import checkpoint
from tests.helpers import ROOT, tiny_checkpoint

OTHERS = "spacy streamlit plotly pandas rich typer regex platformdirs sklearn charset_normalizer"


@pytest.mark.parametrize("name", ["cuda", "mps"])
def test_a_gpu_agrees_with_the_cpu_and_writes_a_file_that_loads_anywhere(name, tmp_path):
    if name not in devices.present():
        pytest.skip(f"this machine has no {name} device")
    stored, data = tiny_checkpoint(), benchmark.synthetic(32)
    data = data._replace(texts=[text % 10 + 1 for text in data.texts])
    results, gradient = benchmark.disagreement(stored.network, devices.choose(name), data)
    assert results <= benchmark.RESULT_TOLERANCE
    assert gradient <= benchmark.GRADIENT_TOLERANCE
    stored.network.to(name)
    checkpoint.write(stored, tmp_path / "gpu.safetensors")
    assert checkpoint.read(tmp_path / "gpu.safetensors").network.device.type == "cpu"


def test_the_device_command_needs_only_torch_numpy_and_safetensors():
    script = f"""
import sys
sys.modules.update(dict.fromkeys({OTHERS.split()}))
import ssa_core.store.checkpoint, ssa_core.store.shelf, ssa_core.training.fit
from benchmarks import devices
full = devices.synthetic
devices.synthetic = lambda count: full(2)
devices.main()
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "cpu: agrees" in done.stdout
