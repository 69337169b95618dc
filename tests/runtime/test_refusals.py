"""Launches that must be refused before anything runs."""

import re
import types

import numpy as np
import pytest

import xmir
from support.runtime import compiled, floats


def zeros(shape, dtype=np.float32):
    return np.zeros(shape, dtype)


def frozen(array):
    array.flags.writeable = False
    return array


def misaligned(dtype, step):
    storage = zeros(256, np.uint8)
    return storage[(step - storage.ctypes.data) % 64 :][:32].view(dtype)


def replacing(arguments, index, value):
    return (*arguments[:index], value, *arguments[index + 1 :])


X, U = zeros(8), zeros(4, np.uint32)
ROWS = zeros((3, 6), np.uint64)
SCALARS = (0, 0, 0.0, (), 0, False, "a", 0.0, zeros(8, np.int64))
MIXED = (1, 2, (3, 4.0))
AGGREGATES = (0, MIXED, [1, 2, 3], MIXED, zeros(6, np.uint64))
ENUMS = ("Plus", "Dot", None, 1, zeros(4, np.int64))
RESTRICTED = (zeros(2, bool), np.uint32([65]), np.int8([1]), np.uint8([0]), zeros(1, np.int64))
C_LAYOUT = np.dtype([("small", "u1"), ("big", "u8"), ("pair", "u2,f4")], align=True)

