"""What the ops of `llvm` answer about symbols, pointers and memory."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache

from xdsl.dialects.builtin import Float16Type, Float32Type, Float64Type
from xdsl.ir import Attribute, SSAValue

from ...dialects.llvm import (
    aggregates,
    arithmetic,
    atomics,
    casts,
    comparisons,
    constants,
    intrinsics,
    memory,
)
from ...dialects.llvm import types as llvm
from ...dialects.llvm.attributes import integer_of, integers_of
from ...dialects.llvm.calls import CallOp
from ...dialects.llvm.control_flow import ReturnOp
from ...dialects.llvm.parameters import facts_at
from ...dialects.llvm.rewriting import ops_in
from ...dialects.llvm.symbols import AddressOfOp, FuncOp, GlobalOp
from ...dialects.scope import Scope
from .llvm import bounds_in
from .memory import (
    POINTER_SIZE,
    UNBOUNDED,
    Displacement,
    Move,
    Part,
    displacement_of,
    is_pointer,
    may_hold_pointer,
    memory_at,
    moves_of,
    pointer_sources,
    slot_alignment,
)
from .questions import constant_of
from .symbols import (
    Call,
    Function,
    Parameter,
    Static,
    call_of,
    function_of,
    parameter_of,
    relocations_of,
    returns,
    static_of,
    symbol_addressed_by,
)


@lru_cache(maxsize=1024)
def size_of(type_: Attribute) -> int:
    """The target decides that of a pointer that is not generic, and of all that holds one."""
    if isinstance(type_, llvm.StructType):
        end = _field_offsets(type_)[-1]
    elif parts := _elements(type_):
        end = parts[0] * size_of(parts[1])
    elif llvm.is_pointer(type_):
        end = POINTER_SIZE if type_ == llvm.ptr else UNBOUNDED
    else:
        end = (llvm.bit_width(type_) + 7) // 8
    return min(_aligned(end, type_), UNBOUNDED)


def _elements(type_: Attribute) -> tuple[int, Attribute] | None:
    return type_.data if isinstance(type_, llvm.ArrayType) else llvm.vector_parts(type_)


def _aligned(offset: int, type_: Attribute) -> int:
    return offset + -offset % llvm.natural_alignment(type_)


@lru_cache(maxsize=1024)
def _field_offsets(type_: llvm.StructType) -> Sequence[int]:
    """And then where the last field ends."""
    offsets: list[int] = []
    end = 0
    for field in type_.fields:
        offsets.append(end if type_.packed else _aligned(end, field))
        end = offsets[-1] + size_of(field)
    return [*offsets, end]


def _member_offset(type_: Attribute, position: Iterable[int]) -> int:
    offset = 0
    for index in position:
        member = llvm.member_type(type_, index)
        offset += (
            _field_offsets(type_)[index] if isinstance(type_, llvm.StructType) else index * size_of(member)
        )
        type_ = member
    return offset


def _moved(source: Part, target: Part, type_: Attribute) -> Move:
    size = size_of(type_)
    return Move(source, target, size, scatters=size == UNBOUNDED)


@function_of.register
def _(op: FuncOp) -> Function:
    shape = integers_of(op.attributes.get("nvvm.reqntid"))
    row_length = 1 if not shape else 0 if set(shape[1:]) <= {1} else shape[0]
    is_public = op.linkage not in ("private", "internal")
    return Function(None if op.is_declaration else op.body, op.is_kernel, is_public, row_length)


@static_of.register
def _(op: GlobalOp) -> Static:
    is_constant = "constant" in op.properties and "externally_initialized" not in op.properties
    align = integer_of(op.properties.get("alignment"), 1)
    return Static(is_constant and not op.is_declaration, op.address_space == llvm.SHARED, align)


@relocations_of.register
def _(op: GlobalOp) -> Sequence[tuple[None, str]]:
    return [(None, address.symbol) for address in ops_in(op, AddressOfOp)]


@parameter_of.register
def _(function: FuncOp, index: int, scope: Scope) -> Parameter:
    facts = facts_at(function, "arg_attrs", index)
    return Parameter(
        by_value="llvm.byval" in facts,
        is_unshared="llvm.noalias" in facts,
        align=integer_of(facts.get("llvm.align"), 1),
        bounds=bounds_in(facts.get("llvm.range")),
    )


@call_of.register
def _(op: CallOp) -> Call:
    return Call(op.operands[0] if op.symbol is None else op.symbol, op.arguments)


@symbol_addressed_by.register
def _(op: AddressOfOp) -> str:
    return op.symbol


@returns.register
def _(op: ReturnOp) -> bool:
    return True


@is_pointer.register
def _(type_: llvm.PointerType) -> bool:
    return True


@may_hold_pointer.register
def _(type_: Float16Type | Float32Type | Float64Type, scope: Scope) -> bool:
    return False


@slot_alignment.register
def _(op: memory.AllocaOp, scope: Scope) -> int:
    return integer_of(op.alignment, 1)


@pointer_sources.register
def _(op: memory.GEPOp | casts.BitcastOp | casts.AddrSpaceCastOp | arithmetic.FreezeOp) -> Sequence[SSAValue]:
    return op.operands[:1] if is_pointer(op.result.type) else ()


@pointer_sources.register
def _(op: comparisons.SelectOp) -> Sequence[SSAValue]:
    return op.operands[1:] if is_pointer(op.result.type) else ()


@displacement_of.register
def _(op: casts.BitcastOp | casts.AddrSpaceCastOp, scope: Scope) -> Displacement | None:
    return Displacement(op.value) if is_pointer(op.result.type) else None


@displacement_of.register
def _(op: memory.GEPOp, scope: Scope) -> Displacement:
    if size_of(op.elem_type) == UNBOUNDED:
        return Displacement(op.base, is_known=False)
    constant = 0
    terms: list[tuple[SSAValue, int]] = []
    stepped = op.stepped_types()
    for index, outer, inner in zip(op.indices, [None, *stepped], stepped, strict=False):
        if isinstance(outer, llvm.StructType):
            constant += _field_offsets(outer)[memory.constant_index(index) or 0]
        elif isinstance(index, int):
            constant += index * size_of(inner)
        else:
            terms.append((index, size_of(inner)))
    return Displacement(op.base, constant, terms)


@moves_of.register
def _(
    op: memory.GEPOp | casts.BitcastOp | casts.AddrSpaceCastOp | arithmetic.FreezeOp, scope: Scope
) -> Sequence[Move]:
    return [Move(Part(op.operands[0]), Part(op.result))]


@moves_of.register
def _(op: comparisons.SelectOp, scope: Scope) -> Sequence[Move]:
    return [Move(Part(choice), Part(op.result)) for choice in (op.if_true, op.if_false)]


@moves_of.register
def _(op: aggregates.ExtractValueOp, scope: Scope) -> Sequence[Move]:
    if size_of(op.container.type) == UNBOUNDED:
        return [_moved(Part(op.container), Part(op.result), op.container.type)]
    offset = _member_offset(op.container.type, integers_of(op.position))
    return [_moved(Part(op.container, offset), Part(op.result), op.result.type)]


@moves_of.register
def _(op: aggregates.InsertValueOp, scope: Scope) -> Sequence[Move]:
    if size_of(op.result.type) == UNBOUNDED:
        return [_moved(Part(operand), Part(op.result), op.result.type) for operand in op.operands]
    start = _member_offset(op.result.type, integers_of(op.position))
    stop = start + size_of(op.value.type)
    return [
        Move(Part(op.container), Part(op.result), start),
        Move(Part(op.value), Part(op.result, start), stop - start),
        Move(Part(op.container, stop), Part(op.result, stop)),
    ]


@moves_of.register
def _(op: memory.LoadOp, scope: Scope) -> Sequence[Move]:
    return [_moved(memory_at(op.pointer), Part(op.result), op.result.type)]


@moves_of.register
def _(op: memory.StoreOp, scope: Scope) -> Sequence[Move]:
    return [_moved(Part(op.value), memory_at(op.pointer), op.value.type)]


@moves_of.register
def _(op: atomics.CmpXchgOp, scope: Scope) -> Sequence[Move]:
    place, type_ = memory_at(op.pointer), op.value.type
    return [_moved(place, Part(op.result), type_), _moved(Part(op.value), place, type_)]


def _length(op: intrinsics.IntrinsicOperation) -> int:
    length = constant_of(op.operands[2])
    return UNBOUNDED if length is None else length


@moves_of.register
def _(op: intrinsics.MemcpyOp | intrinsics.MemmoveOp, scope: Scope) -> Sequence[Move]:
    return [Move(memory_at(op.operands[1]), memory_at(op.operands[0]), _length(op))]


@moves_of.register
def _(op: intrinsics.MemsetOp, scope: Scope) -> Sequence[Move]:
    return [Move(None, memory_at(op.operands[0]), _length(op))]


@moves_of.register
def _(
    op: comparisons.ICmpOp
    | intrinsics.LifetimeMarker
    | constants.ConstantOp
    | constants.UndefOp
    | constants.PoisonOp
    | constants.ZeroOp,
    scope: Scope,
) -> Sequence[Move]:
    return ()
