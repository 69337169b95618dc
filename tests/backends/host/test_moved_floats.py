"""A float that is only moved keeps its bits, on `cpu` as on `check`."""

from pathlib import Path

import numpy as np
import pytest

import xmir
from support.host import kernel, load, results

SOURCE = Path(__file__).parents[2] / "inputs" / "host" / "moved_floats.rs"
TARGETS = {
    "cpu-O0": {"device": "cpu", "opt_level": 0},
    "cpu-O3": {"device": "cpu", "opt_level": 3},
    "check": {"device": "check"},
}


@pytest.fixture(scope="module", params=TARGETS.values(), ids=TARGETS)
def kernels(request):
    return xmir.compile(SOURCE, **request.param)


def signalling_nans(bits):
    infinities = np.array([np.inf, -np.inf] * 2, f"float{bits}").view(f"uint{bits}")
    return infinities + np.arange(1, 5, dtype=infinities.dtype)


def test_arguments_and_results_of_every_kind_of_call(kernels):
    values = [signalling_nans(bits) for bits in (16, 32, 64)]
    expected = [row.tolist() for row in values]
    kernels.moves[1, 1](*values)
    assert [row.tolist() for row in values] == expected


def test_constants(kernels):
    out = np.zeros(4, np.uint64)
    kernels.constants[1, 1](out)
    assert out.tolist() == [0x7C01, 0x7F80_0001, 0x7FF0_0000_0000_0001, 0xFF80_0001]


def test_many_live_results(kernels):
    out = np.zeros(1, np.float32)
    kernels.many_live[1, 1](1.0, out)
    assert out[0] == 150


def test_a_bfloat_that_crosses_blocks():
    body = """
      %at = llvm.getelementptr %values[%i] : (!llvm.ptr, i32) -> !llvm.ptr, bf16
      %x = llvm.load %at : !llvm.ptr -> bf16
      llvm.br ^next(%x : bf16)
    ^next(%y: bf16):
      %frozen = llvm.freeze %y : bf16
      %bits = llvm.bitcast %frozen : bf16 to i16
      %r = llvm.zext %bits : i16 to i32"""
    program = load(kernel("k", body, "%values: !llvm.ptr"), opt_level=0)
    assert results(program, "k", 256, 256, np.arange(1 << 16, dtype=np.uint16)) == list(range(1 << 16))
