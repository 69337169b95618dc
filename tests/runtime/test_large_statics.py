"""Zeros in a static take no room at any stage, and the bytes among them arrive."""

import subprocess
import sys

import numpy as np
import pytest

import xmir
from support.runtime import INPUTS, compiled

SOURCE = INPUTS / "large_statics.rs"


def test_values(device):
    kernels = xmir.compile(SOURCE, device=device)
    out = np.zeros(7, np.uint32)
    for launches in (1, 2):
        kernels.plain[1, 1](0, out)
        assert out.tolist() == [launches, 2 * launches, 3 * launches, 4, 7 + launches, 8, 0x109]
    kernels.evaluated[1, 1](0, out[:6])
    assert out[:6].tolist() == [11, 12, 0, 1, 1, 11]
    kernels.constructed[1, 1](9, out[:6])
    assert out[:6].tolist() == [5, 3, 0, 0, 1, 1]


@pytest.mark.parametrize(
    ("static", "message"),
    [
        ("[(u8, &u8); 1 << 20] = unsafe { core::mem::zeroed() }", "null reference"),
        (
            "[u8; 1 << 20] = { const fn make() -> [u8; 1 << 20] { [0.5; 1 << 20] } make() }",
            "mismatched types",
        ),
        ("[u8; 1 << 20] = { fn make() -> [u8; 1 << 20] { [0; 1 << 20] } make() }", "non-const function"),
    ],
)
def test_rustc_still_rejects_what_is_invalid(static, message):
    source = (
        f"static S: {static}; #[cuda_device::kernel] pub fn k(i: usize) {{ core::hint::black_box(S[i]); }}"
    )
    with pytest.raises(xmir.CompileError, match=message):
        xmir.emit(source, "mlir")


def test_a_saved_module_keeps_the_values(native_device, tmp_path):
    xmir.save(compiled("large_statics", native_device), tmp_path / "saved")
    out = np.zeros(7, np.uint32)
    xmir.load(tmp_path / "saved", device=native_device).plain[1, 1](0, out)
    assert out.tolist() == [1, 2, 3, 4, 8, 8, 0x109]


def test_check_finds_a_read_of_what_is_uninitialised():
    source = """
        static mut S: core::mem::MaybeUninit<[u32; 1 << 20]> = core::mem::MaybeUninit::uninit();
        #[cuda_device::kernel] pub fn k(out: &mut u32) { *out = unsafe { *(&raw const S).cast::<u32>().add(9) } }
        """
    with pytest.raises(xmir.UndefinedBehavior, match="uninitialised"):
        xmir.compile(source, device="check").k[1, 1](np.zeros(1, np.uint32))


@pytest.mark.parametrize("host", ["cpu", "check"])
def test_no_process_ever_holds_their_bytes(host):
    """There are eight of 200 MB. A process that wrote even one out would have more than 200 MB resident."""
    script = f"""
import resource, numpy, xmir
kernels = xmir.compile({str(SOURCE)!r}, device={host!r}, cfg=["huge"])
kernels.plain[1, 1](0, numpy.zeros(7, "u4"))
print(len(kernels.plain.ptx))
# `getrusage` would count the peak of pytest, from which this process was forked.
own = next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(max(own, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss))
"""
    compiled("large_statics", "check")  # Building the exporter takes more.
    printed = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    ptx_bytes, resident_kib = map(int, printed.split())
    assert ptx_bytes < 100_000
    assert resident_kib < 200_000
