"""Arrays and parameters stay out of local memory, memory moves by words, and the results are right."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import xmir

INPUTS = Path(__file__).parents[1] / "inputs" / "memory"
THREADS = 64


@cache
def compiled(name, device):
    """On `cpu` too, through the GPU's passes."""
    return xmir.compile(INPUTS / f"{name}.rs", device, specialize=True)


@cache
def for_gpu(name):
    return xmir.compile(INPUTS / f"{name}.rs", "cuda", arch="sm_90")


def assigned(array, where, values):
    array = array.copy()
    array[where] = values
    return array


ARRAYS = {
    "sort_bytes": (np.uint8, 9, lambda a, i, j: np.sort(a)),
    "sort_floats": (np.float32, 9, lambda a, i, j: np.sort(a)),
    "sort_many": (np.float32, 25, lambda a, i, j: np.sort(a)),
    "sort_few": (np.float32, 5, lambda a, i, j: np.sort(a)),
    # `core` sorts so few by insertion, which keeps equal elements in their order.
    "sort_by_parity": (np.uint32, 7, lambda a, i, j: sorted(a, key=lambda x: x % 2)),
    "swap": (np.float64, 8, lambda a, i, j: assigned(a, [i, j], a[[j, i]])),
    "map": (np.uint32, 16, lambda a, i, j: a + i),
    "build": (np.uint32, 12, lambda a, i, j: a[::-1]),
    "rotate": (np.uint32, 8, lambda a, i, j: np.roll(a, -3)),
    "reverse": (np.uint16, 9, lambda a, i, j: a[::-1]),
    "copy_half": (np.uint32, 8, lambda a, i, j: [*a[4:], *a[4:]]),
    "copy_some": (np.uint32, 6, lambda a, i, j: [*a[6 - i :], *a[i:]]),
    "shift": (np.uint32, 8, lambda a, i, j: [a[0], *a[:7]]),
    "scan": (np.uint32, 8, lambda a, i, j: np.cumsum(a)),
    "index": (np.float32, 3, lambda a, i, j: assigned(a, j, a[j] + a[i])),
    "count": (np.uint32, 4, lambda a, i, j: np.bincount(a % 4, minlength=4)),
}


@pytest.mark.parametrize("name", ARRAYS)
def test_small_arrays_stay_in_registers(name):
    assert getattr(for_gpu("arrays"), name).local_bytes == 0


@pytest.mark.parametrize("name", ARRAYS)
def test_small_arrays_hold_the_right_values(name, native_device):
    dtype, length, expected = ARRAYS[name]
    random = np.random.default_rng(1)
    before = random.integers(0, 30, (THREADS, length)).astype(dtype)
    before[0].sort()
    before[1] = np.arange(length)[::-1]
    indices, arrays = random.integers(0, length, (THREADS, 2), np.uint32), before.copy()
    getattr(compiled("arrays", native_device), name)[1, THREADS](arrays, indices)
    np.testing.assert_array_equal(arrays, [expected(a, *at) for a, at in zip(before, indices, strict=True)])


@pytest.mark.parametrize("place", [0, 4, 8])
def test_a_comparison_that_panics_still_does(place):
    arrays = np.arange(9, 0, -1, dtype=np.float32)[None].copy()
    arrays[0, place] = np.nan
    with pytest.raises(xmir.KernelPanic, match="unwrap"):
        compiled("arrays", "cpu").sort_floats[1, 1](arrays, np.zeros((1, 2), np.uint32))


PARAMETERS = {
    "indexed": lambda table, i: table[i],
    "walked": lambda table, i: table[:i].sum(),
    "lent": lambda table, i: table[i] + table[i + 1],
    "returned": lambda table, i: table[i + 1],
    "row": lambda table, i: table[i % 4 * 20 + i // 4],
    "written": lambda table, i: table[: i + 2].sum() - table[i],
}


@pytest.mark.parametrize("name", PARAMETERS)
def test_only_a_parameter_that_is_written_is_copied(name):
    kernel = getattr(for_gpu("parameters"), name)
    assert kernel.local_bytes == (320 if name == "written" else 0)
    assert "st.local.b8" not in kernel.ptx


@pytest.mark.parametrize("name", PARAMETERS)
def test_parameters_are_read_right(name, native_device):
    table, out = np.arange(1, 81, dtype=np.float32), np.zeros(THREADS, np.float32)
    passed = table.reshape(4, 20) if name == "row" else table
    getattr(compiled("parameters", native_device), name)[1, THREADS](out, passed.tolist())
    np.testing.assert_array_equal(out, [PARAMETERS[name](table, i) for i in range(THREADS)])


def rows_and_jobs(size):
    """Every pair of offsets up to 17 comes up, with lengths around each width."""
    lengths = (0, 1, 2, 3, 4, 5, 15, 16, 17, 19, 37, 64, 99)
    jobs = np.array([(to, start, n) for to in range(18) for start in range(18) for n in lengths], np.uint32)
    rows = np.random.default_rng(2).integers(0, 256**size, (len(jobs), 131)).astype(f"u{size}")
    return rows, jobs


@pytest.mark.parametrize("size", [1, 2, 4])
@pytest.mark.parametrize("action", ["fill", "copy", "shift"])
def test_fills_and_copies_touch_just_their_bytes(action, size, native_device):
    rows, jobs = rows_and_jobs(size)
    expected, source = rows.copy(), rows[7].copy()
    for row, (to, start, length) in zip(expected, jobs, strict=True):
        if action == "fill":
            row[to : to + length].view(np.uint8)[:] = start
        else:
            row[to : to + length] = (source if action == "copy" else row.copy())[start : start + length]
    kernel = getattr(compiled("bytes", native_device), f"{action}_{size}")
    kernel[len(jobs) // 64 + 1, 64](rows, jobs, *[source] * (action == "copy"))
    np.testing.assert_array_equal(rows, expected)


@pytest.mark.parametrize("size", [1, 2, 4])
def test_comparisons_find_the_first_difference(size, native_device):
    rows, jobs = rows_and_jobs(size)
    other, random, expected = rows[7].copy(), np.random.default_rng(3), []
    for row, (at, start, length) in zip(rows, jobs, strict=True):
        same = random.choice([length, random.integers(length + 1)])
        row[at : at + same] = other[start : start + same]
        left, right = row[at : at + length].tolist(), other[start : start + length].tolist()
        expected.append([left == right, (left > right) - (left < right)])
    out = np.zeros((len(jobs), 2), np.int8)
    kernel = getattr(compiled("bytes", native_device), f"compare_{size}")
    kernel[len(jobs) // 64 + 1, 64](rows, jobs, other, out)
    np.testing.assert_array_equal(out, expected)


def accesses_in(name, opcodes="ld|st"):
    ptx = for_gpu("bytes").zeroed.ptx
    body = ptx.partition(f".entry {name}(")[2].partition("\n}")[0]
    return set(re.findall(rf"\b(?:{opcodes})\.(?:global|local)(?:\.nc)?\.(\S+)", body))


@pytest.mark.parametrize("name", ["zeroed", "copy_whole", "fill_4", "copy_4", "shift_4"])
def test_words_are_not_moved_by_bytes(name):
    widths = accesses_in(name, "st")
    assert widths & {"v4.b32", "v2.b64"}
    assert "b8" not in widths


@pytest.mark.parametrize("name", ["fill_1", "copy_1", "compare_1", "compare_4"])
def test_bytes_that_turn_out_aligned_go_by_words(name):
    assert accesses_in(name) & {"v4.b32", "v2.b64"}
