"""A variant that has left its checks to the launcher runs no launch that needs them."""

import json
import random
import struct

import numpy as np
import pytest

import xmir
from xmir.analysis.interfaces.questions import PREDICATES, Computation, Operator
from xmir.analysis.intervals import Interval, apply, possible_outcomes, truth_of
from xmir.launch_tests import OPERATIONS, LaunchTests
from xmir.runtime.variants import MOST_RETRIES

SOURCE = """
use cuda_device::{kernel, thread};

#[kernel]
pub fn pool(image: &[u32], out: &mut [u32], width: usize, height: usize, side: usize) {
    let (i, columns) = (thread::index_1d().get(), width / side);
    if i < columns * (height / side) {
        for dy in 0..side {
            for dx in 0..side {
                out[i] += image[(i / columns * side + dy) * width + i % columns * side + dx];
            }
        }
    }
}

#[kernel]
pub fn choose(a: &[u32], b: &[u32], c: &[u32], out: &mut [u32], which: u32) {
    let i = thread::index_1d().get();
    out[i] = match which { 0 => a[i], 1 => b[i] + 1, _ => c[i] + 2 };
}
"""


@pytest.fixture(scope="module", params=["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def kernels(request):
    return xmir.compile(SOURCE, request.param, specialize=True)


def test_a_launch_that_fits_runs_code_with_no_check_of_an_index():
    pool = xmir.compile(SOURCE, "cuda", arch="sm_90").pool
    arrays = np.zeros(63, np.uint32), np.zeros(7, np.uint32)
    assert "__xmir_panic" in pool.ptx
    assert "__xmir_panic" not in pool._variant_for(1, 7, *arrays, 21, 3, 3).ptx
    assert "__xmir_panic" in pool._variant_for(1, 7, arrays[0][:62], arrays[1], 21, 3, 3).ptx


def test_one_element_short_still_panics_and_the_next_launch_is_right(kernels):
    image, expected = np.arange(63, dtype=np.uint32), np.arange(63).reshape(3, 7, 3).sum((0, 2))
    for _ in range(2):
        out = np.zeros(7, np.uint32)
        kernels.pool[1, 7](image, out, 21, 3, 3)
        assert out.tolist() == expected.tolist()
        out = np.zeros(7, np.uint32)
        with pytest.raises(xmir.KernelPanic, match=r":10:.*index out of bounds") as raised:
            kernels.pool[1, 7](image[:62], out, 21, 3, 3)
        assert raised.value.thread == (6, 0, 0)
        assert out[6] == expected[6] - 62
    with pytest.raises(xmir.KernelPanic, match="divide by zero"):
        kernels.pool[1, 7](image, out, 21, 3, 0)


def test_a_slice_that_the_launch_does_not_use_may_be_short(kernels):
    full, short = np.arange(5, dtype=np.uint32), np.zeros(1, np.uint32)
    for which in [0, 1, 2] * MOST_RETRIES:
        out = np.zeros(5, np.uint32)
        kernels.choose[1, 5](*(full if each == which else short for each in range(3)), out, which)
        assert out.tolist() == (full + which).tolist()


def folded(name, operands, width):
    """By the range analysis, which is exact on constants. None where it does not say."""
    intervals = [Interval.between(each, each, width) for each in operands]
    if name[-2:] in PREDICATES:
        signed = name[0] == "s"
        outcomes = possible_outcomes(*intervals, signed=signed)
        return truth_of(PREDICATES[name[-2:]]._replace(signed=signed), outcomes).constant
    result = apply(Computation(Operator[name.upper()]), intervals, width)
    return result and result.constant


@pytest.mark.parametrize("name", sorted(set(OPERATIONS) - {"select", "ucast", "scast"}))
def test_formulas_compute_what_the_machine_does(name):
    rng, compared = random.Random(name), 0
    for _ in range(200):
        edges = [0, 1, 2, 7, 31, 2**31 - 1, 2**31, 2**32 - 1, rng.getrandbits(32)]
        lhs, rhs = rng.choice(edges), rng.choice(edges[1:5] if "sh" in name else edges[1:])
        if (expected := folded(name, (lhs, rhs), 32)) is not None:
            result = [name, 32, 32, ["slot", 0], ["slot", 1]]
            equal = [["sum", result, -expected], ["sum", ["product", -1, result], expected]]
            tests = LaunchTests(
                json.dumps({0: [equal], 1: [[["sum", result, -expected - 1]]]}), [(0, 4), (4, 4)]
            )
            assert tests.failing((1, 1, 1), (1, 1, 1), struct.pack("II", lhs, rhs)) == (1,), (lhs, rhs)
            compared += 1
    assert compared > 20


def test_a_stored_test_is_never_run_as_text():
    with pytest.raises(ValueError, match="expected a formula"):
        LaunchTests(json.dumps({0: [["print(1)"]]}), [])
