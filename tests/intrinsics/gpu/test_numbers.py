"""`f16`, `bf16` and the 8-bit floats, against `ml_dtypes` and exact arithmetic."""

import math
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest

import xmir
from support.device_library import kernels_of, source_file

DTYPES = {
    "f16": np.dtype(np.float16),
    "bf16": np.dtype(ml_dtypes.bfloat16),
    "f8e4m3": np.dtype(ml_dtypes.float8_e4m3fn),
    "f8e5m2": np.dtype(ml_dtypes.float8_e5m2),
}
each_type = pytest.mark.parametrize("name", DTYPES)
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def every_value(name):
    dtype = DTYPES[name]
    return np.arange(256**dtype.itemsize, dtype=f"u{dtype.itemsize}").view(dtype)


def ladder(name):
    """The finite numbers from 0 up, in the order of their bits, and the one that would come next."""
    values = every_value(name).astype(np.float64)
    finite = values[np.isfinite(values) & ~np.signbit(values)]
    return np.append(finite, 2 * finite[-1] - finite[-2])


def midpoints(name):
    steps = ladder(name)
    return (steps[:-1] + steps[1:]) / 2


def nearest(name, exact):
    """Rounds doubles once, by searching. `ml_dtypes` would round some twice."""
    steps, ties, size = ladder(name), midpoints(name), np.abs(exact)
    below, above = np.searchsorted(ties, size, "left"), np.searchsorted(ties, size, "right")
    steps[-1] = steps[-2] if name == "f8e4m3" else np.inf
    rounded = steps[np.where(below % 2 == 0, below, above)]
    return np.where(np.isnan(exact), np.nan, np.copysign(rounded, exact))


def around(values):
    near = np.concatenate([values, np.nextafter(values, 0), np.nextafter(values, np.inf)])
    special = np.array([0, 1e-45, 3e38, np.finfo(values.dtype).max, np.inf, np.nan], values.dtype)
    return np.concatenate([special, -special, near, -near])


def sample(target, rows):
    """`check` gets the first rows, which are special, and a few of the rest."""
    if target["device"] != "check":
        return rows
    return np.concatenate([rows[:12], np.random.default_rng(0).permutation(rows)[:150]])


