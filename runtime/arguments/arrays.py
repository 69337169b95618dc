"""One description for the arrays of every library: NumPy, PyTorch, DLPack and the CUDA array interface."""

from __future__ import annotations

import array
import contextlib
import ctypes
import functools
import math
import sys
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from ..cuda import discovery
from . import dlpack
from .known_valid import KnownValid
from .refusal import Refusal, is_one_of

HOST = -1
"""In place of a GPU's ordinal."""
TORCH_STREAM = -1
"""In place of a stream: whichever is PyTorch's current one when the launch is made."""


@dataclass(slots=True, weakref_slot=True)
class Array:
    """Memory that belongs to `owner`. Its `address` is that of item [0, ..., 0]."""

    owner: object
    address: int
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    """For a float that NumPy lacks, such as bfloat16, the unsigned integer of its size."""
    dtype_name: str
    gpu: int = HOST
    stream: int | None = None
    """Where work that produces it may still be queued."""
    read_only: str = ""
    """Why a kernel may not write it, if it may not."""
    copied: bool = False
    """Whether a launch works on a copy wherever that is needed, as it does for NumPy's arrays."""
    storage: object = None
    """If the array is one of ours, what holds its memory."""
    strides: tuple[int, ...] | None = None
    """In bytes. None stands for row-major order with no gaps."""
    known: KnownValid | None = None
    """If the array is one of ours, what has been found of its values."""

    @property
    def size(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize


class ArrayOwner:
    """A class of ours whose instances are arrays."""

    _array: Array
    _base: Any = None
    """For a view, the array that it is a part of. That stands for it as the owner of the memory."""

    @functools.cached_property
    def _summary(self) -> tuple[int, str, object]:
        """Its address, a text that stands for its layout and its place, and its storage. None of them ever changes."""
        array = ArrayOwner.array_of(self)
        return array.address, repr((array.dtype, array.shape, array.strides, array.gpu)), array.storage

    @staticmethod
    def owner_of(value: object) -> object:
        return (value._base or value) if isinstance(value, ArrayOwner) else value

    @staticmethod
    def array_of(owner: ArrayOwner) -> Array:
        held = owner._array
        described = Array(
            ArrayOwner.owner_of(owner), held.address, held.shape, held.dtype, held.dtype_name, held.gpu
        )
        described.storage, described.strides = held.owner, held.strides
        described.known = held.known
        return described


@functools.cache
def torch_stream_getter() -> Callable[[int], int]:
    """From a GPU's ordinal to PyTorch's current stream there."""
    return sys.modules["torch"]._C._cuda_getCurrentRawStream


def is_tensor(value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get("torch"), "Tensor", ()))


def as_array(value: Any, stream: int | None = None) -> Array | None:
    """Like `as_view`, but it refuses what is not contiguous."""
    view = as_view(value, stream)
    if view and not is_contiguous(view.shape, view.strides, view.dtype.itemsize):
        raise Refusal("the array is not contiguous in row-major order; a `Tensor` takes any view")
    return view


def as_view(value: Any, stream: int | None = None) -> Array | None:
    """Describe `value`, or give None if it is no array. A DLPack producer orders its work before `stream`."""
    if isinstance(value, np.ndarray):
        return _from_numpy(cast("np.ndarray[Any, Any]", value))
    if isinstance(value, ArrayOwner):
        return ArrayOwner.array_of(value)
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(value, torch.Tensor):
        return _from_torch(value, torch)
    if is_one_of(value, bytes, bytearray, memoryview, array.array, ctypes.Array):
        return _from_numpy(np.asarray(memoryview(value)))
    if is_jax(value):
        return from_jax(value, stream)
    return _from_protocols(value, stream)


def is_jax(value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get("jax"), "Array", ()))


_JAX_IN_USE = weakref.WeakValueDictionary[tuple[int, int | None], Array]()


def from_jax(value: Any, stream: int | None) -> Array | None:
    """Exporting one is slow, and it never changes. So launches share the export that a pending one holds."""
    key = id(value), stream
    if (known := _JAX_IN_USE.get(key)) and not value.is_deleted():
        return known
    if described := _from_protocols(value, stream):
        _JAX_IN_USE[key] = described
    return described


def _from_protocols(value: Any, stream: int | None) -> Array | None:
    try:
        interface = value.__cuda_array_interface__
    except (AttributeError, TypeError, RuntimeError):
        # Some libraries raise the latter two for an array on the host, or of a type that NumPy lacks.
        return _from_dlpack(value, stream) if hasattr(value, "__dlpack__") else None
    described = _from_cuda_interface(value, interface)
    if described.stream is None:
        _learn_order(described, value, stream, is_promised_ready="stream" in interface)
    return described


@functools.lru_cache(256)
def _named(dtype: np.dtype[Any]) -> tuple[np.dtype[Any], str]:
    """An `Array`'s dtype and its name, which NumPy is slow to make."""
    name = dtype.name if dtype.isbuiltin else str(dtype)
    is_added_float = dtype.isbuiltin == 2 and "float" in name
    return np.dtype(f"u{dtype.itemsize}") if is_added_float else dtype, name


