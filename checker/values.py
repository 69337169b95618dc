"""How the checker holds a value of each `mir` type.

| Type                               | Value                                                       |
|------------------------------------|-------------------------------------------------------------|
| integer, bool, char                | `int`, in the type's range: negative only if it is signed   |
| f16, f32, f64                      | `float`, exactly; see `dialects/number_formats.py`          |
| thin pointer, reference, function  | `Pointer`                                                   |
| wide pointer, `DisjointSlice`      | `(Pointer, length or vtable Pointer[, row width])`          |
| tuple, array, struct               | `tuple` of the fields, in source order                      |
| array of zero-sized elements       | `Repeated`                                                  |
| enum                               | `Variant`                                                   |
| union                              | `Bytes`, the only value that may be partly uninitialised    |

The verifier has checked the types, so each rule states in its parameters which of these it gets. In place of any of
them there may be an `Indeterminate`.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from .allocation import Bytes, Pointer
from .indeterminate import Indeterminate


class Variant(NamedTuple):
    """An enum's value. `number` counts variants from 0, and is not the discriminant."""

    number: int
    fields: tuple[Value, ...]


@dataclass(frozen=True)
class Repeated:
    """An array of zero-sized elements, which may be far too long for a tuple."""

    element: Value

    def __getitem__(self, _: int) -> Value:
        return self.element


Value: TypeAlias = (
    "int | float | Pointer | tuple[Value, ...] | Repeated | Variant | Bytes | Indeterminate | None"
)
"""None is what an op with no result gives."""

Metadata: TypeAlias = int | Pointer
"""A length, or a vtable."""
WidePointer: TypeAlias = tuple[Pointer, Metadata]


def split(pointer: Pointer | WidePointer) -> tuple[Pointer, Metadata | None]:
    """Where it leads, and its metadata if it is wide."""
    return (pointer, None) if isinstance(pointer, Pointer) else pointer


def unchanged(value: Value) -> Value:
    return value
