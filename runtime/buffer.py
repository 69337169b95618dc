"""An array that stays on a device between launches, for users who have neither PyTorch nor CuPy."""

from __future__ import annotations

import contextlib
import dataclasses
import math
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ..errors import LaunchError
from . import addresses, jobs
from .arguments import dlpack
from .arguments.arrays import HOST, Array, ArrayOwner, is_contiguous, row_major_strides
from .arguments.footprints import Footprint
from .arguments.known_valid import KnownValid
from .arguments.packet import ALLOCATION_ALIGNMENT, address_of, aligned_bytes
from .arguments.validity import host_bytes
from .naming import resolve_device
from .stream import stream_handle
from .waiting import copy_bytes

if TYPE_CHECKING:
    from .cuda.memory import DeviceMemory

_NO_ORDER = -1
"""DLPack's stream for a consumer that orders its work by itself."""


class Buffer(ArrayOwner):
    """A copy of `array` on a device. Launches use it in place."""

    _is_lent = False
    """Whether DLPack has given its memory to another library."""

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
            self._array.known = memory.known
        else:
            storage = aligned_bytes(size)
            self._array = Array(
                storage, address_of(storage), shape, dtype, str(dtype), HOST, known=KnownValid()
            )

    def __getitem__(self, index: Any) -> Buffer:
        """A view of the same memory, by integers, slices, `...` and `None`, or by the name of a field."""
        parts = cast("tuple[Any, ...]", index if isinstance(index, tuple) else (index,))
        if not isinstance(index, str):
            for part in parts:
                is_integer = isinstance(part, int | np.integer) and not isinstance(part, bool)
                if not (is_integer or isinstance(part, slice) or part is None or part is ...):
                    raise IndexError(f"a view takes integers, slices, `...` and `None`, got {part!r}")
            index = parts if any(part is ... for part in parts) else (*parts, ...)
        # NumPy works out the view, from a stand-in whose elements are never read.
        stand_in = np.lib.stride_tricks.as_strided(
            np.empty(1, f"V{self.dtype.itemsize}"), self.shape, self.strides
        )
        chosen = stand_in.view(self.dtype)[index]
        offset = address_of(chosen) - address_of(stand_in) if chosen.size else 0
        view = Buffer.__new__(Buffer)
        view._base, view._memory = self._whole, self._memory
        view._array = dataclasses.replace(
            self._array,
            address=self._array.address + offset,
            shape=chosen.shape,
            strides=chosen.strides,
            dtype=chosen.dtype,
            dtype_name=str(chosen.dtype),
        )
        return view

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("a buffer with no axes has no length")
        return self.shape[0]

    def __bool__(self) -> bool:
        return True

    @property
    def _whole(self) -> Buffer:
        return self._base or self

    @property
    def _known(self) -> KnownValid:
        assert self._array.known
        return self._array.known

    @property
    def strides(self) -> tuple[int, ...]:
        """In bytes."""
        return self._array.strides or row_major_strides(self.shape, self.dtype.itemsize)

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
        self._known.is_exposed = True
        if not self._memory:
            addresses.expose(self._whole, cast("NDArray[np.uint8]", self._array.owner))
        return self._array.address

    def numpy(self) -> NDArray[Any]:
        """A copy on the host, once the launches that were given this buffer have ended."""
        return self._download(np.empty(self.shape, self.dtype))

    def _download(self, result: NDArray[Any]) -> NDArray[Any]:
        jobs.wait_for_users_of(self._whole)
        read = self._memory.download if self._memory else copy_bytes
        if not (footprint := self._gapped_footprint):
            read(address_of(result), self._array.address, self.nbytes)
            return result
        span = self._span_on_host(footprint)
        _as_raw(result)[...] = footprint.elements_at(address_of(span))
        return result

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a buffer's contents can be read only by copying them")
        return np.asarray(self.numpy(), dtype)

    def write(self, array: ArrayLike) -> None:
        """Replace the contents, once the launches that were given this buffer have ended."""
        source = np.asarray(array, order="C")
        is_raw = np.dtype(f"V{self.dtype.itemsize}") in (source.dtype, self.dtype)
        is_alike = source.dtype.kind == self.dtype.kind == "V" and source.itemsize == self.dtype.itemsize
        if source.shape != self.shape or not (source.dtype == self.dtype or (is_raw and is_alike)):
            raise LaunchError(
                f"expected {self.dtype} of shape {self.shape}, got {source.dtype} of {source.shape}"
            )
        jobs.wait_for_users_of(self._whole)
        try:
            self._upload(source)
        finally:
            self._known.note_write()
        if (initialised := self._whole._initialised) and self.nbytes:
            offset = self._array.address - self._whole._array.address
            shape, strides = (*self.shape, self.dtype.itemsize), (*self.strides, 1)
            np.ndarray(shape, np.uint8, initialised, offset, strides).fill(1)

    @staticmethod
    def initialised_bytes(buffer: Buffer) -> bytearray:
        """What `check` remembers between launches: 1 or 0 for each byte, or nothing if all are initialised."""
        # Another library may have written any of them.
        return bytearray() if buffer._is_lent else buffer._initialised

    def _upload(self, source: NDArray[Any]) -> None:
        write = self._memory.upload if self._memory else copy_bytes
        if not (footprint := self._gapped_footprint):
            return write(self._array.address, address_of(source), self.nbytes)
        span = self._span_on_host(footprint)
        footprint.elements_at(address_of(span))[...] = _as_raw(source)
        if self._memory:
            write(self._array.address - footprint.origin, address_of(span), span.size)

    @property
    def _gapped_footprint(self) -> Footprint | None:
        """None if its elements lie end to end."""
        layout = self.shape, self.strides, self.dtype.itemsize
        return None if is_contiguous(*layout) else Footprint(*layout)

    def _span_on_host(self, footprint: Footprint) -> NDArray[np.uint8]:
        """From its lowest byte to its highest: a copy from a GPU, or else the bytes themselves."""
        start = self._array.address - footprint.origin
        if not self._memory:
            return host_bytes(start, footprint.span)
        span = np.empty(footprint.span, np.uint8)
        self._memory.download(address_of(span), start, span.size)
        return span

    def __dlpack_device__(self) -> tuple[int, int]:
        return dlpack.device_of(self._array.gpu if self._memory else None)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        """Work on `stream` sees what the launches so far have written. On the host, this waits for them."""
        if dl_device is not None and tuple(dl_device) != self.__dlpack_device__():
            if copy is False or tuple(dl_device) != dlpack.device_of(None):
                raise BufferError(f"{self!r} cannot be shared with DLPack device {tuple(dl_device)}")
            return Buffer(self.numpy(), "cpu").__dlpack__(max_version=max_version)
        if copy:
            return Buffer(self.numpy(), self._device).__dlpack__(stream=stream, max_version=max_version)
        memory, array = self._memory, self._array
        # NumPy takes no null address, even for no elements.
        interface = {
            "data": (array.address or ALLOCATION_ALIGNMENT, False),
            "shape": self.shape,
            "strides": self.strides,
        }
        capsule = dlpack.make_capsule(self, interface, self.dtype, array.gpu if memory else None, max_version)
        self._known.is_exposed = self._whole._is_lent = True
        if memory and stream == _NO_ORDER:
            memory.export()
        elif not (memory and memory.export_to(stream_handle(stream or 0))):
            jobs.wait_for_users_of(self._whole)
        return capsule

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if not self._memory:
            raise AttributeError("a buffer on the host has no __cuda_array_interface__")
        jobs.wait_for_users_of(self._whole)
        self._memory.export()
        strides = self.strides if self._gapped_footprint else None
        layout: dict[str, Any] = {"shape": self.shape, "typestr": self.dtype.str, "strides": strides}
        # The protocol cannot describe fields that overlap, or are out of order.
        with contextlib.suppress(ValueError):
            layout["descr"] = self.dtype.descr
        return {**layout, "data": (self.address, False), "version": 3, "stream": None}

    def __getstate__(self) -> dict[str, Any]:
        """A copy or a pickle holds the contents, padding included, and gets memory of its own."""
        of_memory = ("_array", "_memory", "_summary", "_base", "_is_lent")
        state = {name: value for name, value in vars(self).items() if name not in of_memory}
        contents = np.empty(self.nbytes, np.uint8)
        self._download(np.ndarray(self.shape, self.dtype, contents))
        return {
            **state,
            "_initialised": bytearray() if self._base else Buffer.initialised_bytes(self).copy(),
            "_contents": (self.shape, self.dtype, self._device, contents),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_contents" not in state:
            raise TypeError("this pickle holds a buffer's address, and not its contents")
        shape, dtype, device, contents = state["_contents"]
        self._allocate(shape, dtype, device)
        self._upload(contents)
        vars(self).update((name, value) for name, value in state.items() if name != "_contents")

    @property
    def _device(self) -> str:
        return f"cuda:{self._array.gpu}" if self._memory else "cpu"

    def __repr__(self) -> str:
        place = f"cuda:{self._array.gpu}" if self._memory else "the host"
        return f"<xmir.Buffer of {self.dtype}, shape {self.shape}, on {place}>"


def _as_raw(array: NDArray[Any]) -> NDArray[np.void]:
    """Assigning to it copies padding too."""
    return array.view(f"V{array.itemsize}")
