"""Retags: where a reference gets a fresh tag, and where a protector begins and ends."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeAlias

from xdsl.ir import Attribute

from ..dialects import mir
from . import memory
from .allocation import Pointer
from .borrows import Ranges
from .indeterminate import UNDEF
from .permissions import READ, WRITE
from .pointees import Pointee
from .threads import Thread
from .types import Types
from .values import Value, Variant, WidePointer, split

Retag: TypeAlias = Callable[..., Value]
"""From a thread and a value, the same value with a fresh tag on each reference."""
_RetagFields: TypeAlias = Callable[[Thread, tuple[Value, ...]], tuple[Value, ...]]

_BEFORE_THE_LAUNCH = -1


class Retags:
    """A retag reaches through structs, tuples, arrays and an enum's active variant.

    It does not reach into a pointee, a union or a `MaybeDangling`, none of which need hold a live reference.
    """

    def __init__(self, types: Types) -> None:
        self._types = types
        self.of = cache(self._of)

    def _of(self, type_: Attribute, protect: bool) -> Retag | None:
        """None if the type holds no reference."""
        layout = self._types.layouts.of(type_)
        if isinstance(type_, mir.RefType):
            return _of_reference(self._types.pointee(type_.pointee), type_.mutable, protect)
        if isinstance(type_, mir.ArrayType):
            element = self.of(type_.element, protect)
            return _of_fields([element] * type_.length) if element else None
        if layout.is_union or (layout.shape and layout.shape.maybe_dangling):
            return None
        variants = [
            _of_fields([self.of(field.type, protect) for field in variant.fields])
            for variant in layout.variants
        ]
        if not any(variants):
            return None
        return _of_enum(variants) if layout.is_enum else variants[0]


def _of_fields(fields: Sequence[Retag | None]) -> _RetagFields | None:
    def retag(thread: Thread, value: tuple[Value, ...]) -> tuple[Value, ...]:
        parts = zip(fields, value, strict=True)
        return tuple([own(thread, part) if own and part is not UNDEF else part for own, part in parts])

    return retag if any(fields) else None


def _of_enum(variants: Sequence[_RetagFields | None]) -> Retag:
    def retag(thread: Thread, value: Variant) -> Variant:
        of_fields = variants[value.number]
        return Variant(value.number, of_fields(thread, value.fields)) if of_fields else value

    return retag


def _of_reference(pointee: Pointee, mutable: bool, protect: bool) -> Retag:
    # A self-referential value may be aliased by its own pointers, so a `&mut` to it promises no uniqueness.
    keeps_tag = mutable and pointee.layout.pinned

    def retag(thread: Thread, value: Pointer | WidePointer) -> Pointer | WidePointer:
        pointer, metadata = split(value)
        size = pointee.check_reference(pointer.address, metadata)
        if keeps_tag:
            if size:
                memory.locate(thread, pointer, size, "reborrow")
            return value
        cells = pointee.cells(metadata) if pointee.layout.has_cell else None
        # A kernel's parameters exist before any thread starts, and outlive them all.
        is_parameter = protect and thread.frame.caller is None
        born = _BEFORE_THE_LAUNCH if is_parameter else thread.view.timeline.now
        fresh = _reborrow(thread, pointer, size, mutable, protect, cells, born)
        if protect and not is_parameter and fresh is not pointer and fresh.tag:
            thread.frame.protected.append(fresh.tag)
        return fresh if metadata is None else (fresh, metadata)

    return retag


def _reborrow(
    thread: Thread, pointer: Pointer, size: int, mutable: bool, protect: bool, cells: Ranges | None, born: int
) -> Pointer:
    """A pointer with a fresh tag, or the same one if there is no tree to put a tag in.

    `cells` are the pointee's `UnsafeCell` bytes, or None if its type has no such bytes.
    """
    address, allocation, parent, wildcard = pointer
    if size:
        allocation = memory.locate(thread, pointer, size, "reborrow")
    elif not (allocation and allocation.live and allocation.size):
        return pointer
    start = address - allocation.address
    tree = parent.tree if parent else memory.own_tree(thread, allocation)
    if wildcard:
        # The parent is found by the read that a retag makes, and a shared reference does not read its cells.
        if cells and not mutable:
            return pointer
        candidates = memory.access_exposed(thread, allocation, start, start + size, READ, "reborrow")
        # If several tags could be the parent, the reference may go on standing for any.
        if len(candidates.nodes) > (0 if candidates.root else 1):
            return pointer
        parent = tree.tag_of(candidates.nodes[0]) if candidates.nodes else None
    tag = tree.retag(
        parent,
        start,
        start + size,
        mutable=mutable,
        protect=protect,
        cells=[(start + low, start + high) for low, high in cells] if cells else (),
        freeze=cells is None,
        site=thread.site,
        time=born,
    )
    return Pointer(address, allocation, tag)


def end_protectors(thread: Thread) -> None:
    """The thread's innermost call returns."""
    for tag in thread.frame.protected:
        tag.tree.unprotect(tag, thread.site)


def lend(thread: Thread, place: Pointer, size: int) -> Pointer:
    """A callee may use a moved argument or its destination in place, as if through a protected `&mut`."""
    loan = _reborrow(
        thread, place, size, mutable=True, protect=True, cells=None, born=thread.view.timeline.now
    )
    if loan is not place and loan.tag:
        loan.tag.node.lent = True
    allocation, start = memory.access(thread, loan, size, 1, WRITE)
    allocation.deinitialise(start, start + size)
    return loan


def reclaim(thread: Thread, loan: Pointer) -> None:
    if loan.tag and loan.tag.node.lent and loan.tag.node.protected:
        loan.tag.tree.unprotect(loan.tag, thread.site)
