"""The examples that people copy. Each driver checks its own results, and no kernel may draw a warning."""

import runpy

import pytest

import xmir
from support import ROOT

pytestmark = pytest.mark.filterwarnings("error::xmir.KernelWarning")

SMALL = {
    "scan": {"count": 150, "threads": 3},
    "radix_sort": {"count": 270, "dtype": "uint8"},
    "stencil": {"shape": (4, 5, 7), "steps": 2},
    "monte_carlo": {"pairs": 90, "launches": [(2, 35)]},
}
"""For `check`, which is an interpreter."""


def run(name, device, capsys, **sizes):
    runpy.run_path(str(ROOT / "examples" / name / f"{name}.py"))["main"](device, **sizes)
    return capsys.readouterr().out


@pytest.mark.parametrize("name", SMALL)
def test_it_agrees_with_numpy(name, device, capsys):
    sizes = SMALL[name] if device == "check" else {}
    assert "agree with NumPy's" in run(name, device, capsys, **sizes)


def test_rms_norm_agrees_with_pytorch(native_device, capsys):
    pytest.importorskip("torch")
    assert run("rms_norm", native_device, capsys).count("agree with PyTorch's") == 3


@pytest.mark.parametrize("name", ["scan", "radix_sort"])
@pytest.mark.parametrize("count", [0, 1, 1024])
def test_arrays_at_the_edges_of_a_tile(name, count, native_device, capsys):
    assert "agree with NumPy's" in run(name, native_device, capsys, count=count)


@pytest.mark.parametrize(
    ("name", "instances"),
    [
        ("scan", ["total_tiles::<i32>", "scan_tiles::<i32>"]),
        ("radix_sort", ["count::<u32>", "scatter::<u32>"]),
        ("stencil", ["diffuse::<f32>"]),
        ("monte_carlo", []),
        ("rms_norm", ["forward::<bf16, 2>", "backward::<bf16, 2>"]),
    ],
)
def test_it_is_safe_and_its_code_for_a_gpu_stays_in_registers(name, instances):
    source = ROOT / "examples" / name / f"{name}.rs"
    assert "#![forbid(unsafe_code)]" in source.read_text().splitlines()
    kernels = xmir.compile(source, device="cuda", arch="sm_90", instantiate=instances)
    assert {kernels[kernel].local_bytes for kernel in instances or kernels} == {0}
