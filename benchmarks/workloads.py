"""The eleven kernels of `kernels/`: their inputs, their launches, and what each must compute."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

SOURCES = Path(__file__).parent / "kernels"


class Shaped(str):
    """The name of an array that keeps its shape, for a tensor. Any other is passed flat."""


class Launch(NamedTuple):
    """In both argument lists a string names an array. A slice's length is a parameter only in C++."""

    kernel: str
    grid: Any
    block: Any
    rust: tuple
    cuda: tuple


@dataclass
class Workload:
    arrays: dict[str, np.ndarray]
    """The one named `out` is the result."""
    launches: list[Launch]
    check: Callable[[np.ndarray], None]
    library: tuple[str, Callable[..., Any]] | None = None
    """Who else does this job, and how, given `torch` and the arrays by name."""
    bytes_moved: int | None = None


def floats(*shape: int) -> np.ndarray:
    return np.random.default_rng(shape).random(shape, np.float32) * 2 - 1


def unwritten(*shape: int) -> np.ndarray:
    return np.full(shape, np.nan, np.float32)


def close_to(expected: np.ndarray) -> Callable[[np.ndarray], None]:
    def check(out: np.ndarray) -> None:
        assert np.isfinite(out).all()
        assert np.abs(out - expected).max() <= 1e-4 * np.abs(expected).max()

    return check


def equal_to(expected: np.ndarray) -> Callable[[np.ndarray], None]:
    return lambda out: np.testing.assert_array_equal(out, expected)


