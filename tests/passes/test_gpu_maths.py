"""The GPU's own instructions give Rust's results, and with `approximate_math` nearly those."""

import math
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import xmir

SOURCE = Path(__file__).parents[1] / "inputs" / "maths.rs"


@cache
def compiled(device, **options):
    return xmir.compile(SOURCE, device, **options)


def launch(kernel, values, columns, dtype):
    out = np.zeros((len(values), columns), dtype)
    kernel[len(values) // 256 + 1, 256](values, out)
    return out


def any_floats(dtype, count):
    """Around each limit and each half, and then of any bits."""
    limits = np.array([0, 0.5, 1.5, 2.5, 2**23, 2**31, 2**32, 2**52, 2**63, 2**64, np.inf, np.nan], dtype)
    near = np.concatenate([limits, np.nextafter(limits, dtype(0)), np.nextafter(limits, dtype(np.inf))])
    random = np.random.default_rng(1)
    bits = np.frombuffer(random.bytes(count * np.dtype(dtype).itemsize), dtype)
    return np.concatenate([near, -near, random.normal(0, 100, count).astype(dtype), bits])


def saturated(x, rounding, dtype):
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    return 0 if math.isnan(x) else min(max(rounding(x) if math.isfinite(x) else x, low), high)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_casts_rounding_and_remainders(dtype, native_device):
    values = any_floats(dtype, 1000)
    out = launch(getattr(compiled(native_device), f"whole_f{8 * values.itemsize}"), values, 9, np.int64)
    with np.errstate(invalid="ignore"):
        expected = [
            [
                *(saturated(x, math.trunc, type_) for type_ in (np.int32, np.uint32, np.int64)),
                saturated(x, math.trunc, np.uint64) // 2,
                saturated(x, math.floor, np.int32),
                saturated(x, math.ceil, np.int64),
                saturated(x, round, np.int32),
            ]
            for x in values.tolist()
        ]
        whole = np.trunc(values)
        rounded = np.copysign(np.abs(whole) + (np.abs(values - whole) >= 0.5), values)
        floats = np.stack([rounded, np.fmod(values, dtype(0.3))], 1).astype(np.float64)
    assert out[:, :7].tolist() == expected
    np.testing.assert_array_equal(out[:, 7:].view(np.float64), floats)
    numbers = ~np.isnan(floats)
    np.testing.assert_array_equal(out[:, 7:][numbers], floats.view(np.int64)[numbers])


@pytest.mark.gpu
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_fused_sine_and_cosine_equal_the_two_calls(dtype):
    values = any_floats(dtype, 1 << 20)
    values = values[np.isfinite(values)]
    out = launch(getattr(compiled("cuda"), f"sines_f{8 * values.itemsize}"), values, 4, dtype)
    assert out[:, :2].tobytes() == out[:, 2:].tobytes()


def functions_of(x):
    simple = (np.exp, np.exp2, np.log, np.log10, np.sin, np.cos, np.tanh)
    return np.stack([7 / x, x / 3, np.sqrt(x), 2 / np.sqrt(x), *(function(x) for function in simple)], 1)


@pytest.mark.gpu
@pytest.mark.parametrize("backend", ["llvm", "libnvvm"])
def test_approximations_are_near_but_not_exact(backend):
    values = np.linspace(0.01, 3, 5000, dtype=np.float32)
    out = launch(compiled("cuda", approximate_math=True, backend=backend).functions, values, 11, np.float32)
    expected = functions_of(values.astype(np.float64))
    np.testing.assert_allclose(out[:, :-1], expected[:, :-1], rtol=1e-6, atol=1e-6)
    np.testing.assert_allclose(out[:, -1], expected[:, -1], rtol=2**-11)
    assert (out != launch(compiled("cuda").functions, values, 11, np.float32)).any()


def test_cpu_stays_exact():
    values = np.linspace(0.01, 3, 500, dtype=np.float32)
    exact, allowed = (compiled("cpu"), compiled("cpu", approximate_math=True, specialize=True))
    results = [launch(kernels.functions, values, 11, np.float32) for kernels in (exact, allowed)]
    np.testing.assert_array_equal(*results)


def test_a_saved_module_keeps_the_option(tmp_path):
    xmir.save(compiled("cuda", arch="sm_90", approximate_math=True), tmp_path / "saved")
    xmir.save(xmir.load(tmp_path / "saved", "cpu"), tmp_path / "older", arch="sm_80")
    ptx = xmir.load(tmp_path / "older", "cpu").functions.ptx
    assert ".target sm_80" in ptx
    assert "sin.approx" in ptx


def test_the_option_is_a_boolean():
    with pytest.raises(xmir.CompileError, match="expected approximate_math to be True or False, got 'fast'"):
        xmir.compile(SOURCE, "cpu", approximate_math="fast")


def test_a_constant_power_of_an_integer_has_no_loop():
    ptx = compiled("cuda", arch="sm_90", approximate_math=True).cube.ptx
    body = ptx.partition(".entry cube(")[2].partition("\n}")[0]
    assert body.count("mul.lo") == 2
    assert "bra" not in body