def _from_numpy(value: np.ndarray[Any, Any]) -> Array:
    flags, dtype = value.flags, value.dtype
    dtype, name = _named(dtype)
    address = value.__array_interface__["data"][0]
    read_only = "" if flags.writeable else "the array is read-only"
    return Array(
        value, address, value.shape, dtype, name, read_only=read_only, copied=True, strides=value.strides
    )


def _from_torch(value: Any, torch: Any) -> Array:
    if not (value.is_cuda or value.is_cpu):
        raise Refusal(f"expected a tensor on the CPU or on an NVIDIA GPU, got one on {value.device}")
    if value.layout is not torch.strided:
        raise Refusal(f"the tensor is not contiguous, nor strided: its layout is {value.layout}")
    if value.is_neg() or value.is_conj():
        raise Refusal("the tensor is a lazily negated or conjugated view; resolve it first")
    name = str(value.dtype).removeprefix("torch.")
    read_only = ""
    if value.requires_grad and torch.is_grad_enabled():
        read_only = "the tensor requires gradients, and autograd would not see the write; detach it"
    stream = TORCH_STREAM if value.is_cuda else None
    shape, dtype = tuple(value.shape), _dtype_named(name, value.element_size())
    strides = _in_bytes(value.stride(), dtype.itemsize)
    return Array(
        value, value.data_ptr(), shape, dtype, name, value.get_device(), stream, read_only, strides=strides
    )


def _from_cuda_interface(value: object, interface: dict[str, Any]) -> Array:
    try:
        address, frozen = interface["data"]
        shape, dtype = tuple(interface["shape"]), np.dtype(interface["typestr"])
        if dtype.kind == "V" and any(field[0] for field in interface.get("descr") or ()):
            dtype = np.lib.format.descr_to_dtype(interface["descr"])
    except (KeyError, TypeError, ValueError) as error:
        raise Refusal(f"its __cuda_array_interface__ is malformed: {error!r}") from None
    if interface.get("mask") is not None:
        raise Refusal("expected an array without a mask")
    strides = tuple(interface.get("strides") or ()) or None
    if strides and len(strides) != len(shape):
        raise Refusal(f"its __cuda_array_interface__ is malformed: shape {shape} has strides {strides}")
    # The protocol calls the default stream 1, and the driver also calls it 0.
    stream = 0 if interface.get("stream") == 1 else interface.get("stream")
    if not (stream is None or (type(stream) is int and 0 <= stream < 1 << 64)):
        raise Refusal(f"its __cuda_array_interface__ is malformed: the stream is {stream!r}")
    read_only = "the array is read-only" if frozen else ""
    # The protocol has no name for a float that NumPy lacks.
    own = getattr(value, "dtype", None)
    is_added = dtype.kind == "V" and is_one_of(own, np.dtype) and cast("Any", own).isbuiltin == 2
    dtype, name = _named(own if is_added else dtype)
    return Array(
        value,
        address or 0,
        shape,
        dtype,
        name,
        discovery.gpu_holding(address or 0),
        stream,
        read_only,
        strides=strides,
    )


def _learn_order(described: Array, value: object, stream: int | None, *, is_promised_ready: bool) -> None:
    """The interface names no stream. Before version 3 it could not, and JAX gives it while work is still queued."""
    if hasattr(value, "__dlpack__") and described.size:
        with contextlib.suppress(Refusal):
            described.owner = (value, dlpack.export(value, stream or 0).capsule)
            described.stream = _dlpack_stream(stream, described.read_only)
    if described.stream is None and not is_promised_ready:
        described.stream = 0


def _dlpack_stream(stream: int | None, read_only: str) -> int:
    """DLPack hides the producer's stream. The default one stands in for it, if the array can change at all."""
    return (stream or 0) if read_only else 0


def _from_dlpack(value: object, stream: int | None) -> Array:
    tensor = dlpack.export(value, stream or 0)
    # JAX's arrays never change, but its capsules are of a version that cannot say so.
    read_only = "the array is read-only" if tensor.read_only or is_jax(value) else ""
    return Array(
        (value, tensor.capsule),
        tensor.address,
        tensor.shape,
        _dtype_named(tensor.dtype_name, tensor.item_size),
        tensor.dtype_name,
        HOST if tensor.gpu is None else tensor.gpu,
        None if tensor.gpu is None else _dlpack_stream(stream, read_only),
        read_only,
        strides=tensor.strides and _in_bytes(tensor.strides, tensor.item_size),
    )


_NUMPY_NAMES = {np.dtype(code).name for code in "?bhiqBHIQefdFD"}


def _dtype_named(name: str, size: int) -> np.dtype[Any]:
    if name in _NUMPY_NAMES:
        return np.dtype(name)
    if "float" in name and size <= 2:
        return np.dtype(f"u{size}")
    raise Refusal(f"no Rust type matches {name}")


def _in_bytes(strides: Sequence[int], item_size: int) -> tuple[int, ...]:
    return tuple([stride * item_size for stride in strides])


def row_major_strides(shape: Sequence[int], item_size: int) -> tuple[int, ...]:
    return tuple(math.prod(shape[axis + 1 :]) * item_size for axis in range(len(shape)))


def is_contiguous(shape: Sequence[int], strides: Sequence[int] | None, step: int) -> bool:
    if strides is None or 0 in shape or not step:
        return True
    for extent, stride in zip(reversed(shape), reversed(strides), strict=True):
        if extent != 1 and stride != step:
            return False
        step *= extent
    return True
