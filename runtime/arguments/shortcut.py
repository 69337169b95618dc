"""The marshaller's checks for PyTorch's tensors, unrolled into one function for each signature.

A loop over converters would cost more host time than the launch itself. The function accepts only what
the marshaller would, and gives the same bytes. For anything else it gives None, and the marshaller decides.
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
from .pointers import Pointer
from .refusal import Refusal
from .type_table import TypeTable
from .values import pack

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
    types: TypeTable, parameters: Sequence[Pointer | Layout], pack_words: Callable[..., bytes]
) -> Shortcut:
    """At least one parameter is a pointer."""
    torch = sys.modules["torch"]
    names: dict[str, Any] = {
        "tensor_classes": {torch.Tensor, torch.nn.Parameter},
        "records_gradients": torch.is_grad_enabled,
        "reals": (float, int, np.floating, np.integer),
        "pack_words": pack_words,
        "doubts": _DOUBTS,
    }
    conditions: list[str] = []
    words: list[str] = []
    pointers: dict[int, Pointer] = {}
    for i, parameter in enumerate(parameters):
        if isinstance(parameter, Pointer):
            names[f"widths{i}"] = parameter.tensor_widths
            conditions += _tensor_conditions(i, parameter)
            conditions.append(
                f"v{i}.get_device() == gpu" if pointers else f"(gpu := v{i}.get_device()) >= -1"
            )
            words += [f"start{i}", f"size{i} // {parameter.element.size}", f"v{i}.shape[1]"][
                : parameter.words
            ]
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


def _tensor_conditions(i: int, pointer: Pointer) -> list[str]:
    conditions = [
        f"type(v{i}) in tensor_classes",
        f"((width := widths{i}[v{i}.dtype]) == 1 or v{i}.shape[-1:] == (width,))",
        f"v{i}.is_contiguous()",
        f"(start{i} := v{i}.data_ptr())",
        f"not start{i} % {pointer.role.align}",
        # The imaginary part of a conjugate is lazily negated, but only one number of it is contiguous.
        f"((size{i} := v{i}.nbytes) > 8 or (size{i} and not v{i}.is_neg()))",
    ]
    if pointer.role.writable:
        conditions.append(f"not (v{i}.requires_grad and records_gradients())")
    if pointer.words == 1 and not pointer.role.raw:
        conditions.append(f"size{i} == {pointer.element.size}")
    if pointer.words == 3:
        conditions.append(f"width == 1 and v{i}.ndim == 2")
    return conditions
