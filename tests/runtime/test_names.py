"""How kernels and their parameters are named, and how `compile` reads its keywords."""

import array
import ctypes

import pytest

import xmir

SOURCE = """
use cuda_device::kernel;

mod inner {
    #[cuda_device::kernel]
    fn hidden() {}

    #[cuda_device::kernel]
    fn generic<T>(_: &[T]) {}
}

#[kernel]
fn empty(_unit: (), _none: [u8; 0], _: u8) {}

#[kernel]
fn bounded<'long, 'short>(from: &'long [u32], to: &'short mut [u32]) where 'long: 'short {
    let (renamed, target) = (from, to);
    target.copy_from_slice(renamed);
}

#[kernel]
fn count(units: &[()], out: &mut [u32]) {
    out[0] = units.len() as u32;
}
"""


@pytest.fixture(scope="module")
def kernels():
    return xmir.compile(SOURCE, device="cpu", instantiate=None, backend=None)


def test_bounded_lifetimes_are_no_part_of_a_name(kernels):
    assert "bounded" in list(kernels)
    assert "ptx_kernel void @bounded(" in xmir.emit(SOURCE, "llvm", arch=None)


@pytest.mark.parametrize("opt_level", [0, 3])
def test_parameters_keep_their_names_when_copied_or_zero_sized(opt_level):
    kernels = xmir.compile(SOURCE, device="cpu", opt_level=opt_level)
    assert kernels.bounded.signature == "fn bounded(from: &[u32], to: &mut [u32])"
    assert kernels.empty.signature == "fn empty(_unit: (), _none: [u8; 0], arg2: u8)"


@pytest.mark.parametrize("name", ["hidden", "inner::hidden", "crate::inner::hidden"])
def test_membership_agrees_with_indexing(kernels, name):
    assert name in kernels
    assert kernels[name].name == "inner::hidden"


def test_a_missing_instance_says_how_to_get_it(kernels):
    assert "inner::generic::<u8>" not in kernels
    with pytest.raises(KeyError, match="`instantiate`"):
        kernels["inner::generic::<u8>"]


@pytest.mark.parametrize("opt_level", [2.0, True])
def test_a_level_must_be_an_integer(opt_level):
    with pytest.raises(xmir.CompileError, match="expected opt_level to be one of"):
        xmir.compile(SOURCE, device="cpu", opt_level=opt_level)


def test_a_name_that_ptx_reserves_is_refused_as_such():
    with pytest.raises(xmir.CompileError, match=r":1:\d+: error: PTX reserves the name 'function_name'"):
        xmir.emit("#[cuda_device::kernel] fn function_name() {}", "llvm")


def test_arrays_of_the_standard_library(kernels):
    out = (ctypes.c_uint32 * 2)()
    kernels.bounded[1, 1](array.array("I", [3, 4]), out)
    assert list(out) == [3, 4]
    kernels.count[1, 1]([(), (), None], out)
    assert out[0] == 3
    with pytest.raises(xmir.LaunchError, match="`units`"):
        kernels.count[1, 1]([1.5], out)


def test_a_users_type_is_not_known_by_its_name():
    source = """
    #[repr(C)] pub struct not_c_void(pub f32);
    pub struct Rows(pub u32);
    #[cuda_device::kernel] pub fn named(_: *const not_c_void) {}
    #[cuda_device::kernel] pub fn void(_: *const core::ffi::c_void) {}
    #[cuda_device::kernel] pub fn wrapped(rows: Rows, out: &mut u32) { *out = rows.0 }
    """
    kernels, integers = xmir.compile(source, device="cpu"), array.array("I", [0])
    kernels.void[1, 1](integers)
    with pytest.raises(xmir.LaunchError, match="not_c_void"):
        kernels.named[1, 1](integers)
    for number, value in enumerate((1, (2,), {"0": 3}), start=1):
        kernels.wrapped[1, 1](value, integers)
        assert integers[0] == number
