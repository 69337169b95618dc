"""Neither a launcher nor safe code can break what a type's private fields promise."""

import struct

import numpy as np
import pytest

import xmir
from support.runtime import INPUTS, compiled


def words(*values):
    return np.array(values, np.uint32)


def test_an_index_within_its_bound_is_taken(device):
    out = words(0, 0, 0, 0)
    compiled("promises", device).index[1, 1](3, out)
    assert out.tolist() == [0, 0, 0, 7]


@pytest.mark.parametrize("index", [4, 1 << 30, struct.pack("<I", 4)])
def test_an_index_past_its_bound_is_refused(device, index):
    with pytest.raises(xmir.LaunchError, match="expected a valid `LocalIndex32<4>`"):
        compiled("promises", device).index[1, 1](index, words(0, 0, 0, 0))


@pytest.mark.parametrize(
    ("kernel", "good", "bad"),
    [
        ("index_behind_reference", 3, 4),
        ("index_behind_reference", words(3), words(4)),
        ("indices", words(0, 3), words(0, 4)),
        ("optional_indices", np.zeros(8, bool), np.array([1, 0, 0, 0, 0, 1, 0, 0], bool)),
        ("index_array", [0, 3], words(0, 4)),
        ("nested_index", {"value": 9, "index": 3}, {"value": 9, "index": 4}),
        ("optional_thread_index", None, ("Some", (5, 1))),
    ],
)
def test_promises_are_checked_at_any_depth(kernel, good, bad):
    launch = compiled("promises", "cpu")[kernel][1, 1]
    launch(good)
    with pytest.raises(xmir.LaunchError, match=r"expected a (valid|variant)"):
        launch(bad)


@pytest.mark.parametrize(
    ("kernel", "value"),
    [
        ("index_below_zero", 0),
        ("thread_index", (5, 1)),
        ("thread_index", bytes(16)),
        ("thread_indices", np.zeros(1, "V16")),
        ("thread_index_32", 5),
        ("coordinates", (1, 2)),
        ("context", ()),
        ("context", words()),
        ("contexts", 3),
        ("with_proof", 1),
        ("with_proof", bytes(4)),
        ("barrier", 8),
        ("row", (8, 1, 100)),
        ("tile", (8, 1)),
        ("wide_warp", None),
        ("slice_iterator", (8, 800)),
        ("array_iterator", bytes(24)),
        ("vector", np.full(3, 8, np.uint64).view("V24")),
        ("nothings", 3),
    ],
)
def test_what_only_a_device_can_make_is_refused(kernel, value):
    with pytest.raises(xmir.LaunchError, match="cannot be made on the host"):
        compiled("promises", "cpu")[kernel][1, 1](value)


def test_plain_types_of_core_and_raw_pointers_are_taken():
    kernels, out = compiled("promises", "cpu"), words(0)
    cell = np.zeros(1, kernels.plain.dtype("sum"))
    cell["value"] = 100
    kernels.plain[1, 1]((0, 1), (0, 20), cell, out)
    assert out[0] == 121
    kernels.shared_array_address[1, 1](words(0, 0))


def test_block_collectives_do_not_trust_their_pointer(device):
    out = np.zeros((128, 2), np.uint32)
    compiled("promises", device).null_scratch[1, 128](out)
    assert out.tolist() == [[128, rank + 1] for rank in range(128)]


def test_advice_on_the_order_of_fields_fits_the_type():
    source = """
        #[repr(C)] pub struct Fixed { x: f32, y: f32 }
        pub struct Free { small: u8, large: u32 }
        #[cuda_device::kernel] pub fn fixed(_values: &[Fixed]) {}
        #[cuda_device::kernel] pub fn free(_values: &[Free]) {}
        """
    kernels = xmir.compile(source, device="check")
    with pytest.raises(xmir.LaunchError, match="lie in the order x, y") as refusal:
        kernels.fixed[1, 1](np.zeros(1, [("y", "f4"), ("x", "f4")]))
    assert "repr(C)" not in str(refusal.value)
    with pytest.raises(xmir.LaunchError, match=r"as large, small; .*repr\(C\)"):
        kernels.free[1, 1](np.zeros(1, np.dtype([("a", "u4"), ("b", "u1")], align=True)))


@pytest.mark.gpu
def test_bools_on_a_gpu_are_not_trusted_as_an_index():
    torch = pytest.importorskip("torch")
    kernels = xmir.compile(INPUTS / "promises.rs", device="cuda")
    # As a tag and an index, these are `Some(256)`.
    forged = torch.tensor([1, 0, 0, 0, 0, 1, 0, 0], dtype=torch.bool, device="cuda")
    with pytest.raises(xmir.LaunchError, match="expected a valid"):
        kernels.optional_indices[1, 1](forged)