REFUSALS = [
    ("add", (X,), "`add` takes 2 arguments (`x`, `y`), got 1"),
    ("add", (zeros(8, np.float64), X), "`x`: expected dtype float32 for `f32`, got float64"),
    ("add", (zeros(0, np.int32), X), "`x`: expected dtype float32"),
    ("add", (zeros(8, ">f4"), X), "`x`: expected dtype float32 for `f32`, got >f4"),
    ("add", (zeros(8, object), X), "`x`: expected dtype float32"),
    ("add", ([1.0], X), "`x`: expected an array for `&[f32]`, got a value of type list"),
    ("add", (None, X), "`x`: expected an array for `&[f32]`, got None"),
    ("add", (zeros(8)[::2], X), "`x`: the array is not contiguous"),
    ("add", (zeros((2, 4)).T, X), "`x`: the array is not contiguous"),
    ("add", (misaligned(np.float32, 2), X), "`x`: the array is misaligned"),
    ("add", (X, frozen(zeros(8))), "`y`: the kernel may write through this `DisjointSlice<f32>`, but the array is"),
    ("add", (X, X), "`y`: it is writable, and overlaps `x`"),
    ("add", (X[:5], X[4:]), "`y`: it is writable, and overlaps `x`"),
    ("dot", (X, X, zeros(2)), "`out`: expected an array of one element for `&mut f32`, got 2"),
    ("dot", (X, X, 1.0), "`out`: expected an array for `&mut f32`, got 1.0"),
    ("count", (U[:1], U), "`counter`: it is writable, and overlaps `other`"),
    ("count", (frozen(U[:1].copy()), U), "`counter`: the kernel may write"),
    ("count_through_cast", (frozen(U.copy()),), "`counters`: the kernel may write"),
    ("raw", (frozen(U.copy()), U), "`write`: the kernel may write"),
    ("raw", (-1, 0), "`write`: expected an integer in the range of `usize`"),
    ("nested", ((U, U, None),), "`job`: it is writable, and overlaps `job`"),
    ("nested", ((X, U, None),), "`job.input`: expected dtype uint32"),
    ("addresses", (misaligned(np.uint32, 16), 0, X, 0, zeros(6, np.uint64)), "`wide`: the array is misaligned"),
    ("rows", (ROWS.reshape(6, 3)[:5], ROWS, U), "`a`: expected shape (..., 6) for `[u64; 6]`, got (5, 3)"),
    ("rows", (ROWS, ROWS.ravel()[:7], U), "`b`: expected shape (..., 6) for `Limbs`, got (7,)"),
    ("structs", (zeros(1, C_LAYOUT), U), "`items`: expected dtype"),
    ("shuffled", (zeros((1, 3), np.uint32), U[:1]), "`items`: rustc orders the fields of `Shuffled` differently"),
    ("scalars", replacing(SCALARS, 0, 256), "`a`: expected an integer in the range of `u8`, 0 to 255, got 256"),
    ("scalars", replacing(SCALARS, 0, -1), "`a`: expected an integer in the range"),
    ("scalars", replacing(SCALARS, 1, 1.0), "`b`: expected an integer for `i16`, got 1.0"),
    ("scalars", replacing(SCALARS, 2, 1e39), "`c`: expected a number in the range of `f32`"),
    ("scalars", replacing(SCALARS, 2, "1"), "`c`: expected a number for `f32`"),
    ("scalars", replacing(SCALARS, 4, 2**127), "`d`: expected an integer in the range of `i128`"),
    ("scalars", replacing(SCALARS, 5, 2), "`e`: expected a valid `bool`, got 2"),
    ("scalars", replacing(SCALARS, 6, "\ud800"), "`f`: expected a valid `char`"),
    ("scalars", replacing(SCALARS, 6, 0x110000), "`f`: expected a valid `char`"),
    ("aggregates", replacing(AGGREGATES, 1, (1, 2)), "`mixed`: expected the fields of `Mixed` (small, big, pair)"),
    ("aggregates", replacing(AGGREGATES, 1, (1, 2, (-3, 4))), "`mixed.pair.0`: expected an integer in the range"),
    ("aggregates", replacing(AGGREGATES, 2, [1, 2]), "`wide`: expected 3 elements"),
    ("enums", replacing(ENUMS, 0, 0), "`sign`: expected a variant of `Sign` (Minus, Plus), got 0"),
    ("enums", replacing(ENUMS, 0, b"\x02"), "`sign`: expected a valid `Sign`, got the bytes 02"),
    ("enums", replacing(ENUMS, 1, ("Rectangle", 1)), "`shape`: expected the fields of `Shape::Rectangle`"),
    ("enums", replacing(ENUMS, 2, 0), "`count`: expected a valid"),
    ("enums", replacing(ENUMS, 3, 0), "`sure`: expected a valid `NonZero<u32>`"),
    ("restricted", replacing(RESTRICTED, 0, np.uint8([0, 2]).view(bool)), "`flags[1]`: expected a valid `bool`"),
    ("restricted", replacing(RESTRICTED, 1, np.uint32([0xDFFF])), "`letters[0]`: expected a valid `char`"),
    ("restricted", replacing(RESTRICTED, 2, np.int8([1, -1, 0])), "`signs[2]`: expected a valid `Sign`"),
    ("restricted", replacing(RESTRICTED, 3, np.uint8([2, 3])), "`maybe[1]`: expected a valid `Option<bool>`"),
    ("text", (b"\xff", zeros(2, np.uint64)), "`text`: expected UTF-8"),
    ("call", (0, U[:1]), "`function`: a `fn(u32) -> u32` cannot be made on the host"),
]  # fmt: skip


@pytest.mark.parametrize(("kernel", "arguments", "message"), REFUSALS, ids=[row[2][:40] for row in REFUSALS])
def test_arguments(device, kernel, arguments, message):
    launch = compiled("arguments", device)[kernel][1, 1]
    for way in (launch, launch.start, launch.enqueue):
        with pytest.raises(xmir.LaunchError, match=re.escape(message)):
            way(*arguments)


def test_invalid_values_in_a_buffer(device):
    arguments = replacing(RESTRICTED, 2, xmir.Buffer(np.int8([1, 5]), device))
    with pytest.raises(xmir.LaunchError, match=r"`signs\[1\]`: expected a valid `Sign`"):
        compiled("arguments", device).restricted[1, 1](*arguments)


