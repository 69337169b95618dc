"""Reads, of an array that is known only through a protocol, just what a repeated launch must compare."""

from __future__ import annotations

from typing import Any, TypeAlias

from ..arguments.arrays import Array, as_view
from ..cuda import discovery

Glance: TypeAlias = tuple[int, int | None, object, Any]
"""The address, the stream, all else on which a verdict rests, and what keeps the memory alive."""


def glance_at(value: Any, stream: int | None) -> Glance:
    """It checks nothing: a launch is repeated only if one with an equal glance was accepted."""
    # A library that has DLPack too may need it to order the launch.
    if (
        hasattr(value, "__dlpack__")
        or (interface := getattr(value, "__cuda_array_interface__", None)) is None
    ):
        return glance_of(as_view(value, stream))
    get, typestr = interface.get, interface["typestr"]
    if "V" in typestr or get("mask") is not None:
        return glance_of(as_view(value, stream))
    (address, frozen), strides, own = interface["data"], get("strides"), get("stream", 0)
    gpu = discovery.gpu_holding(address)
    layout = tuple(interface["shape"]), typestr, strides and tuple(strides), frozen, own, gpu
    return address, 0 if own == 1 else own, layout, value


def glance_of(array: Array | None) -> Glance:
    if array is None:
        raise TypeError
    kind = type(array.owner)
    layout = array.dtype, array.dtype_name, array.shape, array.strides, array.gpu, array.read_only, kind
    return array.address, array.stream, layout, array
