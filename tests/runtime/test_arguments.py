"""Each row of the table of arguments in docs/runtime.md, on each device."""

import collections
import ctypes
import dataclasses
import enum

import numpy as np
import pytest

import xmir
from support.runtime import compiled, floats


@pytest.fixture
def kernels(device):
    return compiled("arguments", device)


class OnlyDLPack:
    def __init__(self, array):
        self.__dlpack__ = array.__dlpack__
        self.__dlpack_device__ = array.__dlpack_device__


def test_scalars(kernels):
    out = np.zeros(8, np.int64)
    kernels.scalars[1, 1](255, np.int16(-7), 3, (), -(2**64) - 5, True, "é", np.float32(9.5), out)
    assert out.tolist() == [255, -7, 3, -5, -2, 1, 0xE9, 9]


@dataclasses.dataclass
class Mixed:
    pair: tuple
    big: int
    small: int


@pytest.mark.parametrize(
    "mixed",
    [
        (1, 2**40, (3, 4.0)),
        {"small": 1, "big": 2**40, "pair": [3, 4]},
        Mixed((3, 4.0), 2**40, 1),
        collections.namedtuple("Named", "big small pair")(2**40, 1, (3, 4.0)),
        np.array((1, 2**40, (3, 4.0)), [("small", "u1"), ("big", "u8"), ("pair", "u2,f4")])[()],
    ],
    ids=["tuple", "dict", "dataclass", "namedtuple", "record"],
)
def test_structured_values_are_packed_at_rustcs_layout(kernels, mixed):
    out = np.zeros(6, np.uint64)
    kernels.aggregates[1, 1](0, mixed, [7, 8, 9], mixed, out)
    assert out.tolist() == [1, 2**40, 3, 4, 9, 2**40]


def test_a_kernel_gives_the_dtype_of_its_structs(kernels):
    items, out = np.zeros(2, kernels.structs.dtype("items")), np.zeros(2, np.uint64)
    items["small"], items["big"], items["pair"]["1"] = [1, 2], [3, 4], [5, 6]
    kernels.structs[1, 1](items, out)
    assert out.tolist() == [531, 642]


def test_rows_are_arrays_or_structs(kernels):
    a, out = np.arange(18, dtype=np.uint64).reshape(3, 6), np.zeros(4, np.uint64)
    kernels.rows[1, 1](a, a[:2].ravel(), out)
    assert out.tolist() == [3, 8, 2, 10]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (("Minus", "Dot", None, 1), [-1, 0, -1, 1]),
        ((1, ("Circle", 2), 5, 2), [1, 12, 5, 2]),
        ((enum.Enum("Sign", "Plus Minus").Minus, ("Rectangle", 2, 3), ("Some", 9), 3), [-1, 6, 9, 3]),
    ],
)
def test_enums(kernels, arguments, expected):
    out = np.zeros(4, np.int64)
    kernels.enums[1, 1](*arguments, out)
    assert out.tolist() == expected


def test_arrays_of_types_with_invalid_values(kernels):
    out = np.zeros((), np.int64)
    kernels.restricted[1, 1](np.array([True]), np.array(["A"]), np.int8([-1, 1]), np.uint8([2, 1, 0]), out)
    assert out == 1 + 65 - 1 + 1


def test_text(kernels):
    out = np.zeros(2, np.uint64)
    kernels.text[1, 1]("né", out)
    assert out.tolist() == [3, ord("n")]


@pytest.mark.parametrize("units", [5, np.zeros((5, 0)), np.zeros(5, [])], ids=["count", "rows", "records"])
def test_empty_and_zero_sized_slices_get_an_aligned_sentinel(kernels, units):
    out = np.zeros(6, np.uint64)
    misaligned_and_empty = np.zeros(9, np.uint32)[1:1]
    kernels.addresses[1, 1](misaligned_and_empty, units, floats(), None, out)
    assert out.tolist() == [32, 0, 1, 5, 0, 0]


def test_an_address_is_passed_as_it_is(kernels):
    out = np.zeros(6, np.uint64)
    kernels.addresses[1, 1](np.zeros(0, np.uint32), 0, floats(), 0x1235, out)
    assert out[5] == 0x1235


