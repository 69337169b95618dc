"""The memory that a kernel's arguments let it write, and the rule that it must leave values there.

Inside a kernel, bytes that are no value may be copied freely: only reading them with a type is UB. The host
reads an output with its type once the launch has ended, so the checker does the same. It reads each element
that the launch wrote, and blames the last write of the bytes at fault.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, cast

from xdsl.ir import Attribute

from ..dialects import mir
from ..errors import Diagnostic, UndefinedBehavior
from .allocation import Allocation, Pointer
from .compounds import Array
from .faults import InvalidBytes, Undefined, UninitialisedBytes
from .races import SharedAccess
from .representation import Representation
from .types import Types
from .values import Value, Variant


class WritablePointer(NamedTuple):
    """A pointer in a kernel's arguments, through which the kernel may write."""

    type: mir.PointerType | mir.DisjointSliceType
    pointer: Pointer
    element: Attribute
    length: int | None
    """How many elements it leads to. A thin raw pointer does not say."""


class Output(NamedTuple):
    """Bytes of an allocation that the host will read as elements of one type."""

    allocation: Allocation
    span: range
    element: Representation[Value]
    began_valid: bool
    """Whether the launcher checked the elements. Behind a raw pointer it does not."""


def writable_pointers(types: Types, type_: Attribute, value: Value) -> Iterator[WritablePointer]:
    """Those in one argument, at any depth of structs, tuples, arrays and enums."""
    layout = types.layouts.of(type_)
    if layout.size < mir.POINTER_SIZE or layout.is_union:
        return
    if isinstance(type_, mir.PointerType | mir.DisjointSliceType):
        if found := _writable_pointer(types, type_, value):
            yield found
        return
    if isinstance(value, Variant):
        part_types = [field.type for field in layout.variants[value.number].fields]
        value = value.fields
    elif isinstance(type_, mir.ArrayType):
        part_types = [type_.element] * type_.length
    else:
        part_types = [field.type for field in layout.fields]
    if part_types and isinstance(value, tuple):
        for part_type, part in zip(part_types, cast("tuple[Value, ...]", value), strict=True):
            yield from writable_pointers(types, part_type, part)


def _writable_pointer(
    types: Types, type_: mir.PointerType | mir.DisjointSliceType, value: Value
) -> WritablePointer | None:
    if isinstance(type_, mir.DisjointSliceType):
        element = type_.element
    elif not (type_.mutable or types.layouts.of(type_.pointee).has_cell):
        return None
    elif isinstance(value, Pointer):
        return WritablePointer(type_, value, type_.pointee, 1 if isinstance(type_, mir.RefType) else None)
    elif isinstance(type_.pointee, mir.SliceType | mir.StrType):
        element = mir.element_of(type_.pointee)
    else:
        # The host can make no other wide pointer.
        return None
    pointer, length = cast("tuple[Pointer, int]", value)[:2]
    return WritablePointer(type_, pointer, element, length)


def check_output(output: Output) -> None:
    """Raise `UndefinedBehavior` if the launch left something there that is no value."""
    allocation, span, element, began_valid = output
    # An array is read element by element, so that only those that were written cost time.
    while isinstance(element, Array):
        element = element.element
    if allocation.sharing is None or element.opaque:
        return
    history = allocation.sharing.history
    if element.plain and allocation.first_uninitialised(span.start, span.stop) is None:
        return
    for start in history.written_elements(span, element.size):
        try:
            element.decode(allocation, start)
        except Undefined as fault:
            whole = range(start, start + element.size)
            write = history.last_write(fault.span if isinstance(fault, InvalidBytes) else whole)
            if write is None and began_valid:
                # A new tag can make a field of bytes that the launch never touched.
                write = history.last_write(whole)
            if write:
                raise _report(allocation, start, element, fault, write) from None


def _report(
    allocation: Allocation, start: int, element: Representation[Value], fault: Undefined, write: SharedAccess
) -> UndefinedBehavior:
    what = "uninitialised bytes" if isinstance(fault, UninitialisedBytes) else "an invalid value"
    message = f"undefined behaviour: this write leaves {what} in {allocation.name} when the launch ends"
    notes = (
        Diagnostic.note(f"the host reads {element.name} at offset {start}: {fault.message}"),
        Diagnostic.note(f"in {write.thread}"),
    )
    return UndefinedBehavior(Diagnostic(message, write.site, notes))
