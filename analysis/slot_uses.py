"""Which facts about a kernel's parameters could change its code, so that a seed or a hash breeds no variants.

It follows each integer forward through unoptimised code of the `llvm` dialect: through arithmetic, calls and the
stack. It tells neither the fields of a slot nor the callers of a function apart. A wrong answer costs only speed.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from xdsl.dialects.builtin import IntegerType, ModuleOp, i1
from xdsl.ir import BlockArgument, Operation, SSAValue, Use

from ..dialects.llvm import arithmetic
from ..dialects.llvm.aggregates import ExtractValueOp, InsertValueOp
from ..dialects.llvm.attributes import integer_of
from ..dialects.llvm.calls import CallIntrinsicOp, CallOp
from ..dialects.llvm.casts import CastOperation
from ..dialects.llvm.comparisons import ICmpOp, SelectOp
from ..dialects.llvm.fields import fields_of
from ..dialects.llvm.intrinsics import MemcpyOp
from ..dialects.llvm.memory import AllocaOp, GEPOp, LoadOp, StoreOp
from ..dialects.llvm.parameters import facts_at
from ..dialects.llvm.rewriting import defined_functions, ops_in
from ..dialects.llvm.types import StructType, is_pointer
from ..facts import Facts
from ..signature import KernelSignature
from .derivation import Roots
from .flow import edges_of
from .interfaces.questions import signed_constant_of
from .interfaces.symbols import returns

_DIVISIONS = (arithmetic.UDivOp, arithmetic.SDivOp, arithmetic.URemOp, arithmetic.SRemOp)
_KEEP_MULTIPLES = (
    *(arithmetic.AddOp, arithmetic.SubOp, arithmetic.MulOp, arithmetic.ShlOp, arithmetic.FreezeOp),
    *(CastOperation, SelectOp, InsertValueOp, ExtractValueOp),
)
_KEEP_SIZE = (arithmetic.AndOp, arithmetic.OrOp, arithmetic.LShrOp, arithmetic.AShrOp, CallIntrinsicOp)
_SCALE_BITS = 20
_MOST_POINTERS = 3


class _Carrier(NamedTuple):
    """A value that is computed from the parameter, or leads to one."""

    value: SSAValue
    pointers: int = 0
    """How many loads away that is."""
    keeps_multiples: bool = True


class SlotUses:
    def __init__(self, module: ModuleOp) -> None:
        self._functions = {function.symbol: function for function in defined_functions(module)}
        self._calls: defaultdict[Operation | None, list[CallOp]] = defaultdict(list)
        for function in self._functions.values():
            for call in ops_in(function, CallOp):
                self._calls[self._functions.get(call.symbol or "")].append(call)
        self._roots = Roots()

    def facts_worth_knowing(self, signature: KernelSignature) -> Facts:
        kernel = self._functions[signature.symbol]
        slots = [slot for parameter in signature.parameters for slot in parameter.slots]
        # A slice's length seldom enters a product, and its growth would breed variants.
        is_length = [
            len(parameter.slots) > 1 and index == 1 and not any(slot.is_stride for slot in parameter.slots)
            for parameter in signature.parameters
            for index in range(len(parameter.slots))
        ]
        small: list[int] = []
        ones: list[int] = []
        multiples: list[int] = []
        aligned: list[int] = []
        for slot, value in zip(slots, kernel.body.blocks[0].args, strict=False):
            if slot.kind == "pointer" and value.first_use:
                if integer_of(facts_at(kernel, "arg_attrs", value.index).get("llvm.align"), 1) < 16:
                    aligned.append(value.index)
            elif slot.kind == "int" and slot.size in (4, 8):
                is_size, is_offset = self._roles_of(_Carrier(value))
                if is_size:
                    small.append(value.index)
                if is_offset:
                    multiples.append(value.index)
                if is_size and slot.is_stride:
                    ones.append(value.index)
        # A struct's fields are not told apart, so a seed may be among them. Its low bits would breed variants.
        fields = fields_of(kernel).values()
        holders = {kernel.body.blocks[0].args[field.parameter] for field in fields}
        with_sizes = {holder.index for holder in holders if self._roles_of(_Carrier(holder, pointers=1))[0]}
        sizes = [field.slot for field in fields if field.parameter in with_sizes]
        return Facts(
            small=(*small, *sizes),
            tiny=(*(slot for slot in small if not is_length[slot]), *sizes),
            ones=tuple(ones),
            multiples_of_4=tuple(multiples),
            multiples_of_16=tuple(sorted([*multiples, *aligned])),
        )

    def _roles_of(self, parameter: _Carrier) -> tuple[bool, bool]:
        """Whether it is compared, divided or added to an address; and whether its low bits reach an address."""
        is_size = False
        pending = [parameter]
        seen = set(pending)
        for carrier in pending:
            for use in carrier.value.uses:
                op = use.operation
                if not carrier.pointers and isinstance(op, (GEPOp, ICmpOp, *_DIVISIONS)):
                    is_size = True
                    if isinstance(op, GEPOp) and carrier.keeps_multiples:
                        return True, True
                for onward in self._onward(carrier, use):
                    if onward not in seen and _can_carry(onward):
                        seen.add(onward)
                        pending.append(onward)
        return is_size, False

    def _onward(self, carrier: _Carrier, use: Use) -> Iterator[_Carrier]:
        op, pointers = use.operation, carrier.pointers
        if isinstance(op, StoreOp):
            if op.address is not carrier.value and pointers < _MOST_POINTERS:
                yield from (
                    _Carrier(home, pointers + 1, carrier.keeps_multiples) for home in self._homes(op.address)
                )
        elif isinstance(op, LoadOp):
            yield carrier._replace(value=op.results[0], pointers=pointers - 1)
        elif isinstance(op, MemcpyOp):
            if pointers and use.index == 1:
                yield from (carrier._replace(value=home) for home in self._homes(op.operands[0]))
        elif _scrambles(op):
            return
        elif isinstance(op, _KEEP_SIZE):
            yield from (_Carrier(result, pointers, keeps_multiples=False) for result in op.results)
        else:
            yield from (carrier._replace(value=value) for value in self._receivers(use))

    def _receivers(self, use: Use) -> Sequence[SSAValue]:
        op = use.operation
        value = op.operands[use.index]
        if op.successors and op.parent:
            edges = edges_of(op.parent)
            pairs = (pair for edge in edges for pair in zip(edge.target.args, edge.arguments, strict=True))
            return [argument for argument, passed in pairs if passed is value]
        if isinstance(op, CallOp):
            callee = self._functions.get(op.symbol or "")
            return callee.body.blocks[0].args[use.index : use.index + 1] if callee else ()
        if returns(op):
            return [result for call in self._calls[op.parent_op()] for result in call.results]
        return op.results if isinstance(op, (GEPOp, *_KEEP_MULTIPLES)) else ()

    def _homes(self, address: SSAValue) -> list[SSAValue]:
        """The stack slots that it may point into, and the helpers' parameters on the way to them."""
        homes: dict[SSAValue, None] = {}
        pending = [address]
        for pointer in pending:
            for root in self._roots.of(pointer) or ():
                if isinstance(root.owner, AllocaOp):
                    homes[root] = None
                elif isinstance(root, BlockArgument) and root not in homes:
                    for call in self._calls[root.block.parent_op()]:
                        homes[root] = None
                        pending.append(call.arguments[root.index])
        return list(homes)


def _scrambles(op: Operation) -> bool:
    """Whether it multiplies by a huge number, or keeps only high bits, as a hash does and an index does not."""
    if isinstance(op, arithmetic.MulOp):
        return any(abs(signed_constant_of(factor) or 0) >> _SCALE_BITS for factor in op.operands)
    if not isinstance(op, arithmetic.LShrOp):
        return False
    # Rust's shifts resize and mask their count.
    count = op.operands[1]
    while isinstance(count.owner, CastOperation | arithmetic.AndOp):
        count = count.owner.operands[0]
    return (signed_constant_of(count) or 0) > _SCALE_BITS


def _can_carry(carrier: _Carrier) -> bool:
    type_ = carrier.value.type
    if isinstance(type_, StructType):
        return carrier.pointers >= 0
    if carrier.pointers:
        return carrier.pointers > 0 and is_pointer(type_)
    return isinstance(type_, IntegerType) and type_ != i1
