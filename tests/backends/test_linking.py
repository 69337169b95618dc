"""Rust kernels that call CUDA C++ device functions."""

import shutil
import subprocess

import numpy as np
import pytest

import xmir
from xmir import loading, pipeline
from xmir.backends.tools import NVJITLINK
from xmir.importer import RustSource
from xmir.options import Options

needs_tools = pytest.mark.skipif(
    not (shutil.which("nvcc") and NVJITLINK.locate()), reason="no nvcc or no nvJitLink"
)

RUST = """use cuda_device::{DisjointSlice, kernel, thread};
unsafe extern "C" {
    fn weighted_sum(values: *const f32, count: u32, weight: f32) -> f32;
    fn widen(small: i8, other: u16) -> i32;
}
#[kernel]
pub fn sums(x: &[f32], mut out: DisjointSlice<f32>) {
    let index = thread::index_1d();
    let i = index.get();
    if let Some(out) = out.get_mut(index) {
        *out = unsafe { weighted_sum(x.as_ptr(), i as u32, 0.5) };
        *out += unsafe { widen(-(i as i8), 65535 - i as u16) } as f32;
    }
}
"""
CUDA = """
extern "C" __device__ float weighted_sum(const float *values, unsigned count, float weight) {
    float sum = 0;
    for (unsigned i = 0; i < count; ++i) sum += values[i];
    return sum * weight;
}
extern "C" __device__ int widen(signed char small, unsigned short other) { return small + other; }
"""
KINDS = {
    "ltoir": ["-ltoir", "-dlto", "-arch=sm_90"],
    "ptx": ["-ptx", "-arch=sm_90"],
    "o": ["-c", "-arch=sm_90"],
}


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("linking")
    (folder / "helpers.cu").write_text(CUDA)

    def compile_(kind):
        path = folder / f"helpers.{kind}"
        if not path.exists():
            subprocess.run(
                ["nvcc", "-rdc=true", *KINDS[kind], "helpers.cu", "-o", path], cwd=folder, check=True
            )
        return [str(path)]

    return compile_


def test_lto_ir_is_not_text():
    assert xmir.emit(RUST, "ltoir").startswith(b"\xed\x43\x4e\x7f")


def test_a_missing_function_is_reported_at_its_call():
    with pytest.raises(xmir.CompileError, match=r":11:\d+: error: .*weighted_sum"):
        xmir.emit(RUST, "cubin")


@needs_tools
@pytest.mark.parametrize("backend", ["llvm", "libnvvm"])
@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_file_links_and_reports_registers(compiled, kind, backend):
    options = Options(backend=backend, link=tuple(compiled(kind)))
    code = pipeline.for_cuda(loading.load(RustSource(RUST, "sums.rs"), options).module, options)
    assert code.resources["sums"][0] > 0


@needs_tools
def test_lto_inlines_the_other_language(compiled):
    cubin = xmir.emit(RUST, "cubin", backend="libnvvm", link=compiled("ltoir"))
    assert b".text.sums" in cubin and b".text.weighted_sum" not in cubin


@needs_tools
def test_ptx_is_linked_as_calls(compiled):
    assert b".text.weighted_sum" in xmir.emit(RUST, "cubin", link=compiled("ptx"))


@pytest.mark.skipif(not NVJITLINK.locate(), reason="no nvJitLink")
@pytest.mark.parametrize(
    ("name", "contents", "message"),
    [
        ("absent.ptx", None, "absent.ptx: error: cannot read"),
        ("source.cu", CUDA, "source.cu: error: expected a file to link that ends in"),
        ("junk.ltoir", "junk", "nvJitLink"),
        ("empty.ptx", ".version 8.0\n.target sm_90\n.address_size 64\n", r":1[12]:\d+: error: nvJitLink: .*"),
    ],
)
def test_a_bad_file_to_link_is_refused(tmp_path, name, contents, message):
    if contents:
        (tmp_path / name).write_text(contents)
    with pytest.raises(xmir.CompileError, match=message):
        xmir.emit(RUST, "cubin", link=[str(tmp_path / name)])


@pytest.mark.gpu
@needs_tools
@pytest.mark.parametrize("backend", ["llvm", "libnvvm"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_linked_kernel_runs(compiled, kind, backend):
    kernels = xmir.compile(RUST, device="cuda", backend=backend, link=compiled(kind))
    out = np.zeros(5, np.float32)
    kernels.sums[1, 32](np.arange(1, 6, dtype=np.float32), out)
    assert out.tolist() == [i * (i + 1) / 4 + 65535 - 2 * i for i in range(5)]
    assert kernels.sums.registers > 0
