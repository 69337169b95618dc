"""The marshaller's checks for PyTorch's tensors, unrolled into one function for each signature.

It serves the shapes that have not come before, which cannot be repeated. It accepts only what the marshaller would,
and gives the same bytes. For anything else it gives None, and the marshaller decides.
Its text is made of numbers and our own names alone.
"""

from __future__ import annotations

import functools
import itertools
import struct
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...signature import Layout
from .pointers import ArrayParameter, Pointer
from .refusal import Refusal
from .type_table import TypeTable
from .values import pack
from .views import View

Shortcut = Callable[[Sequence[Any]], tuple[bytes, int, Sequence[object]] | None]
"""Gives the packet's data, the ordinal of the tensors' device, and the tensors that may be written."""

_TEMPLATE = """
def shortcut(arguments):
    try:
        {values}, = arguments
        if {conditions}:
            return pack_words({words}), gpu, ({written})
    except doubts:
        pass
"""
# `pack_words` checks the ranges of numbers, and PyTorch raises if a tensor has no plain memory.
_DOUBTS = (Refusal, struct.error, OverflowError, KeyError, RuntimeError, TypeError, ValueError)


def make_shortcut(
    types: TypeTable, parameters: Sequence[ArrayParameter | Layout], pack_words: Callable[..., bytes]
) -> Shortcut:
    """At least one parameter is a pointer."""
    torch = sys.modules["torch"]
    names: dict[str, Any] = {
        "tensor_classes": {torch.Tensor, torch.nn.Parameter},
        "records_gradients": torch.is_grad_enabled,
        "reals": (float, int, np.floating, np.integer),
        "pack_words": pack_words,
        "items_spanned": _items_spanned,
        "doubts": _DOUBTS,
    }
    conditions: list[str] = []
    words: list[str] = []
    pointers: dict[int, ArrayParameter] = {}
    for i, parameter in enumerate(parameters):
        if isinstance(parameter, ArrayParameter):
            names[f"widths{i}"] = parameter.tensor_widths
            own_conditions, own_words = _array(i, parameter)
            conditions += own_conditions
            conditions.append(
                f"v{i}.get_device() == gpu" if pointers else f"(gpu := v{i}.get_device()) >= -1"
            )
            words += own_words
            pointers[i] = parameter
        elif parameter.kind in ("int", "uint", "float") and parameter.size <= 8:
            conditions += [f"isinstance(v{i}, reals)"] if parameter.kind == "float" else []
            words.append(f"v{i}")
        else:
            names[f"pack{i}"] = functools.partial(pack, types, parameter)
            words.append(f"pack{i}(v{i})")
    for (i, one), (j, other) in itertools.combinations(pointers.items(), 2):
        if (one.role.writable or other.role.writable) and not (one.role.raw or other.role.raw):
            conditions.append(f"(start{i} + size{i} <= start{j} or start{j} + size{j} <= start{i})")
    values = ", ".join(f"v{i}" for i in range(len(parameters)))
    written = "".join(f"v{i}, " for i, pointer in pointers.items() if pointer.role.writable)
    text = _TEMPLATE.format(
        values=values, conditions=" and ".join(conditions), words=", ".join(words), written=written
    )
    exec(text, names)
    return names["shortcut"]


def _array(i: int, array: ArrayParameter) -> tuple[list[str], list[str]]:
    """Its conditions, which also define `start{i}` and `size{i}`, and its words."""
    conditions = [
        f"type(v{i}) in tensor_classes",
        f"(width := widths{i}[v{i}.dtype])",
        f"(start{i} := v{i}.data_ptr())",
        f"not start{i} % {array.role.align}",
        f"not v{i}.is_neg()",
    ]
    if array.role.writable:
        conditions.append(f"not (v{i}.requires_grad and records_gradients())")
    size = array.element.size
    if isinstance(array, View):
        spanned = f"items_spanned(shape{i}, strides{i} := v{i}.stride(), {array.role.writable})"
        conditions += [
            f"width == 1 and len(shape{i} := v{i}.shape) == {array.rank}",
            f"(size{i} := {size} * {spanned})",
        ]
        return conditions, [f"start{i}", f"*shape{i}", f"*strides{i}"]
    assert isinstance(array, Pointer)
    conditions += [
        f"v{i}.is_contiguous()",
        f"(size{i} := v{i}.nbytes)",
        f"(width == 1 or v{i}.shape[-1:] == (width,) or (v{i}.ndim == 1 and not size{i} % {size}))",
    ]
    if array.words == 1 and not array.role.raw:
        conditions.append(f"size{i} == {size}")
    if array.words == 3:
        conditions.append(f"width == 1 and v{i}.ndim == 2")
    return conditions, [f"start{i}", f"size{i} // {size}", f"v{i}.shape[1]"][: array.words]


def _items_spanned(shape: Sequence[int], strides: Sequence[int], is_writable: bool) -> int:
    """0 for an empty view, or a writable one whose axes do not plainly nest. PyTorch has no negative strides."""
    spanned = 1
    for stride, extent in sorted(zip(strides, shape, strict=False)):
        if not extent or (is_writable and stride < spanned and extent > 1):
            return 0
        spanned += (extent - 1) * stride
    return spanned
