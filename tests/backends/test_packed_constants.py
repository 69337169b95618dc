"""A packed field of a constant that is copied to the stack, which libNVVM would load as if it were aligned."""

import re

import numpy as np
import pytest

import xmir

SOURCE = """
#[derive(Clone, Copy)] #[repr(C, packed)] struct Row(u8, u32);
const ROWS: [Row; 4] = [Row(1, 10), Row(2, 20), Row(3, 30), Row(4, 40)];
static FIRST: &Row = &ROWS[0];
#[cuda_device::kernel]
pub fn pick(index: usize, out: &mut u32) {
    let rows = ROWS;
    *out = (&rows)[index % 4].1 + core::hint::black_box(&FIRST).0 as u32;
}
"""


def test_the_field_is_loaded_by_bytes():
    ptx = xmir.emit(SOURCE, "ptx", backend="libnvvm")
    assert len(re.findall(r"ld\.global\S*\.u8", ptx)) >= 4
    assert not re.search(r"ld\.global\S*\.u32", ptx)


@pytest.mark.gpu
@pytest.mark.parametrize("backend", ["llvm", "libnvvm"])
def test_the_gpu_reads_it(backend):
    kernels, out = xmir.compile(SOURCE, "cuda", backend=backend), np.zeros(1, np.uint32)
    for index in range(4):
        kernels.pick[1, 1](index, out)
        assert out[0] == 10 * index + 11
