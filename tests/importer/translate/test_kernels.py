"""Kernel parameters, address spaces, barriers and orderings: in the results, and in the PTX."""

import functools
import re

import numpy as np
import pytest

import xmir
from support.cases import INPUTS

SOURCE = INPUTS / "kernels.rs"


@functools.cache
def compiled(device):
    return xmir.compile(SOURCE, device=device)


@pytest.fixture(scope="module")
def ptx():
    return xmir.emit(SOURCE, "ptx")


def entry(ptx, name):
    return re.search(rf"\.entry {name}\(.*?^}}", ptx, re.DOTALL | re.MULTILINE)[0]


def test_aggregates_and_wide_integers_arrive_intact(device):
    out = np.zeros(5, np.uint64)
    compiled(device).aggregates[1, 1](1, (10, 14), 2, (-1, 9 << 64), [5, 0, 0, 6 << 64], out)
    assert out.tolist() == [3, 4, (1 << 64) - 1, 8, 11]


def test_aggregates_are_read_from_parameter_space_at_rusts_alignment(ptx):
    code = entry(ptx, "aggregates")
    assert re.findall(r"\.param \.align (\d+) \.b8 \w+\[(\d+)\]", code) == [
        ("16", "16"),
        ("16", "32"),
        ("16", "64"),
    ]
    assert ".local" not in code


def test_shared_statics_chosen_at_run_time(device):
    x, out = np.arange(32, dtype=np.uint32) ** 2 // 3, np.zeros(32, np.uint32)
    compiled(device).shared_in_a_branch[1, 32](x, out)
    assert out.tolist() == (x[::-1] * 3).tolist()


def test_a_barrier_between_equal_tests_holds_all_threads(device):
    out = np.zeros(64, np.uint32)
    compiled(device).same_test_around_a_barrier[1, 64](out)
    assert out.tolist() == [1] + [7] * 63


def test_a_barrier_between_equal_tests_is_not_copied(ptx):
    assert len(re.findall(r"\bbar(rier)?\.sync", entry(ptx, "same_test_around_a_barrier"))) == 1


def test_a_panic_does_not_strand_threads_at_a_barrier(device):
    launch, out = compiled(device).panic_before_a_barrier[1, 64], np.zeros(64, np.uint32)
    with pytest.raises(xmir.KernelPanic, match="too many threads"):
        launch(40, out)
    launch(64, out)
    assert out.all()


def test_a_trap_does_not_fall_through(ptx):
    assert "trap;" in entry(ptx, "panic_before_a_barrier")
    # Only from this version on does ptxas know that nothing follows a trap.
    assert tuple(map(int, re.search(r"\.version (\d+)\.(\d+)", ptx).groups())) >= (8, 3)


def test_orderings_and_fences_reach_the_ptx(ptx):
    assert not re.search(r"fence|membar|acq", entry(ptx, "relaxed"))
    assert re.search(r"fence\.sc\.sys.*(atom|red)\.", entry(ptx, "sequential"), re.DOTALL)
    assert re.search(r"fence\.acq\w*\.sys", entry(ptx, "fenced"))


def test_a_table_too_large_for_constant_memory(device, ptx):
    assert re.search(r"\.global .*LARGE", ptx)
    out = np.zeros(1, np.uint32)
    compiled(device).large_table[1, 1](19_999, out)
    assert out[0] == 5


@pytest.mark.gpu
def test_indexes_pass_two_to_the_32():
    kernels, size = compiled("cuda"), (1 << 32) + 1000
    torch = pytest.importorskip("torch")
    data = torch.zeros(size, dtype=torch.uint8, device="cuda")
    kernels.mark_each[-(-size // 1024), 1024](data)
    assert data[-2000:].tolist() == [i % 251 for i in range(size - 2000, size)]
    at, out = np.array([5, (1 << 32) - 1, 1 << 32, size - 1], np.uint64), np.zeros(4, np.uint8)
    kernels.gather[1, 1](data, at, out)
    assert out.tolist() == (at % 251).tolist()
    with pytest.raises(xmir.KernelPanic, match="index out of bounds"):
        kernels.gather[1, 1](data, at + 1, out)


@pytest.mark.parametrize("opt_level", [0, 3])
def test_the_printed_text_reads_back_unchanged(opt_level):
    text = xmir.emit(SOURCE, "mlir", opt_level=opt_level)
    assert xmir.emit(text, "mlir") == text


def test_a_wrong_edit_of_the_printed_text_is_reported_at_its_own_line():
    text = xmir.emit(SOURCE, "mlir")
    fact = re.search(r"nonnull, align = \d+", text)
    line = text.count("\n", 0, fact.start()) + 1
    with pytest.raises(xmir.CompileError, match=rf"^<string>:{line}:\d+: error: .* power of two"):
        xmir.emit(text.replace(fact[0], "nonnull, align = 3", 1), "mlir")