def test_raw_pointers_may_overlap_and_still_do_on_the_device(kernels):
    words = np.zeros(3, np.uint32)
    kernels.raw[1, 1](words, words[1:])
    assert words.tolist() == [8, 7, 0]


def test_readers_may_overlap_and_writers_may_be_adjacent(kernels):
    memory = floats(1, 2, 3, 0)
    kernels.dot[1, 1](memory[:2], memory[1:3], memory[3:])
    assert memory[3] == 8


def test_a_cell_is_writable(kernels):
    counter = np.zeros(1, np.uint32)
    kernels.count[2, 3](counter, np.zeros(2, np.uint32))
    assert counter == 12


def test_a_slice_that_reaches_an_atomic_write_is_writable(native_device):
    counters = np.zeros(1, np.uint32)
    compiled("arguments", native_device).count_through_cast[2, 3](counters)
    assert counters == 6


@pytest.mark.parametrize(("offset", "expected"), [(None, 5), (10, 15), (np.uint32([20]), 25)])
def test_references_inside_a_struct(kernels, offset, expected):
    output = np.zeros(1, np.uint32)
    kernels.nested[1, 1]((np.uint32([5]), output, offset))
    assert output == expected


def test_buffers_stay_on_the_device(kernels, device):
    x, y = xmir.Buffer(floats(1, 2, 3), device), xmir.Buffer.zeros(3, np.float32, device)
    for _ in range(3):
        kernels.add[1, 4].enqueue(x, y)
    x.write(floats(10, 10, 10))
    kernels.add[1, 4].enqueue(x, y)
    assert np.asarray(y).tolist() == [13, 16, 19]
    xmir.synchronize()


def test_an_empty_buffer(kernels, device):
    empty = xmir.Buffer(floats(), device)
    kernels.add[1, 4](empty, empty)
    assert empty.numpy().shape == (0,)


def test_dlpack_and_ctypes_on_the_host():
    kernels, y = compiled("arguments", "cpu"), floats(1, 1)
    kernels.add[1, 2](OnlyDLPack(floats(0, 1, 2)[1:]), OnlyDLPack(y))
    kernels.add[1, 2](memoryview((ctypes.c_float * 2)(10, 20)), y)
    assert y.tolist() == [12, 23]


def test_a_kernel_describes_itself():
    kernel = compiled("launches", "cpu").add
    assert kernel.signature == "fn add(x: &[f32], y: DisjointSlice<f32>)"
    assert ".entry add(" in kernel.ptx
    assert 4 <= kernel.registers <= 64
    assert (kernel.shared_bytes, kernel.local_bytes) == (0, 0)


def test_only_kernels_are_attributes():
    source = """
        use cuda_device::kernel;
        #[kernel] pub fn save(out: &mut u32) { *out = 1 }
        pub mod m {
            #[cuda_device::kernel] pub fn size<T, const N: usize>(out: &mut usize) { *out = N * size_of::<T>() }
        }
    """
    kernels = xmir.compile(source, device="cpu", instantiate=["m::size::<f32, 256>", "m::size::<u8, 1>"])
    out = np.zeros(1, np.uint64)
    kernels["m::size::<f32, 256>"][1, 1](out)
    assert out == 1024
    assert dir(kernels) == ["save", "size"]
    assert kernels.size.instance(T="u8", N=1) is kernels["m::size::<u8, 1>"]
    with pytest.raises(KeyError, match="no kernel is named `load`"):
        kernels["load"]


CLOSURE = """#![feature(type_alias_impl_trait)]
#[cuda_device::kernel]
pub fn map<F: Fn(f32) -> f32>(f: F, values: &mut [f32]) {
    values.iter_mut().for_each(|x| *x = f(*x));
}

type Affine = impl Fn(f32) -> f32;

#[define_opaque(Affine)]
fn affine(on: bool, scale: f64, shift: f32) -> Affine {
    move |x| if on { (x as f64 * scale) as f32 + shift } else { x }
}
"""


def test_a_closure_takes_its_captures_though_rustc_reorders_them(device):
    kernel, values = xmir.compile(CLOSURE, device=device, instantiate="map::<Affine>").map, floats(1, 2)
    assert kernel.dtype("f").fields["0"][1] != 0
    kernel[1, 1]((True, 3.0, 0.5), values)
    assert values.tolist() == [3.5, 6.5]
