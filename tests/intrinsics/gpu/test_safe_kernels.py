"""The four kernels of `safe.rs`, against NumPy."""

import numpy as np
import pytest

from support.device_library import VIEWS, kernels_of, view_of

INSTANCES = (
    *(f"transpose::<{element}>" for element in ("u8", "f32", "i64")),
    *(f"rms_norm::<{element}>" for element in ("cuda_device::prelude::f16", "f32", "f64")),
    "keep_above::<3>",
)


@pytest.fixture
def kernels(target):
    return kernels_of("safe", instantiate=INSTANCES, **target)


@pytest.mark.parametrize(
    ("instance", "dtype", "shape", "view"),
    [
        (0, "u1", (33, 5), "reversed"),
        (1, "f4", (7, 31), "strided"),
        (2, "i8", (3, 2), "transposed"),
        (1, "f4", (0, 4), "dense"),
    ],
)
def test_transpose(kernels, instance, dtype, shape, view):
    x = view_of(np.arange(shape[0] * shape[1]).astype(dtype).reshape(shape), view)
    y = view_of(np.zeros(shape[::-1], dtype), view)
    kernels[INSTANCES[instance]][(1, max(1, -(-shape[0] // 32))), (32, 32)](x, y)
    assert y.tolist() == x.T.tolist()


@pytest.mark.parametrize(
    ("instance", "dtype", "width", "block", "view"),
    [
        (3, "f2", 37, 33, "strided"),
        *((4, "f4", 70, 64, view) for view in VIEWS),
        (5, "f8", 9, (3, 2, 2), "reversed"),
        (4, "f4", 0, 1, "dense"),
    ],
)
def test_rms_norm(kernels, instance, dtype, width, block, view):
    x = view_of(np.random.default_rng(0).normal(size=(2, width)).astype(dtype), view)
    weight = np.broadcast_to(np.array(1.5, dtype), width)
    y = view_of(np.zeros((2, width), dtype), view)
    kernels[INSTANCES[instance]][2, block](x, weight, y, 1e-6)
    wide = x.astype("f8")
    expected = wide / np.sqrt((wide**2).sum(1, keepdims=True) / max(width, 1) + 1e-6) * 1.5
    np.testing.assert_allclose(y, expected, rtol=2e-3 if dtype == "f2" else 1e-5)


@pytest.mark.parametrize(("count", "grid", "block"), [(301, (2, 1, 2), (5, 3)), (0, 1, 1)])
def test_histogram(kernels, count, grid, block):
    data = np.random.default_rng(1).integers(0, 256, count, np.uint8)
    counts = view_of(np.zeros(256, np.uint32), "reversed")
    kernels.histogram[grid, block](data, counts)
    assert counts.tolist() == np.bincount(data, minlength=256).tolist()


@pytest.mark.parametrize(("count", "grid", "block"), [(67, 1, 70), (50, 3, 20), (0, 1, 5)])
def test_keep_above(kernels, count, grid, block):
    x = view_of(np.random.default_rng(2).integers(-9, 9, count, np.int32), "strided")
    kept, found = np.zeros(count, np.int32), np.zeros(1, np.uint32)
    kernels["keep_above::<3>"][grid, block](x, kept, found)
    order = sorted if grid > 1 else list
    assert order(kept[: found[0]]) == order(x[x > 3])


def test_generics_follow_the_arguments(device):
    kernels = kernels_of("safe", device=device)
    x, y = np.arange(6, dtype=np.int16).reshape(2, 3), np.zeros((3, 2), np.int16)
    kernels.transpose[1, (32, 32)](x[:, ::-1], y)
    assert y.tolist() == x[:, ::-1].T.tolist()