def test_an_array_on_a_gpu_is_refused_on_cpu():
    layout = {"shape": (0,), "typestr": "<f4", "data": (0, False), "version": 3}
    with pytest.raises(
        xmir.LaunchError, match="`x`: the array is on a GPU, and the kernel runs on device 'cpu'"
    ):
        compiled("arguments", "cpu").add[1, 1](types.SimpleNamespace(__cuda_array_interface__=layout), X)


@pytest.mark.parametrize(
    ("kernel", "shape", "shared", "message"),
    [
        ("add", (0, 1), 0, "expected a grid from (1, 1, 1) to (2147483647, 65535, 65535), got (0, 1, 1)"),
        ("add", (2**31, 1), 0, "expected a grid"),
        ("add", ((1, 65536), 1), 0, "expected a grid"),
        ("add", (1, 1025), 0, "expected a block"),
        ("add", (1, (1, 1, 65)), 0, "expected a block"),
        ("add", (1, (32, 33)), 0, "a block of 1056 threads is beyond the device's limit of 1024"),
        ("add", (1.0, 1), 0, "expected the grid to be an integer or a tuple of one to three, got 1.0"),
        ("add", (1, (1, 1, 1, 1)), 0, "expected the block to be an integer"),
        ("add", 1, 0, "expected `add[grid, block]`"),
        ("add", (1, 1), 1 << 20, "1048576 bytes of shared memory are beyond the device's limit"),
        ("add", (1, 1), -1, "expected shared_bytes to be a count of bytes"),
        ("bounded", (1, 65), 0, "a block of 65 threads is beyond its launch bound of 64"),
        ("contracted", (1, 64), 16, "asks for a block of (32, 1, 1), got (64, 1, 1)"),
        ("contracted", ((1, 2), 32), 16, "asks for a 1-dimensional launch"),
        ("contracted", (2**27 + 1, 32), 16, "asks for at most 2^32 threads on each axis"),
        ("contracted", (1, 32), 65, "asks for 16 to 64 bytes of dynamic shared memory, got 65"),
        ("clustered", (3, 1), 0, "asks for a grid of whole clusters of (2, 1, 1)"),
    ],
)
def test_shapes(device, kernel, shape, shared, message):
    with pytest.raises(xmir.LaunchError, match=re.escape(message)):
        compiled("launches", device)[kernel][shape].configure(shared_bytes=shared)(floats(1), floats(2))


def test_required_sizes(device):
    launch = compiled("launches", device).contracted[1, 32]
    launch(X, 2, 4)
    with pytest.raises(xmir.LaunchError, match=r"requires `x.*columns`, but the two sides are 8 and 9"):
        launch(X, 3, 3)
    for rows, columns in ((2, 2**63), (0, 1)):
        with pytest.raises(xmir.LaunchError, match="overflows `u64`"):
            launch(X, rows, columns)


@pytest.mark.parametrize("relation", ["x.len() >= n", "x.len() >= n * n"])
def test_a_negative_size_meets_no_requirement(relation):
    source = f"""#[cuda_device::kernel] #[cuda_device::launch_contract(domain = 1, requires = ({relation}))]
        pub fn sized(x: &[f32], n: i32) {{}}"""
    launch = xmir.compile(source, device="check").sized[1, 1]
    launch(X, 2)
    with pytest.raises(xmir.LaunchError, match="but `n` is -2, which is no `u64`"):
        launch(X, -2)


def test_a_refused_launch_runs_nothing(device):
    ran = []
    launch = compiled("launches", device).add[1, 1]
    launch = launch.configure(shared_bytes=1 << 20, epilogue=ran.append, background=lambda: ran.append(1))
    with pytest.raises(xmir.LaunchError):
        launch.start(floats(1), floats(1))
    xmir.synchronize()
    assert not ran


@pytest.mark.parametrize("name", ["gpu", "cuda:x", "cuda:999", None])
def test_devices(name):
    with pytest.raises(xmir.DeviceError):
        xmir.compile("fn main() {}", device=name)
