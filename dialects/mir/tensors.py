"""What a struct with the mark `tensor` says."""

from __future__ import annotations

from typing import NamedTuple

from xdsl.ir import Attribute

from .layouts import POINTER_SIZE, Layout
from .types import ISIZE, USIZE, ArrayType, PtrType


class Tensor(NamedTuple):
    element: Attribute
    rank: int
    mutable: bool


def tensor_of(layout: Layout) -> Tensor | None:
    """None unless the type has the mark, and the fields that go with it."""
    if not (layout.shape and layout.shape.tensor) or layout.is_enum or layout.is_union:
        return None
    match [field.type for field in layout.fields]:
        case [PtrType() as pointer, ArrayType(length=rank) as extents, strides]:
            offsets = [*(field.offset for field in layout.fields), layout.size]
            is_dense = offsets == [POINTER_SIZE * words for words in (0, 1, 1 + rank, 1 + 2 * rank)]
            if is_dense and extents.element == USIZE and strides == ArrayType(ISIZE, rank):
                return Tensor(pointer.pointee, rank, pointer.mutable)
        case _:
            pass
    return None