def saxpy(full: bool) -> Workload:
    count = 1 << (26 if full else 12)
    x = floats(count)
    y = x[::-1].copy()
    launch = Launch("saxpy", count // 1024, 256, (1.5, "x", "out"), (1.5, "x", "out", count // 4))
    library = ("PyTorch", lambda torch, x, out: out.add_(x, alpha=1.5))
    return Workload({"x": x, "out": y}, [launch], close_to(y + 1.5 * x), library, 12 * count)


def fir(full: bool) -> Workload:
    count = 1 << (26 if full else 12)
    x, taps = floats(count), floats(32)
    launch = Launch("fir", count // 256, 256, ("x", "taps", "out"), ("x", "taps", "out", count, len(taps)))
    expected = np.correlate(np.pad(x, (0, len(taps) - 1)), taps)
    return Workload({"x": x, "taps": taps, "out": np.zeros_like(x)}, [launch], close_to(expected))


def reduction(full: bool) -> Workload:
    count, blocks = (1 << 27, 4096) if full else (1 << 13, 2)
    x = floats(count)
    launch = Launch("reduction", blocks, 256, ("x", "out"), ("x", "out", count // 4))
    expected = x.reshape(-1, blocks, 1024).sum((0, 2), np.float64)
    library = ("PyTorch", lambda torch, x, out: x.sum())
    return Workload({"x": x, "out": unwritten(blocks)}, [launch], close_to(expected), library, 4 * count)


def prefix_sum(full: bool) -> Workload:
    tiles = 4096 if full else 4
    x = np.random.default_rng(0).integers(0, 100, tiles * 4096, np.uint32)
    totals, none = np.zeros(tiles, np.uint32), np.zeros(1, np.uint32)
    launches = [
        Launch("totals", tiles, 1024, ("x", "totals"), ("x", "totals", len(x) // 4)),
        Launch("scan", 1, 1024, ("totals", "none", "offsets"), ("totals", "none", "offsets", tiles // 4)),
        Launch("scan", tiles, 1024, ("x", "offsets", "out"), ("x", "offsets", "out", len(x) // 4)),
    ]
    arrays = {"x": x, "totals": totals, "offsets": totals.copy(), "none": none, "out": np.zeros_like(x)}
    library = ("PyTorch", lambda torch, x, **_: x.view(torch.int32).cumsum(0, dtype=torch.int32))
    return Workload(arrays, launches, equal_to(x.cumsum(dtype=np.uint32)), library)


def histogram(full: bool) -> Workload:
    words, blocks = (1 << 26, 1056) if full else (1 << 12, 2)
    data = np.random.default_rng(0).integers(0, 1 << 32, words, np.uint32)
    launch = Launch("histogram", blocks, 256, ("data", "out"), ("data", "out", words // 4))
    pairs = np.bincount(data.view(np.uint16), minlength=1 << 16).reshape(256, 256)
    arrays = {"data": data, "out": np.zeros(256, np.uint32)}
    return Workload(arrays, [launch], equal_to(pairs.sum(0) + pairs.sum(1)))


def transpose(full: bool) -> Workload:
    side = 8192 if full else 64
    x = floats(side, side)
    rust, cuda = (Shaped("x"), Shaped("out")), ("x", "out", side)
    launch = Launch("transpose", (side // 32, side // 32), (32, 8), rust, cuda)
    library = ("PyTorch", lambda torch, x, out: out.copy_(x.T))
    return Workload({"x": x, "out": unwritten(side, side)}, [launch], close_to(x.T), library)


def stencil(full: bool) -> Workload:
    side = 8192 if full else 128
    x = floats(side, side)
    edged = np.pad(x, 1, "edge")
    expected = 0.5 * x + 0.125 * (edged[:-2, 1:-1] + edged[2:, 1:-1] + edged[1:-1, :-2] + edged[1:-1, 2:])
    rust, cuda = ("x", ("out", side // 4), side), ("x", "out", side // 4, side)
    launch = Launch("stencil", (side // 128, side // 8), (32, 8), rust, cuda)
    return Workload({"x": x, "out": unwritten(side, side)}, [launch], close_to(expected))


def softmax(full: bool) -> Workload:
    rows, width = (16384, 4096) if full else (3, 1000)
    x = floats(rows, width) * 4
    powers = np.exp(x - x.max(1, keepdims=True))
    library = ("PyTorch", lambda torch, x, out: torch.softmax(x, 1))
    check = close_to(powers / powers.sum(1, keepdims=True))
    return Workload(
        {"x": x, "out": unwritten(rows, width)},
        [Launch("softmax", rows, 256, (Shaped("x"), Shaped("out")), ("x", "out", width))],
        check,
        library,
    )


def _product(
    name: str, rust: tuple, a: np.ndarray, b: np.ndarray, expected: np.ndarray, library: Callable[..., Any]
) -> Workload:
    side = len(a)
    launch = Launch(name, (side // 128, side // 128), 256, rust, ("a", "b", "out", side))
    return Workload(
        {"a": a, "b": b, "out": unwritten(side, side)}, [launch], close_to(expected), ("cuBLAS", library)
    )


def matmul_f32(full: bool) -> Workload:
    a, b = floats(2, *[4096 if full else 128] * 2)
    rust = (Shaped("a"), Shaped("b"), Shaped("out"))
    return _product("matmul_f32", rust, a, b, a @ b, lambda torch, a, b, out: torch.mm(a, b, out=out))


def matmul_bf16(full: bool) -> Workload:
    bits = floats(2, *[4096 if full else 128] * 2).view(np.uint32) >> 16
    a, b = (bits << 16).view(np.float32)
    return _product(
        "matmul_bf16",
        ("a", "b", "out", len(a)),
        *bits.astype(np.uint16),
        a @ b.T,
        lambda torch, a, b, out: a.view(torch.bfloat16) @ b.view(torch.bfloat16).T,
    )


_MODULUS = 0x1A0111EA397FE69A4B1BA7B6434BACD764774B84F38512BF6730D2A0F6B0F6241EABFFFEB153FFFFB9FEFFFFFFFFAAAB


def montgomery(full: bool) -> Workload:
    count, rounds = (1 << 20, 32) if full else (256, 3)
    a, b = np.random.default_rng(0).integers(0, 1 << 64, (2, count, 6), np.uint64) >> np.uint64([0] * 5 + [4])
    unscale = pow(2, -384, _MODULUS)

    def check(out: np.ndarray) -> None:
        for i in range(0, count, count // 256):
            x, y, got = (int.from_bytes(array[i].tobytes(), "little") for array in (a, b, out))
            assert got == x * pow(y * unscale, rounds, _MODULUS) % _MODULUS

    launch = Launch(
        "montgomery", count // 128, 128, ("a", "b", "out", rounds), ("a", "b", "out", count, rounds)
    )
    return Workload({"a": a, "b": b, "out": np.zeros_like(a)}, [launch], check)


WORKLOADS = {
    make.__name__: make
    for make in (
        saxpy,
        fir,
        reduction,
        prefix_sum,
        histogram,
        transpose,
        stencil,
        softmax,
        matmul_f32,
        matmul_bf16,
        montgomery,
    )
}
