"""Finds bytes that are no value of their type: a `bool` of 2, a surrogate `char`, an unknown tag."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...plumbing.cache import digest
from ...signature import Field, Layout
from .refusal import Refusal
from .type_table import TypeTable

Rows = NDArray[np.uint8]
"""One value's bytes a row."""


class InvalidValue(Refusal):
    """The bytes are no value of their type."""


def host_bytes(address: int, size: int) -> NDArray[np.uint8]:
    """A view of memory that the caller keeps alive."""
    return np.frombuffer(memoryview((ctypes.c_uint8 * size).from_address(address)), np.uint8)


def require_valid(types: TypeTable, layout: Layout, data: NDArray[np.uint8], *, indexed: bool = True) -> None:
    """`data` holds any number of values, end to end."""
    if not data.size or not types.is_restricted(layout):
        return
    rows = data.reshape(-1, layout.size)
    invalid = _invalid(types, layout, rows)
    if invalid.any():
        index = int(invalid.argmax())
        shown = rows[index, :32].tobytes().hex(" ") + (" ..." if layout.size > 32 else "")
        refusal = InvalidValue(f"expected a valid `{layout.name}`, got the bytes {shown}")
        raise refusal.inside(f"[{index}]" if indexed else "")


def rules_of(types: TypeTable, layout: Layout) -> str:
    """Stands for all that `require_valid` asks of a type, whichever module it belongs to."""
    if not types.is_restricted(layout):
        return str(layout.size)

    def of_fields(fields: Sequence[Field]) -> list[tuple[int, str]]:
        return [(field.offset, rules_of(types, types[field.type])) for field in fields]

    element = rules_of(types, types[layout.element]) if layout.kind == "array" else None
    variants = [(variant.tag, of_fields(variant.fields)) for variant in layout.variants]
    bits = layout.tag_offset, layout.tag_size, layout.valid_range and _scalar_size(types, layout)
    return digest(
        layout.kind, layout.size, layout.valid_range, bits, element, of_fields(layout.fields), variants
    )


def _invalid(types: TypeTable, layout: Layout, rows: Rows) -> NDArray[np.bool_]:
    if not types.is_restricted(layout) or not len(rows):
        return np.zeros(len(rows), np.bool_)
    if layout.kind == "bool":
        return rows[:, 0] > 1
    if layout.kind == "char":
        code = _unsigned(rows)
        return (code > 0x10FFFF) | ((code >= 0xD800) & (code <= 0xDFFF))
    if layout.kind == "array":
        element = types[layout.element]
        each = _invalid(types, element, rows.reshape(-1, element.size))
        return np.asarray(each.reshape(len(rows), -1).any(axis=1))
    if layout.kind == "enum":
        return _invalid_enum(types, layout, rows)
    invalid = _invalid_fields(types, layout.fields, rows)
    if layout.valid_range:
        (first, last), bits = layout.valid_range, _unsigned(rows[:, : _scalar_size(types, layout)])
        invalid |= (bits < first) | (bits > last) if first <= last else (bits < first) & (bits > last)
    return invalid


def _scalar_size(types: TypeTable, layout: Layout) -> int:
    """A wide pointer's range is that of its address."""
    while inner := types.wrapped_field(layout):
        layout = types[inner.type]
    return 8 if layout.kind in ("ptr", "ref") else layout.size


def _invalid_fields(types: TypeTable, fields: Sequence[Field], rows: Rows) -> NDArray[np.bool_]:
    invalid = np.zeros(len(rows), np.bool_)
    for field in fields:
        layout = types[field.type]
        invalid |= _invalid(types, layout, rows[:, field.offset : field.offset + layout.size])
    return invalid


def _invalid_enum(types: TypeTable, layout: Layout, rows: Rows) -> NDArray[np.bool_]:
    invalid, unclaimed = np.ones(len(rows), np.bool_), np.ones(len(rows), np.bool_)
    tags = _unsigned(rows[:, layout.tag_offset : layout.tag_offset + layout.tag_size])
    for variant in sorted(layout.variants, key=lambda variant: variant.tag is None):
        chosen = unclaimed.copy() if variant.tag is None else tags == variant.tag
        invalid[chosen] = _invalid_fields(types, variant.fields, rows[chosen]) if variant.fields else False
        unclaimed &= ~chosen
    return invalid


def _unsigned(rows: Rows) -> NDArray[Any]:
    size = rows.shape[1]
    if size in (1, 2, 4, 8):
        return np.ascontiguousarray(rows).view(f"<u{size}")[:, 0]
    return np.array([int.from_bytes(row.tobytes(), "little") for row in rows], dtype=object)
