"""Each narrow float takes its own dtype, from every library, and no other."""

import math

import ml_dtypes
import numpy as np
import pytest

import xmir
from support.device_library import kernels_of
from xmir.runtime.arguments.dtypes import RUST_TYPES

NAMES = {"f16": "float16", "bf16": "bfloat16", "f8e4m3": "float8_e4m3fn", "f8e5m2": "float8_e5m2"}
OTHERS = ["uint16", "int16", "uint8", "float8_e4m3fnuz", "float8_e5m2fnuz"]
each_type = pytest.mark.parametrize(("name", "dtype"), NAMES.items())


class OnlyDlpack:
    def __init__(self, tensor):
        self.tensor = tensor
        self.__dlpack__, self.__dlpack_device__ = tensor.__dlpack__, tensor.__dlpack_device__


def store(name):
    return getattr(kernels_of("numbers", "cpu"), f"store_{name}")


def zero(library, dtype):
    """An array, and a function that reads its one number."""
    if library == "numpy":
        array = np.zeros(1, dtype)
        return array, lambda: float(array[0])
    if library == "buffer":
        buffer = xmir.Buffer.zeros(1, dtype, "cpu")
        return buffer, lambda: float(buffer.numpy()[0])
    torch = pytest.importorskip("torch")
    tensor = torch.zeros(1, dtype=getattr(torch, dtype))
    return tensor if library == "torch" else OnlyDlpack(tensor), lambda: tensor.float().item()


@each_type
@pytest.mark.parametrize("library", ["numpy", "buffer", "torch", "dlpack"])
def test_only_its_own_dtype_is_taken(name, dtype, library):
    for value in (1.5, -3):
        out, read = zero(library, dtype)
        store(name)[1, 1](value, out)
        assert read() == value
    for other in {*NAMES.values(), *OTHERS} - {dtype}:
        with pytest.raises(xmir.LaunchError, match=f"expected dtype {dtype} for `{name}`, got {other}$"):
            store(name)[1, 1](1.5, zero(library, other)[0])


@pytest.mark.gpu
@each_type
@pytest.mark.parametrize("library", ["torch", "jax"])
def test_arrays_on_the_gpu(name, dtype, library):
    module, values = pytest.importorskip(library), [1.5, -3.0]

    def array(of):
        if library == "jax":
            return module.numpy.array(values, of)
        return module.tensor(values, device="cuda").to(getattr(module, of))

    widen, out = getattr(kernels_of("numbers", "cuda"), f"widen_{name}")[1, 2], np.zeros((2, 2))
    widen(array(dtype), out)
    assert out[:, 0].tolist() == values
    for other in {*NAMES.values()} - {dtype}:
        with pytest.raises(xmir.LaunchError, match=f"expected dtype {dtype} for `{name}`, got {other}$"):
            widen(array(other), out)


@each_type
def test_a_value_is_rounded_to_nearest(name, dtype):
    info, out = ml_dtypes.finfo(dtype), np.zeros(1, dtype)
    eps, most, tiny = float(info.eps), float(info.max), float(info.smallest_subnormal)
    cases = {
        1 + eps / 2: 1,
        1 + eps / 2 + 2**-40: 1 + eps,
        250.0: float(np.array(250, dtype)),
        0.75 * tiny: tiny,
    }
    cases |= {-most: -most, most * (1 + eps / 8): most, out.dtype.type(3): 3}
    for value, expected in cases.items():
        store(name)[1, 1](value, out)
        assert float(out[0]) == expected
    store(name)[1, 1](math.nan, out)
    assert math.isnan(out[0])


@each_type
def test_a_value_out_of_range_is_refused(name, dtype):
    out, most = np.zeros(1, dtype), float(ml_dtypes.finfo(dtype).max)
    for value in [1.08 * most, -1e300, 10**400]:
        with pytest.raises(xmir.LaunchError, match=f"expected a number in the range of `{name}`"):
            store(name)[1, 1](value, out)
    with pytest.raises(xmir.LaunchError, match=f"expected a number for `{name}`"):
        store(name)[1, 1]("1", out)


def test_an_infinity_is_passed_where_there_is_one():
    out = np.zeros(1, "float8_e5m2")
    store("f8e5m2")[1, 1](-math.inf, out)
    assert float(out[0]) == -math.inf
    with pytest.raises(xmir.LaunchError, match="in the range of `f8e4m3`"):
        store("f8e4m3")[1, 1](math.inf, np.zeros(1, "float8_e4m3fn"))


@each_type
def test_the_kernel_names_its_dtype(name, dtype):
    assert store(name).dtype("out") == np.dtype(dtype)
    assert RUST_TYPES[dtype].endswith(f"::{name}")


def test_fields_of_a_struct():
    kernel, out = kernels_of("numbers", "cpu").dequantise, np.zeros(2, np.float32)
    for x in (np.array((0.5, [3, -8]), kernel.dtype("x")), {"scale": 0.5, "values": [3, -8]}):
        kernel[1, 1](x, out)
        assert out.tolist() == [1.5, -4]
    with pytest.raises(xmir.LaunchError, match="for `Scaled`"):
        kernel[1, 1](np.zeros((), [("scale", "bfloat16"), ("values", "float8_e5m2", 2)]), out)


def test_a_type_that_only_shares_the_name_is_no_float():
    out = np.zeros(1, np.uint16)
    kernels_of("numbers", "cpu").namesake[1, 1](np.ones(1, np.uint16), 2, out)
    assert out[0] == 3
