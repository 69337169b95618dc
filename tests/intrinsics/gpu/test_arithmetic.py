"""Every arithmetic instruction of the device library, against exact arithmetic."""

import itertools
import math
import random

import numpy as np
import pytest

import xmir
from support.device_library import source_file
from support.ptx_arithmetic import FORMATS, FUNCTIONS, decode, encode, kernel_calling, width

# Blackwell alone saturates these.
UP_TO_HOPPER = [f for f in FUNCTIONS if not ("satfinite_tf32" in f.name and "rna" not in f.name)]
EXACT = [function for function in UP_TO_HOPPER if "approx" not in function.words]
APPROXIMATE = [function for function in UP_TO_HOPPER if "approx" in function.words]


def edge_cases(element, count):
    """Triples of operands: pairs of special values, near-cancellations, and numbers of all sizes."""
    bits, bias, generator = width(element), FORMATS[element].bias, random.Random(0)
    special = [encode(element, x) for x in (0.0, -0.0, -1.0, math.inf, math.nan)] + [1]
    special.append(encode(element, FORMATS[element].round(1e300, "zero")))

    def number(spread):
        return encode(element, math.ldexp(generator.uniform(-2, 2), generator.randint(-spread, spread)))

    rows = [[a, b, number(2)] for a, b in itertools.combinations_with_replacement(special, 2)]
    rows += [[x, x ^ 1 << (bits - 1), 0] for x in (number(2), number(2))]
    rows += [[number(spread) for _ in range(3)] for spread in (0, 1, 4, 9, 15, bias - 1) for _ in range(5)]
    # Half-way cases for each narrower format.
    rows += [[encode(element, sign * (1 + odd * 2.0**-place)) for odd in (1, 3, 5)] for place, sign in TIES]
    if count == 2:
        rows = [
            [a | b << bits for a, b in zip(*two, strict=True)] for two in zip(rows, rows[::-1], strict=True)
        ]
    return rows


TIES = [(3, 1), (4, -1), (8, 1), (11, -1)]


def results(directory, target, functions, rows):
    kernels = xmir.compile(source_file(directory, kernel_calling("each", functions)), **target)
    out = np.zeros((len(rows), len(functions)), np.uint64)
    kernels.each[1, len(rows)](np.array(rows, np.uint64), out)
    for row, found in zip(rows, out.tolist(), strict=True):
        for function, bits in zip(functions, found, strict=True):
            element, count = function.result
            elements = [decode(element, bits >> i * width(element)) for i in range(count)]
            yield function.name, [hex(operand) for operand in row], elements, function.expected(row)


@pytest.mark.parametrize("source", sorted({function.source for function in EXACT}), ids=str)
def test_exact_instructions(tmp_path, target, source):
    functions = [f for f in EXACT if f.source == source and (f.is_modelled or target["device"] == "cuda")]
    cases = results(tmp_path, target, functions, edge_cases(*source))
    assert [case for case in cases if repr(case[2]) != repr(case[3])] == []


@pytest.mark.parametrize("element", ["f32", "f64"])
def test_approximations(tmp_path, target, element):
    rows = [[encode(element, x), encode(element, 3.0), 0] for x in np.linspace(0.01, 3, 16).tolist()]
    functions = [function for function in APPROXIMATE if function.source[0] == element]
    for name, _, found, expected in results(tmp_path, target, functions, rows):
        assert found == pytest.approx(expected, rel=1e-3 if "tanh" in name else 2e-6, abs=1e-6), name


def test_directed_rounding_of_doubles_is_not_modelled(tmp_path):
    path = source_file(tmp_path, "#[kernel] fn up(x: &mut f64) { *x = float::sqrt_rp_f64(*x) }")
    with pytest.raises(xmir.CompileError, match=r"kernel\.rs:2:.*sqrt\.rp\.f64"):
        xmir.compile(path, device="cpu")
    with pytest.raises(xmir.CheckIncomplete, match=r"sqrt\.rp\.f64"):
        xmir.compile(path, device="check").up[1, 1](np.ones(1))


BYTES = """
use cuda_device::{dotprod::*, prmt::*};
#[kernel]
pub fn bytes(operands: &[[u32; 3]], mut out: DisjointSlice<[u32; 11]>) {
    let [a, b, c] = operands[index_1d().get()];
    *out.get_mut(index_1d()).unwrap() = [
        dp4a_u32(a, b, c), dp4a_s32(a, b, c as i32) as u32, dp2a_u32(a, b, c), dp2a_s32(a, b, c as i32) as u32,
        prmt(a, b, c), prmt_f4e(a, b, c), prmt_b4e(a, b, c), prmt_rc8(a, c), prmt_ecl(a, c), prmt_ecr(a, c),
        prmt_rc16(a, c),
    ];
}
"""
# The manual's table: for each mode and selector, the source of each byte from the highest.
SELECTORS = [
    (0x3210, 0x4321, 0x5432, 0x6543),
    (0x5670, 0x6701, 0x7012, 0x0123),
    (0x0000, 0x1111, 0x2222, 0x3333),
    (0x3210, 0x3211, 0x3222, 0x3333),
    (0x0000, 0x1110, 0x2210, 0x3210),
    (0x1010, 0x3232, 0x1010, 0x3232),
]


def test_byte_instructions(tmp_path, target):
    operands = np.random.default_rng(0).integers(0, 2**32, (32, 3), dtype=np.uint32)
    out = np.zeros((32, 11), np.uint32)
    xmir.compile(source_file(tmp_path, BYTES), **target).bytes[1, 32](operands, out)
    for row, found in zip(operands, out.tolist(), strict=True):
        c, pool = int(row[2]), row[:2].view(np.uint8).tolist()
        choices = pool + [0xFF * (byte >> 7) for byte in pool]
        factors = [(row[:1].view(a), row[1:2].view(b)) for a, b in ("BB", "bb", "HB", "hb")]
        dots = [(int(a.astype(int) @ b[: len(a)]) + c) % 2**32 for a, b in factors]
        selectors = [c, *(mode[c % 4] for mode in SELECTORS)]
        assert found == dots + [sum(choices[s >> 4 * i & 15] << 8 * i for i in range(4)) for s in selectors]
