"""The instruction for each op that computes a value or touches memory."""

from __future__ import annotations

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Operation

from ...dialects.llvm import aggregates, arithmetic, atomics, casts, comparisons, memory
from ...dialects.llvm.attributes import integer_of, integers_of
from ...dialects.llvm.types import (
    GENERIC,
    address_space_of,
    bit_width,
    is_float,
    is_pointer,
    scalar_of,
    vector_parts,
)
from ...dialects.ptx_names import PTX_SCOPES
from .literals import gep_indices, scalar
from .spelling import Unprintable, quote
from .writer import Writer

_FUSABLE = (arithmetic.FAddOp, arithmetic.FSubOp, arithmetic.FMulOp)


def binary(write: Writer, op: arithmetic.BinaryOperation) -> None:
    lhs, rhs = op.operands
    flags = ""
    if isinstance(op, arithmetic.FloatOperation):
        flags = write.fast_math(op, fusable=isinstance(op, _FUSABLE))
    elif op.properties:
        flags = _overflow(op) + op.flag("isExact", " exact")
        flags += "" if write.flavor.typed else op.flag("isDisjoint", " disjoint")
    write.define(op, f"{op.name[5:]}{flags} {write.typed(lhs)}, {write.name(rhs)}")


def _overflow(op: Operation) -> str:
    return "".join(f" {flag}" for flag in reversed(arithmetic.overflow_flags(op)))


def negate(write: Writer, op: arithmetic.FNegOp) -> None:
    type_, flags = op.result.type, write.fast_math(op)
    if not write.flavor.typed:
        write.define(op, f"fneg{flags} {write.typed(op.value)}")
        return
    element = scalar_of(type_)
    zero = scalar(1 << bit_width(element) - 1, element)
    if parts := vector_parts(type_):
        zero = f"<{', '.join([f'{write.type(element)} {zero}'] * parts[0])}>"
    write.define(op, f"fsub{flags} {write.type(type_)} {zero}, {write.name(op.value)}")


def freeze(write: Writer, op: arithmetic.FreezeOp) -> None:
    value = write.typed(op.value)
    write.define(op, f"select i1 true, {value}, {value}" if write.flavor.typed else f"freeze {value}")


def convert(write: Writer, op: casts.CastOperation) -> None:
    flags = "" if write.flavor.libnvvm else _overflow(op) + op.flag("nonNeg", " nneg") + write.fast_math(op)
    write.define(
        op, f"{op.name[5:]}{flags} {write.typed(op.operands[0])} to {write.type(op.results[0].type)}"
    )


def compare(write: Writer, op: comparisons.Comparison) -> None:
    lhs, rhs = op.operands
    flags = write.fast_math(op) + ("" if write.flavor.libnvvm else op.flag("samesign", " samesign"))
    opcode = f"{op.name[5:]}{flags} {op.predicate.lstrip('_')}"
    write.define(op, f"{opcode} {write.typed(lhs)}, {write.name(rhs)}")


def select(write: Writer, op: comparisons.SelectOp) -> None:
    flags = write.fast_math(op) if is_float(scalar_of(op.result.type)) and not write.flavor.typed else ""
    write.define(op, f"select{flags} {', '.join(map(write.typed, op.operands))}")


def member(write: Writer, op: Operation) -> None:
    """An `extract` or `insert` of a value or an element."""
    position = map(str, integers_of(op.properties.get("position")))
    write.define(op, f"{op.name[5:]} {', '.join((*map(write.typed, op.operands), *position))}")


def shuffle(write: Writer, op: aggregates.ShuffleVectorOp) -> None:
    lanes = [f"i32 {'undef' if lane < 0 else lane}" for lane in integers_of(op.mask)]
    mask = f"<{len(lanes)} x i32> <{', '.join(lanes)}>"
    write.define(op, f"shufflevector {write.typed(op.lhs)}, {write.typed(op.rhs)}, {mask}")


def _align(op: Operation) -> str:
    alignment = op.properties.get("alignment")
    return "" if alignment is None else f", align {integer_of(alignment)}"


def alloca(write: Writer, op: memory.AllocaOp) -> None:
    count = "" if memory.constant_index(op.count) == 1 else f", {write.typed(op.count)}"
    write.define_pointer(op, f"alloca {write.type(op.elem_type)}{count}{_align(op)}", op.elem_type, GENERIC)


def offset(write: Writer, op: memory.GEPOp) -> None:
    if write.flavor.libnvvm and not is_pointer(op.result.type):
        raise Unprintable(f"expected one pointer for libNVVM, got {op.result.type}")
    flags = "".join(f" {flag}" for flag in op.flags if flag == "inbounds" or not write.flavor.libnvvm)
    element = op.elem_type
    text = f"getelementptr{flags} {write.type(element)}, {write.address(op.base, element)}"
    text += gep_indices(op, write.typed)
    if write.flavor.typed:
        write.define_pointer(op, text, op.stepped_types()[-1], address_space_of(op.base.type))
    else:
        write.define(op, text)


def _scope(write: Writer, op: Operation) -> str:
    scope = op.properties.get("syncscope")
    if not isinstance(scope, StringAttr):
        return ""
    if write.flavor.gpu and scope.data not in PTX_SCOPES:
        raise Unprintable(f"expected a syncscope among {', '.join(filter(None, PTX_SCOPES))}, got {scope}")
    return f" syncscope({quote(scope.data)})"


def _excluded_spaces(write: Writer, op: Operation) -> str:
    if not (bounds := integers_of(op.attributes.get(memory.NOALIAS_ADDRSPACE))):
        return ""
    node = write.out.metadata.node(f"!{{i32 {bounds[0]}, i32 {bounds[1]}}}")
    return f", !noalias.addrspace {node}"


def transfer(write: Writer, op: memory.LoadOp | memory.StoreOp) -> None:
    if isinstance(op, memory.LoadOp):
        type_ = op.results[0].type
        what = write.type(type_)
    else:
        type_, what = op.operands[0].type, write.typed(op.operands[0])
    text, volatile = f"{what}, {write.address(op.pointer, type_)}", op.flag("volatile_", " volatile")
    if "ordering" in op.properties and op.ordering != "not_atomic":
        text = f"{op.name[5:]} atomic{volatile} {text}{_scope(write, op)} {op.ordering}{_align(op)}"
        text += _excluded_spaces(write, op)
    else:
        text = f"{op.name[5:]}{volatile} {text}{_align(op)}"
    if "invariant" in op.properties:
        text += f", !invariant.load {write.out.metadata.node('!{}')}"
    if "nontemporal" in op.properties:
        text += f", !nontemporal {write.out.metadata.node('!{i32 1}')}"
    write.define(op, text)


def update(write: Writer, op: atomics.AtomicRMWOp | atomics.CmpXchgOp) -> None:
    volatile = op.flag("volatile_", " volatile")
    if isinstance(op, atomics.AtomicRMWOp):
        opcode, orderings = f"atomicrmw{volatile} {op.operation}", op.ordering
    else:
        opcode, orderings = f"cmpxchg{op.flag('weak', ' weak')}{volatile}", " ".join(op.orderings)
    operands = ", ".join((write.address(op.address, op.value.type), *map(write.typed, op.operands[1:])))
    align = "" if write.flavor.typed else _align(op)
    write.define(
        op, f"{opcode} {operands}{_scope(write, op)} {orderings}{align}{_excluded_spaces(write, op)}"
    )


def fence(write: Writer, op: atomics.FenceOp) -> None:
    write.emit(f"fence{_scope(write, op)} {op.ordering}")
