"""The memory that a kernel's arguments let it write, and the rule that it must leave values there.

Inside a kernel, bytes that are no value may be copied freely: only reading them with a type is UB. The host
reads an output with its type once the launch has ended, so the checker does the same. It reads each element
that the launch wrote, and blames the last write of the bytes at fault.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from xdsl.ir import Attribute

from ..dialects import mir
from ..errors import Diagnostic, UndefinedBehavior
from .allocation import Allocation
from .faults import InvalidBytes, Undefined
from .races import Access
from .representation import Array, Representation
from .types import Types
from .values import POINTER_SIZE, Pointer, Value


class WritablePointer(NamedTuple):
    """A pointer in a kernel's arguments, through which the kernel may write."""

    type: mir.PointerType | mir.DisjointSliceType
    pointer: Pointer
    element: Attribute
    count: int | None
    """How many elements it leads to. A thin raw pointer does not say."""


class Output(NamedTuple):
    """Bytes of an allocation that the host will read as elements of one type."""

    allocation: Allocation
    span: range
    element: Representation
    began_valid: bool
    """Whether the launcher checked the elements. Behind a raw pointer it does not."""


def writable_pointers(types: Types, type_: Attribute, value: Value) -> Iterator[WritablePointer]:
    """Those in one argument, at any depth of structs, tuples, arrays and enums."""
    layout = types.layouts.of(type_)
    if layout.size < POINTER_SIZE or layout.is_union:
        return
    if isinstance(type_, mir.DisjointSliceType):
        yield WritablePointer(type_, value[0], type_.element, value[1])
    elif isinstance(type_, mir.PointerType):
        if not (type_.mutable or types.layouts.of(type_.pointee).has_cell):
            return
        if isinstance(type_.pointee, mir.SliceType | mir.StrType):
            yield WritablePointer(type_, value[0], mir.element_of(type_.pointee), value[1])
        elif not types.layouts.is_wide(type_):
            yield WritablePointer(type_, value, type_.pointee, 1 if isinstance(type_, mir.RefType) else None)
    elif isinstance(type_, mir.ArrayType):
        for element in value:
            yield from writable_pointers(types, type_.element, element)
    elif layout.is_enum:
        for field, part in zip(layout.variants[value.number].fields, value.fields, strict=True):
            yield from writable_pointers(types, field.type, part)
    else:
        for index, field in enumerate(layout.fields):
            yield from writable_pointers(types, field.type, value[index])


def check_output(output: Output) -> None:
    """Raise `UndefinedBehavior` if the launch left something there that is no value."""
    allocation, span, element = output.allocation, output.span, output.element
    while isinstance(element, Array):
        element = element.element
    if allocation.log is None or element.opaque:
        return
    if element.plain and allocation.first_uninitialised(span.start, span.stop) < 0:
        return
    for start in allocation.log.written_elements(span, element.size):
        try:
            element.decode(allocation, start)
        except Undefined as fault:
            whole = range(start, start + element.size)
            write = allocation.log.last_write(fault.span if isinstance(fault, InvalidBytes) else whole)
            if write is None and output.began_valid:
                # A new tag can make a field of bytes that the launch never touched.
                write = allocation.log.last_write(whole)
            if write:
                raise _report(allocation, start, element, fault, write) from None


def _report(
    allocation: Allocation, start: int, element: Representation, fault: Undefined, write: Access
) -> UndefinedBehavior:
    is_uninitialised = isinstance(fault, InvalidBytes) and fault.uninitialised
    what = "uninitialised bytes" if is_uninitialised else "an invalid value"
    message = f"undefined behaviour: this write leaves {what} in {allocation.name} when the launch ends"
    notes = (
        Diagnostic.note(f"the host reads {element.name} at offset {start}: {fault.message}"),
        Diagnostic.note(f"in {write.thread}"),
    )
    return UndefinedBehavior(Diagnostic(message, write.site, notes))
