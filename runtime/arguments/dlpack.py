"""Reads and makes DLPack capsules. One that we read is never marked as used, so it frees its tensor when dropped."""

from __future__ import annotations

import ctypes
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from .refusal import Refusal

_CPU, _CUDA, _CUDA_HOST, _CUDA_MANAGED = 1, 2, 3, 13
_READ_ONLY, _IS_COPY = 1, 2
_TYPE_NAMES = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
_BFLOAT, _BOOL = 4, 6
_FLOAT8_FORMATS = dict(
    enumerate(["e3m4", "e4m3", "e4m3b11fnuz", "e4m3fn", "e4m3fnuz", "e5m2", "e5m2fnuz", "e8m0fnu"], start=7)
)
_LEGACY_STREAM = 1


class _Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_uint64),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


class _Versioned(ctypes.Structure):
    _fields_ = (
        ("major", ctypes.c_uint32),
        ("minor", ctypes.c_uint32),
        ("manager", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("tensor", _Tensor),
    )


_CAPSULE_ARGUMENTS = (ctypes.py_object, ctypes.c_char_p)
_is_named = ctypes.PYFUNCTYPE(ctypes.c_int, *_CAPSULE_ARGUMENTS)(("PyCapsule_IsValid", ctypes.pythonapi))
_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, *_CAPSULE_ARGUMENTS)(("PyCapsule_GetPointer", ctypes.pythonapi))


class Exported(NamedTuple):
    capsule: object
    address: int
    shape: tuple[int, ...]
    strides: tuple[int, ...] | None
    """In elements."""
    dtype_name: str
    item_size: int
    gpu: int | None
    read_only: bool


def export(value: Any, stream: int) -> Exported:
    """Ask `value` for its memory, ready for work on `stream`."""
    try:
        kind, ordinal = value.__dlpack_device__()
        if kind not in (_CPU, _CUDA, _CUDA_HOST, _CUDA_MANAGED):
            raise Refusal(f"expected an array on the CPU or on an NVIDIA GPU, got DLPack device type {kind}")
        gpu = int(ordinal) if kind in (_CUDA, _CUDA_MANAGED) else None
        consumer = None if gpu is None else stream or _LEGACY_STREAM
        try:
            capsule = value.__dlpack__(stream=consumer, max_version=(1, 0))
        except TypeError:
            capsule = value.__dlpack__(stream=consumer)
    except (AttributeError, BufferError, RuntimeError, TypeError, ValueError) as error:
        raise Refusal(f"its DLPack export failed: {error}") from None

    flags = 0
    if _is_named(capsule, b"dltensor_versioned"):
        versioned = _Versioned.from_address(_pointer(capsule, b"dltensor_versioned"))
        if versioned.major != 1:
            raise Refusal(f"expected DLPack version 1, got {versioned.major}")
        tensor, flags = versioned.tensor, versioned.flags
    elif _is_named(capsule, b"dltensor"):
        tensor = _Tensor.from_address(_pointer(capsule, b"dltensor"))
    else:
        raise Refusal("its __dlpack__ gave no DLPack capsule")
    return Exported(
        capsule,
        tensor.data + tensor.byte_offset,
        tuple(tensor.shape[: tensor.ndim]),
        tuple(tensor.strides[: tensor.ndim]) if tensor.strides else None,
        _dtype_name(tensor),
        tensor.bits // 8,
        gpu,
        bool(flags & (_READ_ONLY | _IS_COPY)),
    )


def device_of(gpu: int | None) -> tuple[int, int]:
    return (_CPU, 0) if gpu is None else (_CUDA, gpu)


def make_capsule(
    owner: object,
    interface: dict[str, Any],
    dtype: np.dtype[Any],
    gpu: int | None,
    max_version: tuple[int, int] | None,
) -> object:
    """`interface` has the `data`, `shape` and `strides` of NumPy's array interface. The capsule keeps `owner` alive.

    A deleter may be called on any thread, even as Python ends, so it cannot be a function of Python's. NumPy has a
    sound one, and reads no element to export an array. So NumPy makes the capsule, and we correct what it cannot know.
    """
    codes = {"bfloat16": _BFLOAT} | {f"float8_{name}": code for code, name in _FLOAT8_FORMATS.items()}
    code = codes.get(dtype.name)
    if code is None and (dtype.kind not in "biufc" or dtype.isbuiltin == 2):
        raise BufferError(f"DLPack has no type for {dtype}")
    typestr = f"u{dtype.itemsize}" if code else dtype.str
    described = SimpleNamespace(
        owner=owner, __array_interface__={**interface, "version": 3, "typestr": typestr}
    )
    stand_in: Any = np.asarray(described)
    capsule = stand_in.__dlpack__(max_version=max_version) if max_version else stand_in.__dlpack__()
    if _is_named(capsule, b"dltensor"):
        tensor = _Tensor.from_address(_pointer(capsule, b"dltensor"))
    else:
        tensor = _Versioned.from_address(_pointer(capsule, b"dltensor_versioned")).tensor
    tensor.device_type, tensor.device_id = device_of(gpu)
    tensor.code = code or tensor.code
    return capsule


def _dtype_name(tensor: _Tensor) -> str:
    if tensor.lanes == 1:
        if tensor.code == _BOOL:
            return "bool"
        if tensor.code in _FLOAT8_FORMATS:
            return f"float8_{_FLOAT8_FORMATS[tensor.code]}"
        if tensor.code in _TYPE_NAMES:
            return f"{_TYPE_NAMES[tensor.code]}{tensor.bits}"
    raise Refusal(f"no Rust type matches DLPack type {tensor.code}, {tensor.lanes} x {tensor.bits} bits")
