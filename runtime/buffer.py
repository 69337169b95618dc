"""An array that stays on a device between launches, for users who have neither PyTorch nor CuPy."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ..errors import LaunchError
from . import addresses, jobs
from .arguments.arrays import HOST, Array, ArrayOwner
from .arguments.packet import address_of, aligned_bytes
from .naming import resolve_device
from .waiting import copy_bytes

if TYPE_CHECKING:
    from .cuda.memory import DeviceMemory


class Buffer(ArrayOwner):
    """A copy of `array` on a device. Launches use it in place."""

    def __init__(self, array: ArrayLike, device: str = "auto") -> None:
        source = np.asarray(array, order="C")
        self._allocate(source.shape, source.dtype, device)
        self._upload(source)

    @classmethod
    def zeros(cls, shape: int | tuple[int, ...], dtype: DTypeLike, device: str = "auto") -> Buffer:
        # NumPy checks the shape, and moves a dtype's own dimensions into it.
        item = np.zeros((), dtype)
        extents = np.broadcast_shapes(shape)
        buffer = cls.__new__(cls)
        buffer._allocate((*extents, *item.shape), item.dtype, device)
        if buffer._memory:
            buffer._memory.clear()
        return buffer

    def _allocate(self, shape: tuple[int, ...], dtype: np.dtype[Any], device: str) -> None:
        if dtype.hasobject:
            raise LaunchError("expected an array of numbers, got one of Python objects")
        kind, ordinal = resolve_device(device)
        size = math.prod(shape) * dtype.itemsize
        self._memory: DeviceMemory | None = None
        self._initialised = bytearray()
        if kind == "cuda":
            from .cuda.gpu import open_gpu
            from .cuda.memory import DeviceMemory

            self._memory = memory = DeviceMemory(open_gpu(ordinal), size)
            self._array = Array(memory, memory.address, shape, dtype, str(dtype), memory.gpu.ordinal)
        else:
            storage = aligned_bytes(size)
            self._array = Array(storage, address_of(storage), shape, dtype, str(dtype), HOST)

    @property
    def shape(self) -> tuple[int, ...]:
        return self._array.shape

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._array.dtype

    @property
    def nbytes(self) -> int:
        return self._array.size

    @property
    def address(self) -> int:
        """For raw pointers inside other data. It is valid while the buffer lives."""
        if not self._memory:
            addresses.expose(self, cast("NDArray[np.uint8]", self._array.owner))
        return self._array.address

    def numpy(self) -> NDArray[Any]:
        """A copy on the host, once the launches that were given this buffer have ended."""
        return self._download(np.empty(self.shape, self.dtype))

    def _download(self, result: NDArray[Any]) -> NDArray[Any]:
        jobs.wait_for_users_of(self)
        if self._memory:
            self._memory.download(address_of(result))
        else:
            copy_bytes(address_of(result), self._array.address, self.nbytes)
        return result

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a buffer's contents can be read only by copying them")
        return np.asarray(self.numpy(), dtype)

    def write(self, array: ArrayLike) -> None:
        """Replace the contents, once the launches that were given this buffer have ended."""
        source = np.asarray(array, order="C")
        if (source.shape, source.dtype) != (self.shape, self.dtype):
            raise LaunchError(
                f"expected {self.dtype} of shape {self.shape}, got {source.dtype} of {source.shape}"
            )
        jobs.wait_for_users_of(self)
        self._upload(source)
        self._initialised.clear()

    @staticmethod
    def initialised_bytes(buffer: Buffer) -> bytearray:
        """What `check` remembers between launches: 1 or 0 for each byte, or nothing if all are initialised."""
        return buffer._initialised

    def _upload(self, source: NDArray[Any]) -> None:
        if self._memory:
            self._memory.upload(address_of(source))
        else:
            copy_bytes(self._array.address, address_of(source), self.nbytes)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if not self._memory:
            raise AttributeError("a buffer on the host has no __cuda_array_interface__")
        jobs.wait_for_users_of(self)
        self._memory.exported = True
        layout = {"shape": self.shape, "typestr": self.dtype.str, "descr": self.dtype.descr, "strides": None}
        return {**layout, "data": (self.address, False), "version": 3, "stream": None}

    def __getstate__(self) -> dict[str, Any]:
        """A copy or a pickle holds the contents, padding included, and gets memory of its own."""
        state = {
            name: value for name, value in vars(self).items() if name not in ("_array", "_memory", "_summary")
        }
        device = f"cuda:{self._array.gpu}" if self._memory else "cpu"
        contents = self._download(np.empty(self.nbytes, np.uint8))
        return {
            **state,
            "_initialised": self._initialised.copy(),
            "_contents": (self.shape, self.dtype, device, contents),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_contents" not in state:
            raise TypeError("this pickle holds a buffer's address, and not its contents")
        shape, dtype, device, contents = state["_contents"]
        self._allocate(shape, dtype, device)
        self._upload(contents)
        vars(self).update((name, value) for name, value in state.items() if name != "_contents")

    def __repr__(self) -> str:
        place = f"cuda:{self._array.gpu}" if self._memory else "the host"
        return f"<xmir.Buffer of {self.dtype}, shape {self.shape}, on {place}>"
