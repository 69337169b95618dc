"""Reading and writing memory, with types."""

from __future__ import annotations

from collections.abc import Callable

from xdsl.ir import Operation, SSAValue

from ...dialects import mir
from .. import memory
from ..allocation import Allocation
from ..code import Preparation, Registers, Segment, Step, Transfer, step, transfer
from ..faults import Undefined
from ..representation import Enum
from ..threads import Frame, Thread
from ..values import Pointer
from .aggregates import discriminants


def place_reader(
    code: Preparation, op: Operation, place: SSAValue
) -> Callable[[Registers], tuple[Thread, Pointer]]:
    """Gives the thread and the pointer, having checked the address space that the pointer's type promises."""
    here, register, space = code.locator(op), code.register(place), mir.pointer_type(place).space

    def promised(r: Registers) -> tuple[Thread, Pointer]:
        thread, pointer = here(r), r[register]
        if (found := memory.space_of(thread, pointer)) not in (space, None):
            raise Undefined(f"expected a pointer to {space} memory, got one to {found} memory")
        return thread, pointer

    return (lambda r: (here(r), r[register])) if space is mir.AddressSpace.GENERIC else promised


def _accessor(
    code: Preparation, op: mir.AccessOp, place: SSAValue, write: bool
) -> Callable[[Registers], tuple[Allocation, int]]:
    read_place, align = place_reader(code, op, place), op.alignment(code.types.layouts)
    size, site, register = (
        code.types.layouts.of(mir.pointee_of(place)).size,
        code.site(op),
        code.register(place),
    )

    def access(r: Registers) -> tuple[Allocation, int]:
        thread, pointer = read_place(r)
        return memory.access(thread, pointer, size, align, write)

    def generic(r: Registers) -> tuple[Allocation, int]:
        frame: Frame = r[0]
        frame.thread.site = site or frame.site
        return memory.access(frame.thread, r[register], size, align, write)

    return generic if mir.pointer_type(place).space is mir.AddressSpace.GENERIC else access


@step(mir.LoadOp)
def load(code: Preparation, op: mir.LoadOp) -> Step:
    access, result = _accessor(code, op, op.place, write=False), code.register(op.result)
    decode = code.types.representation(op.result.type).decode

    def run(r: Registers) -> None:
        r[result] = decode(*access(r))

    return run


@transfer(mir.LoadOp)
def volatile_load(code: Preparation, op: mir.LoadOp) -> Transfer | None:
    """It is a plain load, but a thread may be spinning on it."""
    if not op.flag("volatile"):
        return None
    plain, (place, result), following = load(code, op), code.registers(op), code.following

    def run(r: Registers) -> Segment | None:
        plain(r)
        return r[0].thread.poll(r[place].address, r[result], following)

    return run


@step(mir.StoreOp)
def store(code: Preparation, op: mir.StoreOp) -> Step:
    access, value = _accessor(code, op, op.place, write=True), code.register(op.value)
    encode = code.types.representation(op.value.type).store

    def run(r: Registers) -> None:
        allocation, start = access(r)
        encode(allocation, start, r[value])

    return run


@step(mir.CopyOp)
def copy(code: Preparation, op: mir.CopyOp) -> Step:
    read, write = _accessor(code, op, op.source, write=False), _accessor(code, op, op.place, write=True)
    representation, (source, target) = code.types.representation(mir.pointee_of(op.place)), code.registers(op)
    size = representation.size

    def run(r: Registers) -> None:
        if 0 < abs(r[source].address - r[target].address) < size:
            raise Undefined(f"the source and target of an assignment of {size} bytes overlap")
        origin, start = read(r)
        allocation, at = write(r)
        if representation.plain:
            representation.require_initialised(origin, start)
            allocation.put_data(at, bytes(origin.data[start : start + size]))
        elif representation.opaque:
            allocation.put(at, origin.get(start, start + size))
        else:
            representation.store(allocation, at, representation.decode(origin, start))

    return run


@step(mir.FillOp)
def fill(code: Preparation, op: mir.FillOp) -> Step:
    access, value = _accessor(code, op, op.place, write=True), code.register(op.value)
    element = code.types.representation(op.value.type)
    count = element.size and code.types.layouts.of(mir.pointee_of(op.place)).size // element.size

    def run(r: Registers) -> None:
        allocation, start = access(r)
        allocation.put(start, element.spill(r[value]).get(0, element.size).repeated(count))

    return run


def _tag_of(code: Preparation, op: mir.LoadDiscriminantOp | mir.SetVariantOp) -> tuple[Enum, int]:
    """The enum, and the alignment that its tag has in this place."""
    enum, align = code.types.representation(mir.pointee_of(op.place)), op.alignment(code.types.layouts)
    assert isinstance(enum, Enum)
    combined = align | (enum.tag[1] if enum.tag else 0)
    return enum, combined & -combined


@step(mir.LoadDiscriminantOp)
def load_discriminant(code: Preparation, op: mir.LoadDiscriminantOp) -> Step:
    (enum, align), read_place, result = (
        _tag_of(code, op),
        place_reader(code, op, op.place),
        code.register(op.result),
    )
    table = discriminants(code.types.layouts, mir.pointee_of(op.place), op.result.type)

    def run(r: Registers) -> None:
        value = None
        if enum.tag:
            (tag, offset), (thread, pointer) = enum.tag, read_place(r)
            value = tag.decode(*memory.access(thread, pointer.plus(offset), tag.size, align, False))
        r[result] = table[enum.variant_at(value)]

    return run


@step(mir.SetVariantOp)
def set_variant(code: Preparation, op: mir.SetVariantOp) -> Step:
    (enum, align), read_place, number = _tag_of(code, op), place_reader(code, op, op.place), op.variant.data

    def run(r: Registers) -> None:
        if number not in enum.variants:
            raise Undefined(f"invalid value: this variant of {enum.name} has no values")
        if enum.tag and (value := enum.variants[number][0]) is not None:
            (tag, offset), (thread, pointer) = enum.tag, read_place(r)
            tag.encode(*memory.access(thread, pointer.plus(offset), tag.size, align, True), value)

    return run