def run(target, kernel, x, dtype, *shape):
    out = np.zeros((len(x), *shape), dtype)
    getattr(kernels_of("numbers", **target), kernel)[-(-len(x) // 64), 64](np.ascontiguousarray(x), out)
    return out


def assert_same(found, expected):
    """Down to the sign of a zero."""
    found, expected = np.broadcast_arrays(found.astype(np.float64), expected)
    np.testing.assert_array_equal(found, expected)
    assert (np.signbit(found) == np.signbit(expected))[~np.isnan(expected)].all()


@each_type
def test_every_value_widens(target, name):
    x = sample(target, every_value(name))
    assert_same(run(target, f"widen_{name}", x, np.float64, 2), x.astype(np.float64)[:, None])


@each_type
def test_narrowing_at_every_value_and_tie(target, name):
    x = sample(target, around(np.concatenate([ladder(name), midpoints(name)]).astype(np.float32)))
    limit = 448 if name == "f8e4m3" else np.inf
    expected = np.clip(x, -limit, limit).astype(DTYPES[name]).astype(np.float64)
    assert_same(run(target, f"narrow_{name}", x, DTYPES[name], 4), expected[:, None])


@each_type
def test_a_double_is_rounded_once(target, name):
    x = sample(target, around(midpoints(name)))
    assert_same(run(target, f"narrow_doubles_{name}", x, DTYPES[name]), nearest(name, x))


def triples(name):
    """Every pair of 8-bit floats. Of 16 bits: pairs of special values, of neighbours, and of any."""
    dtype, values, random = DTYPES[name], every_value(name), np.random.default_rng(1)
    tiny = float(values[1])
    # The last product lies half-way between two numbers, and only the addend decides.
    tie = [1.5, 1 + float(ml_dtypes.finfo(dtype).eps), -tiny]
    first = np.array(
        [[0, -0.0, 0], [-0.0, 0, -0.0], [np.nan, 1, 1], [1, np.nan, 1], [tiny, 0.5, 0], tie], dtype
    )
    special = np.array([0, -0.0, 1, tiny, -tiny, ladder(name)[-2], np.inf, -np.inf, np.nan], dtype)
    grid = values if dtype.itemsize == 1 else special
    a, b = (axis.ravel() for axis in np.meshgrid(grid, grid))
    if dtype.itemsize == 2:
        at = random.integers(len(values), size=8000)
        a = np.concatenate([a, values[at], values[at]])
        b = np.concatenate([b, values[at ^ random.integers(2048, size=8000)], random.choice(values, 8000)])
    return np.concatenate([first, np.stack([a, b, random.choice(values, len(a))], axis=1)])


def fused(a, b, c):
    """A double that lies on the same side of every tie as the exact result."""
    near = a * b + c
    if not math.isfinite(near) or (error := Fraction(a) * Fraction(b) + Fraction(c) - Fraction(near)) == 0:
        return near
    return (
        near if np.float64(near).view(np.uint64) % 2 else math.nextafter(near, math.copysign(math.inf, error))
    )


def computed(name, x):
    a, b, c = x.astype(np.float64).T
    zeros = (a == 0) & (b == 0)
    least, most = np.where(zeros, -(-a - b), np.fmin(a, b)), np.where(zeros, a + b, np.fmax(a, b))
    fma = a * b + c if x.itemsize == 1 else np.array(list(map(fused, a.tolist(), b.tolist(), c.tolist())))
    exact = [a + b, a - b, a * b, a / b, least, most, -np.abs(a), fma, np.fmod(a, b), np.sqrt(a)]
    return nearest(name, np.stack(exact, axis=1))


@each_type
def test_arithmetic_is_correctly_rounded(target, name):
    x = sample(target, triples(name))
    assert_same(run(target, f"compute_{name}", x, DTYPES[name], 10), computed(name, x))


@each_type
def test_comparisons(target, name):
    x = sample(target, triples(name))
    a, b, _ = x.astype(np.float64).T
    negative = x[:, 0].view(f"i{x.itemsize}") < 0
    expected = [a < b, a <= b, a == b, a != b, a > b, np.isnan(a), np.isinf(a), negative]
    np.testing.assert_array_equal(run(target, f"compare_{name}", x, bool, 8), np.stack(expected, axis=1))


@pytest.mark.parametrize("name", ["f16", "bf16"])
def test_pairs_give_what_their_halves_would(target, name):
    x = sample(target, triples(name))
    pairs, expected = (np.stack([rows, rows[::-1]], axis=2) for rows in (x, computed(name, x)[:, :8]))
    assert_same(run(target, f"packed_{name}", pairs, DTYPES[name], 8, 2), expected)


@pytest.mark.parametrize("name", [*DTYPES, "f32", "f64"])
def test_limits(target, name):
    out = np.zeros(8, {**DTYPES, "f32": np.float32, "f64": np.float64}[name])
    getattr(kernels_of("numbers", **target), f"limits_{name}")[1, 1](out)
    info, lowest = ml_dtypes.finfo(out.dtype), -448 if name == "f8e4m3" else -np.inf
    assert_same(out, np.array([0, 1, *map(float, (info.max, info.min, info.tiny, info.eps)), lowest, np.nan]))


@pytest.mark.parametrize(
    ("name", "dtype"), [("bf16", DTYPES["bf16"]), ("f32", np.float32), ("f64", np.float64)]
)
def test_functions(target, name, dtype):
    x, out = 0.625, np.zeros(32, dtype)
    getattr(kernels_of("numbers", **target), f"functions_{name}")[1, 1](x, out)
    expected = [2, 3, -2, 3, 2, x**0.5, math.cbrt(x), math.hypot(x, 0.5), x**2.5]
    expected += [getattr(math, f)(x) for f in ["exp", "exp2", "expm1", "log", "log2", "log10", "log1p"]]
    expected += [getattr(math, f)(x) for f in ["sin", "cos", "tan", "asin", "acos", "atan"]]
    expected += [math.atan2(x, 0.5), math.sinh(x), math.cosh(x), math.tanh(x), math.erf(x)]
    expected += [x**3, 1 / x, -1, 0.5, 2.5 * x + 0.5]
    np.testing.assert_allclose(out.astype(np.float64), expected, rtol=2 * float(ml_dtypes.finfo(dtype).eps))


def test_constants(target):
    out = np.zeros(4, np.float32)
    kernels_of("numbers", **target).constants[1, 1](out)
    assert out.tolist() == [float(np.array(1 / 3, dtype)) for dtype in DTYPES.values()]


def test_a_sum_is_gathered_in_f32(target):
    out = np.zeros(1, DTYPES["bf16"])
    kernels_of("numbers", **target).total[1, 1](np.ones(300, DTYPES["bf16"]), out)
    assert float(out[0]) == 300


@each_type
def test_atomic_addition_leaves_its_neighbours_alone(target, name):
    cells, before = np.array([3, 0, 1, 5], DTYPES[name]), np.zeros(6, DTYPES[name])
    getattr(kernels_of("numbers", **target), f"count_{name}")[3, 2](cells, before)
    assert cells.astype(float).tolist() == [3, 6, -2, 5]
    assert sorted(before.astype(float)) == [0, 1, 2, 3, 4, 5]


MIXED = """use prelude::{bf16, bf16x2, f16x2, *};
#[kernel]
pub fn mixed(a: &mut [f16x2; 3], b: &mut [bf16x2; 2], c: &mut [bf16; 2], d: f8e4m3, e: TensorMut<bf16, 1>, x: f32) {
    a[0] = (a[0] + a[1]).mul_add(a[1], a[2]).max(a[1]);
    b[0] = (b[0] * b[1]).mul_add(b[1], bf16x2::from_f32s([x, d.to_f32()]));
    c[0] = c[1].mul_add(c[0], c[1] + bf16::from_f32(x));
    e.atomic_add([0], d.cast::<f8e5m2>().cast());
}"""
PACKED = ["add.rn.f16x2", "fma.rn.f16x2"]
ON_AMPERE = [*PACKED, "cvt.rn.bf16.f32", "cvt.rn.bf16x2.f32", "fma.rn.bf16x2", "max.f16x2"]
ON_HOPPER = [
    *ON_AMPERE,
    "mul.rn.bf16x2",
    "add.rn.bf16 ",
    "cvt.rn.satfinite.e5m2x2.f32",
    "cvt.rn.f16x2.e4m3x2",
]


@pytest.mark.parametrize("backend", ["llvm", "libnvvm"])
@pytest.mark.parametrize(("arch", "used"), [("sm_75", PACKED), ("sm_80", ON_AMPERE), ("sm_90", ON_HOPPER)])
def test_each_architecture_uses_the_instructions_that_it_has(tmp_path, backend, arch, used):
    kernel = xmir.compile(source_file(tmp_path, MIXED), device="cuda", arch=arch, backend=backend).mixed
    assert [opcode for opcode in ON_HOPPER if opcode in kernel.ptx] == used
