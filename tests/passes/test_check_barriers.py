"""The warning at a divergent barrier, on each device, and what such a barrier then does."""

import warnings
from pathlib import Path

import numpy as np
import pytest

import xmir

CONVERGENT = Path(__file__).parents[1] / "inputs" / "convergent.rs"
DIVERGENT = """#![forbid(unsafe_code)]
use cuda_device::{DisjointSlice, kernel, thread};

#[kernel]
pub fn uneven(x: &[u32], n: u32, mut out: DisjointSlice<u32>) {
    let i = thread::threadIdx_x();
    if i >= n {
        return;
    }
    let mut sum = 0;
    for step in 0..1 + i % 5 {
        thread::sync_threads();
        sum += x[step as usize];
    }
    *out.get_mut(thread::index_1d()).unwrap() = sum;
}
"""


def uneven(device, **options):
    with pytest.warns(xmir.KernelWarning, match="possibly divergent barrier") as caught:
        kernel = xmir.compile(DIVERGENT, device=device, **options).uneven
    return kernel, [warning.message.diagnostic for warning in caught]


@pytest.mark.parametrize("device", ["cpu", "check"])
def test_ordinary_code_draws_no_warning(device):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        xmir.compile(CONVERGENT, device=device, opt_level=0)
    assert [str(warning.message) for warning in caught] == []


@pytest.mark.parametrize(
    ("device", "options"),
    [
        ("cpu", {}),
        ("check", {}),
        ("cuda", {"arch": "sm_75"}),
        ("cuda", {"arch": "sm_90", "opt_level": 0}),
        ("cuda", {"arch": "sm_90", "backend": "libnvvm"}),
    ],
)
def test_the_warning_is_the_same_everywhere_and_from_the_cache(device, options):
    for _ in range(2):
        kernel, (warning,) = uneven(device, **options)
        assert [each.position.line for each in (warning, *warning.notes)] == [12, 11, 6]
    if device == "cuda":
        assert "barrier.sync" in kernel.ptx and "bar.sync" not in kernel.ptx


@pytest.mark.parametrize(
    ("device", "options"),
    [
        ("cpu", {}),
        pytest.param("cuda", {}, marks=pytest.mark.gpu),
        pytest.param("cuda", {"backend": "libnvvm"}, marks=pytest.mark.gpu),
    ],
)
def test_threads_that_have_left_are_not_waited_for(device, options):
    x, out = np.array([1, 2, 4, 8, 16], np.uint32), np.zeros(128, np.uint32)
    uneven(device, **options)[0][1, 128](x, 77, out)
    assert out.tolist() == [(2 << i % 5) - 1 if i < 77 else 0 for i in range(128)]


def test_check_reports_it():
    with pytest.raises(xmir.UndefinedBehavior, match=r":12:.*divergent"):
        uneven("check")[0][1, 8](np.ones(5, np.uint32), 8, np.zeros(8, np.uint32))
