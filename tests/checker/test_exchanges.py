"""Threads may exchange data through a `&mut` kernel parameter, and `check` reports only a real race on it."""

import re
from pathlib import Path

import numpy as np
import pytest

import xmir

FILE = Path(__file__).parents[1] / "inputs" / "exchanges.rs"
SCANS = re.findall(r"pub fn (scan_\w+)", FILE.read_text())
VALUES = np.array([3, 1, 4, 1, 5, 9, 2, 6], np.uint32)


@pytest.fixture(scope="module")
def checked():
    return xmir.compile(FILE, device="check")


@pytest.fixture(scope="module", params=["check", "cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def kernels(request, checked):
    return checked if request.param == "check" else xmir.compile(FILE, device=request.param)


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("name", SCANS)
def test_what_check_passes_is_compiled_right(kernels, name, seed):
    values = VALUES.copy()
    kernels[name][1, 8].configure(seed=seed)(values)
    assert list(values) == list(VALUES.cumsum())


def test_a_reference_inside_a_struct(kernels):
    values = VALUES.copy()
    kernels.in_a_struct[1, 8]({"bias": 10, "values": values})
    assert list(values) == list(VALUES.cumsum() + 10)


def test_a_histogram_without_atomics_is_a_race(checked):
    bins = np.zeros(10, np.uint32)
    checked.histogram[1, 3](VALUES, bins)
    assert list(np.flatnonzero(bins)) == [1, 3, 4]
    with pytest.raises(xmir.UndefinedBehavior, match="data race on the argument `bins` at offset 4"):
        checked.histogram[1, 8](VALUES, bins)


def test_a_barrier_orders_only_its_own_block_and_what_comes_before_it(checked):
    with pytest.raises(xmir.UndefinedBehavior, match="data race"):
        checked.scan_in_a_helper[2, 8](VALUES.copy())
    with pytest.raises(xmir.UndefinedBehavior, match="data race"):
        checked.one_barrier_too_few[1, 8](VALUES.copy())


def test_tree_borrows_still_hold_within_each_thread(checked):
    with pytest.raises(xmir.UndefinedBehavior, match="write through a tag that is Disabled"):
        checked.two_references_in_one_thread[1, 8](VALUES.copy())
