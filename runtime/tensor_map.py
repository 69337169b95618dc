"""Describes an array to the tensor memory accelerator (TMA) of Hopper and later GPUs."""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..errors import LaunchError
from .arguments.arrays import Array, ArrayOwner, as_array
from .arguments.pointers import Descriptor
from .arguments.refusal import Refusal, unexpected
from .buffer import Buffer

_SIZE = 128
_SWIZZLES = {0: "NONE", 32: "32B", 64: "64B", 128: "128B"}
_FLOATS = ("float16", "bfloat16", "float32", "float64")


class TensorMap(Descriptor):
    """An argument for a `*const TmaDescriptor` or `&TmaDescriptor`. It keeps `array`, which is on a GPU, alive.

    `box` is the tile that one copy moves, in the order of the array's axes. `swizzle` is 0, 32, 64 or 128
    bytes. A copy fills what lies outside the array with zeros, or with NaNs if `nan_fill`.
    """

    def __init__(
        self, array: object, box: Sequence[int], *, swizzle: int = 0, nan_fill: bool = False
    ) -> None:
        try:
            target = as_array(array)
            if target is None:
                raise unexpected("an array", array)
            _check(target, tuple(box), swizzle, nan_fill)
        except Refusal as refusal:
            raise LaunchError(f"tensor map: {refusal.reason}") from None
        self.target = target
        self._source, self._box, self._options = array, tuple(box), {"swizzle": swizzle, "nan_fill": nan_fill}
        encoded = np.frombuffer(_encode(target, tuple(box), swizzle, nan_fill), np.uint8)
        self._buffer = Buffer(encoded, f"cuda:{target.gpu}")
        self._array = ArrayOwner.array_of(self._buffer)

    def _current_target(self, stream: int | None) -> Array:
        """Its library's stream, and whether it may be written, depend on the moment."""
        now = as_array(self._source, stream)
        if now is None or now.address != self.target.address or now.size < self.target.size:
            raise Refusal("the array has moved or shrunk since its tensor map was made")
        return now

    def __reduce__(self) -> tuple[Any, ...]:
        """The encoding holds an address, so a copy is encoded afresh: a deep one for a copy of the array."""
        return functools.partial(type(self), **self._options), (self._source, self._box)


def _check(array: Array, box: tuple[int, ...], swizzle: int, nan_fill: bool) -> None:
    shape, item = array.shape, array.dtype.itemsize
    if not 1 <= len(shape) <= 5 or not all(0 < extent <= 2**32 for extent in shape):
        raise Refusal(f"expected one to five axes of 1 to 2^32 elements, got shape {shape}")
    if len(box) != len(shape) or not all(type(extent) is int and 0 < extent <= 256 for extent in box):
        raise Refusal(f"expected a box of {len(shape)} extents from 1 to 256, got {box}")
    if item not in (1, 2, 4, 8):
        raise Refusal(f"expected elements of 1, 2, 4 or 8 bytes, got {array.dtype_name}")
    if array.address % 16 or (len(shape) > 1 and shape[-1] * item % 16) or box[-1] * item % 16:
        raise Refusal("expected the array's address, its rows and the box's rows to be multiples of 16 bytes")
    if swizzle not in _SWIZZLES or (swizzle and box[-1] * item > swizzle):
        raise Refusal(
            f"expected a swizzle of 0, or of 32, 64 or 128 bytes that covers a row of the box, got {swizzle}"
        )
    if nan_fill and array.dtype_name not in _FLOATS:
        raise Refusal(f"expected floats for nan_fill, got {array.dtype_name}")
    if array.gpu < 0:
        raise Refusal("expected an array on a GPU")


def _encode(array: Array, box: tuple[int, ...], swizzle: int, nan_fill: bool) -> bytes:
    from .cuda.driver import call, cu
    from .cuda.gpu import open_gpu

    def constant(group: str, name: str) -> Any:
        return getattr(getattr(cu, f"CUtensorMap{group}"), f"CU_TENSOR_MAP_{name}")

    item = array.dtype.itemsize
    known = array.dtype_name in (*_FLOATS, "int32", "int64")
    kind = array.dtype_name.upper() if known else f"UINT{8 * item}"
    # The driver lists axes from the innermost, and leaves out that one's stride.
    extents = array.shape[::-1]
    strides = [item * int(np.prod(extents[:axis], dtype=np.uint64)) for axis in range(1, len(extents))]
    with open_gpu(array.gpu).current():
        encoded = call(
            cu.cuTensorMapEncodeTiled,
            constant("DataType", f"DATA_TYPE_{kind}"),
            len(extents),
            array.address,
            [cu.cuuint64_t(extent) for extent in extents],
            [cu.cuuint64_t(stride) for stride in strides or [0]],
            [cu.cuuint32_t(extent) for extent in box[::-1]],
            [cu.cuuint32_t(1) for _ in box],
            constant("Interleave", "INTERLEAVE_NONE"),
            constant("Swizzle", f"SWIZZLE_{_SWIZZLES[swizzle]}"),
            constant("L2promotion", "L2_PROMOTION_L2_128B"),
            constant("FloatOOBfill", f"FLOAT_OOB_FILL_{'NAN_REQUEST_ZERO_FMA' if nan_fill else 'NONE'}"),
        )
    return ctypes.string_at(encoded.getPtr(), _SIZE)
