"""Keeps atomic operations off the stack, since PTX has none on local memory."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Flag, auto
from typing import cast

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, i1
from xdsl.ir import Attribute, Block, BlockArgument, Operation, SSAValue
from xdsl.passes import ModulePass

from ...dialects.llvm import arithmetic, casts
from ...dialects.llvm.atomics import AtomicRMWOp, CmpXchgOp
from ...dialects.llvm.attributes import array_attr, integer_of, integers_of
from ...dialects.llvm.builder import Builder
from ...dialects.llvm.calls import CallOp
from ...dialects.llvm.comparisons import ICmpOp, SelectOp
from ...dialects.llvm.constants import PoisonOp, UndefOp
from ...dialects.llvm.control_flow import Branch
from ...dialects.llvm.intrinsics import IntrinsicOperation
from ...dialects.llvm.memory import NOALIAS_ADDRSPACE, AllocaOp, GEPOp, LoadOp, MemoryAccess, StoreOp
from ...dialects.llvm.parameters import facts_at
from ...dialects.llvm.rewriting import defined_functions, ops_in, replace, split_at
from ...dialects.llvm.symbols import AddressOfOp, FuncOp
from ...dialects.llvm.types import GENERIC, LOCAL, address_space_of, is_pointer, natural_alignment
from ...dialects.llvm.updates import updated

_DERIVING = (GEPOp, casts.BitcastOp, casts.AddrSpaceCastOp, arithmetic.FreezeOp, SelectOp)


@dataclass(frozen=True)
class LegalizeStackAtomicsPass(ModulePass):
    """Turn atomics on the stack into plain accesses, testing the pointer at run time where it may be there.

    No other thread can reach a thread's local memory, so nothing can tell the difference. A kept atomic is
    marked as not local, so running the pass again changes nothing.
    """

    name = "legalize-stack-atomics"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        functions = {function.symbol: function for function in defined_functions(op)}
        atomics = {
            function: list(filter(_may_be_local, ops_in(function, MemoryAccess)))
            for function in functions.values()
        }
        if not any(atomics.values()):
            return
        for function in functions.values():
            _copy_by_value_arguments(function, functions)
        for function, accesses in atomics.items():
            places = _places(function, [access.pointer for access in accesses])
            for access in reversed(accesses):
                place = places.pop()
                if place == _Place.STACK:
                    replace(access, _plain(Builder.ahead_of(access), access))
                elif _Place.STACK in place:
                    _test_at_run_time(access)


class _Place(Flag):
    """Where a pointer may point."""

    NOWHERE = 0
    STACK = auto()
    ELSEWHERE = auto()
    ANYWHERE = STACK | ELSEWHERE


def _is_atomic(op: Operation) -> bool:
    if isinstance(op, LoadOp | StoreOp):
        return "ordering" in op.properties and op.ordering not in ("not_atomic", "unordered")
    return isinstance(op, AtomicRMWOp | CmpXchgOp)


def _may_be_local(op: Operation) -> bool:
    return _is_atomic(op) and LOCAL not in range(*integers_of(op.attributes.get(NOALIAS_ADDRSPACE)) or (0,))


def _sources(value: SSAValue, passed: Mapping[SSAValue, list[SSAValue]]) -> _Place | Sequence[SSAValue]:
    """Where a pointer points, or else the pointers that decide it."""
    if (space := address_space_of(value.type)) != GENERIC:
        return _Place.STACK if space == LOCAL else _Place.ELSEWHERE
    owner = value.owner
    if isinstance(value, BlockArgument):
        function = cast(FuncOp, owner.parent_op())
        if owner is not function.body.first_block:
            return passed.get(value, ())
        if "llvm.byval" in facts_at(function, "arg_attrs", value.index):
            return _Place.STACK
        return _Place.ELSEWHERE if function.is_kernel else _Place.ANYWHERE
    if isinstance(owner, _DERIVING):
        return [operand for operand in owner.operands if is_pointer(operand.type)]
    if isinstance(owner, AllocaOp):
        return _Place.STACK
    if isinstance(owner, AddressOfOp):
        return _Place.ELSEWHERE
    return _Place.NOWHERE if isinstance(owner, UndefOp | PoisonOp) else _Place.ANYWHERE


def _places(function: FuncOp, pointers: Sequence[SSAValue]) -> list[_Place]:
    passed: dict[SSAValue, list[SSAValue]] = {}
    for block in function.body.blocks if pointers else ():
        for target, values in block.last_op.edges() if isinstance(block.last_op, Branch) else ():
            for argument, value in zip(target.args, values, strict=True):
                passed.setdefault(argument, []).append(value)

    # Back from the pointers to their roots, then forward until nothing changes.
    places: dict[SSAValue, _Place] = {}
    derived: dict[SSAValue, list[SSAValue]] = {}
    pending = list(pointers)
    while pending:
        if (value := pending.pop()) not in places:
            sources = _sources(value, passed)
            places[value] = sources if isinstance(sources, _Place) else _Place.NOWHERE
            for source in () if isinstance(sources, _Place) else sources:
                derived.setdefault(source, []).append(value)
                pending.append(source)
    pending = list(places)
    while pending:
        source = pending.pop()
        for value in derived.get(source, ()):
            if places[source] not in places[value]:
                places[value] |= places[source]
                pending.append(value)
    return [places[pointer] for pointer in pointers]


def _onward(op: Operation, index: int, functions: Mapping[str, FuncOp]) -> Iterator[SSAValue | None]:
    """What a pointer becomes as this operand of `op`. None if it reaches an atomic, or we lose track."""
    if isinstance(op, _DERIVING):
        yield op.results[0]
    elif isinstance(op, Branch):
        for target, values in op.edges():
            yield from (
                a for a, value in zip(target.args, values, strict=True) if value is op.operands[index]
            )
    elif isinstance(op, CallOp) and (callee := functions.get(op.symbol or "")):
        parameters = cast(Block, callee.body.first_block).args
        if "llvm.byval" not in facts_at(callee, "arg_attrs", index):
            yield parameters[index] if index < len(parameters) else None
    elif isinstance(op, MemoryAccess):
        if _is_atomic(op) or index != op.POINTER_OPERAND:
            yield None
    elif not isinstance(op, ICmpOp | IntrinsicOperation):
        yield None


def _may_reach_atomic(pointer: SSAValue, functions: Mapping[str, FuncOp]) -> bool:
    seen, pending = {pointer}, [pointer]
    while pending:
        for use in pending.pop().uses:
            for value in _onward(use.operation, use.index, functions):
                if value is None:
                    return True
                if value not in seen:
                    seen.add(value)
                    pending.append(value)
    return False


def _copy_by_value_arguments(function: FuncOp, functions: Mapping[str, FuncOp]) -> None:
    """They live in parameter space, where LLVM aborts on an atomic, even one that arrives by inlining."""
    entry = cast(Block, function.body.first_block)
    for argument in entry.args:
        facts = facts_at(function, "arg_attrs", argument.index)
        type_ = facts.get("llvm.byval")
        if type_ is not None and _may_reach_atomic(argument, functions):
            build = Builder.ahead_of(cast(Operation, entry.first_op))
            align = integer_of(facts.get("llvm.align"), natural_alignment(type_))
            copy = build.cast("addrspacecast", build.alloca(type_, align), argument.type)
            argument.replace_all_uses_with(copy)
            build.memcpy(copy, argument, build.size_of(type_), align, align)


def _plain(build: Builder, op: MemoryAccess) -> list[SSAValue]:
    """The results of the same access without atomicity."""
    align, volatile = integer_of(op.alignment) or None, op.volatile is not None

    def load(type_: Attribute) -> SSAValue:
        return build.load(op.pointer, type_, align, volatile=volatile)

    def store(value: SSAValue) -> None:
        build.store(value, op.pointer, align, volatile=volatile)

    if isinstance(op, StoreOp):
        store(op.value)
        return []
    if isinstance(op, CmpXchgOp):
        old = load(op.value.type)
        equal = build.icmp("eq", old, op.expected)
        store(build.select(equal, op.value, old))
        return [build.struct((old, equal))]
    old = load(op.results[0].type)
    if isinstance(op, AtomicRMWOp):
        store(updated(build, op.operation, old, op.value))
    return [old]


def _test_at_run_time(op: MemoryAccess) -> None:
    build, rest = split_at(op, op.result_types)
    for result, argument in zip(op.results, rest.args, strict=True):
        result.replace_all_uses_with(argument)
    shared, private = build.new_block(), build.new_block()
    build.cond_br(build.intrinsic("llvm.nvvm.isspacep.local", (op.pointer,), i1), private, shared)

    build.block = private
    build.br(rest, _plain(build, op))

    build.block = shared
    build.insert(rest.detach_op(op))
    op.attributes[NOALIAS_ADDRSPACE] = array_attr((LOCAL, LOCAL + 1))
    build.br(rest, op.results)
