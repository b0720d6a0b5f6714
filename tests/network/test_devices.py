import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
import torch

from benchmarks import devices as benchmark
from ssa_core.network import batches, devices
from ssa_core.network.inference import InferenceNetwork
from ssa_core.store import checkpoint, registry
from tests.helpers import ROOT, metrics_of, tiny_checkpoint

BLOCKED_MODULES = "spacy streamlit plotly pandas rich typer regex platformdirs sklearn chardet"


@pytest.mark.parametrize("name", ["cuda", "mps"])
def test_a_gpu_agrees_with_the_cpu_and_writes_a_file_that_loads_anywhere(name, tmp_path):
    if name not in devices.available():
        pytest.skip(f"this machine has no {name} device")
    stored, data = tiny_checkpoint(), benchmark.synthetic(32)
    data = data._replace(texts=[text % 10 + 1 for text in data.texts])
    results, gradient = benchmark.disagreement(stored.network, devices.choose(name), data)
    assert results <= benchmark.RESULT_TOLERANCE
    assert gradient <= benchmark.GRADIENT_TOLERANCE
    stored.network.to(name)
    checkpoint.write(stored, tmp_path / "gpu.safetensors")
    assert checkpoint.read(tmp_path / "gpu.safetensors").network.device.type == "cpu"


@pytest.mark.slow
def test_the_device_command_needs_only_torch_numpy_and_safetensors():
    script = f"""
import sys
sys.modules.update(dict.fromkeys({BLOCKED_MODULES.split()}))
import ssa_core.store.checkpoint, ssa_core.store.registry, ssa_core.training.fit
from benchmarks import devices
full = devices.synthetic
devices.synthetic = lambda count: full(2)
devices.main()
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "cpu: agrees" in done.stdout


@pytest.mark.parametrize(
    ("message", "memory"),
    [
        ("DefaultCPUAllocator: not enough memory: you tried to allocate 9 bytes.", True),
        ("Invalid buffer size: 20.00 GB", True),
        ("cuDNN error: CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED", True),
        ("HIP error: invalid device function", False),
        ("miopenStatusUnknownError", False),
    ],
)
def test_each_platforms_words_for_a_failure_are_known(message, memory):
    assert devices.is_out_of_memory(RuntimeError(message)) is memory
    assert message in devices.describe_failure(RuntimeError(message))


@pytest.fixture
def kernels():
    """Those of the LSTM and the matrix product, in a program that has asked for TF32."""
    both = torch.backends.cudnn.rnn, torch.backends.cuda.matmul
    before = [kernel.fp32_precision for kernel in both]
    for kernel in both:
        kernel.fp32_precision = "tf32"
    yield both
    for kernel, precision in zip(both, before, strict=True):
        kernel.fp32_precision = precision


def test_tf32_is_off_for_our_work_whatever_the_program_chose_and_on_again_after(kernels):
    with devices.device_context(torch.device("cuda")):
        assert [kernel.fp32_precision for kernel in kernels] == ["ieee", "ieee"]
    assert [kernel.fp32_precision for kernel in kernels] == ["tf32", "tf32"]


def test_mps_takes_one_thread_at_a_time_and_has_its_cache_emptied(monkeypatch):
    emptied, inside, concurrent = [], [], []
    monkeypatch.setattr(torch.mps, "empty_cache", lambda: emptied.append(len(inside)))

    def work(_):
        with devices.device_context(torch.device("mps")):
            inside.append(1)
            time.sleep(0.0005)
            concurrent.append(len(inside))
            inside.pop()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(2 * devices.MPS_CACHE_INTERVAL)))
    assert (max(concurrent), emptied) == (1, [0, 0])


@pytest.fixture
def cuda():
    if "cuda" not in devices.available():
        pytest.skip("this machine has no cuda device")
    return devices.choose("cuda")


def test_on_cuda_a_checkpoint_gives_the_cpus_results_from_many_threads_under_tf32(cuda, kernels):
    stored = checkpoint.read(registry.path_of("sentiment"))
    on_gpu, on_cpu = (
        InferenceNetwork(stored.network, cuda),
        InferenceNetwork(stored.network, torch.device("cpu")),
    )

    def results(weights, text):
        ((_, output),) = weights.run([text])
        M = output.M[0].cpu().numpy()
        return np.concatenate(
            [output.A.cpu().ravel(), M.ravel(), weights.margin_gradient(M, 0, 1).ravel()]
        )

    texts = [text % 9_000 + 1 for text in benchmark.synthetic(32).texts]
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(partial(results, on_gpu), texts))
    for text, gpu_result in zip(texts, found, strict=True):
        np.testing.assert_allclose(
            gpu_result, results(on_cpu, text), atol=benchmark.RESULT_TOLERANCE
        )


def test_on_cuda_a_batch_that_really_runs_out_of_memory_is_halved(cuda):
    network = checkpoint.read(registry.path_of("sentiment")).network.to(cuda)
    texts = [text % 9_000 + 1 for text in benchmark.synthetic(600).texts]
    whole = metrics_of(network, texts)
    torch.cuda.empty_cache()
    room = torch.cuda.memory_reserved() + 200e6
    torch.cuda.set_per_process_memory_fraction(room / torch.cuda.mem_get_info()[1])
    try:
        sizes = [len(rows) for rows, _ in batches.run(network, texts)]
        halved = metrics_of(network, texts)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert len(sizes) > len(batches.batch_for_inference(texts, cuda))
    assert (halved.predictions == whole.predictions).all()
