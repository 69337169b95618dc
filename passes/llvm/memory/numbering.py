"""Replaces the pointers of a group of slots by numbers, and each access by selects among constant places.

The slots get made-up addresses, apart from each other and from null. Each pointer then becomes the integer that it
would be, in the order of the flow, so that an op finds its operands already changed.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from xdsl.dialects.builtin import i32, i64
from xdsl.ir import BlockArgument, Operation, SSAValue
from xdsl.rewriter import Rewriter

from ....analysis.flow import Flow, block_of, edges_of
from ....analysis.interfaces.questions import constant_of
from ....dialects.llvm.attributes import integer_of
from ....dialects.llvm.branches import branch_of, redirect
from ....dialects.llvm.builder import Builder
from ....dialects.llvm.comparisons import ICmpOp, SelectOp
from ....dialects.llvm.memory import AllocaOp, GEPOp, LoadOp
from ....dialects.llvm.rewriting import replace
from ....dialects.llvm.types import ptr
from .accesses import WIDEST, Transfer, bytes_moved, displacement_by, moved_value, slot_size
from .groups import SlotGroup
from .places import Place, Places


def rewrite_with_selects(flow: Flow, group: SlotGroup, places: Places) -> None:
    """For a group with no obstacle, fill or copy."""
    reached = {op: places.of(op.pointer, bytes_moved(op) or 1, _alignment(op)) for op in group.transfers}
    for hint in group.hints:
        replace(hint, ())
    numbers = _Numbers(flow, group)
    numbers.replace_pointers()
    for observer in group.observers:
        build = Builder.ahead_of(observer)
        operands = [numbers.of(build, operand) for operand in observer.operands]
        if isinstance(observer, ICmpOp):
            replace(observer, [build.icmp(observer.predicate, *operands)])
        else:
            replace(observer, [build.resize(operands[0], observer.result.type)])
    for op, found in reached.items():
        _rewrite_access(op, {numbers.address(place): place for place in found})


def _alignment(op: Transfer) -> int:
    return integer_of(op.alignment, 1)


class _Numbers:
    def __init__(self, flow: Flow, group: SlotGroup) -> None:
        self._flow, self._group = flow, group
        offsets = (pointer.owner for pointer in group.pointers if isinstance(pointer.owner, GEPOp))
        # The low half of an address tells apart all that lie within the slots.
        is_bounded = not group.observers or all("inbounds" in op.flags for op in offsets)
        self._type = i32 if is_bounded else i64
        self._starts: dict[AllocaOp, int] = {}
        end = 0
        for slot in group.slots:
            align = max(WIDEST, integer_of(slot.alignment, 1))
            self._starts[slot] = (end // align + 1) * align
            end = self._starts[slot] + slot_size(slot)

    def address(self, place: Place) -> int:
        return self._starts[place.slot] + place.offset

    def of(self, build: Builder, operand: SSAValue) -> SSAValue:
        """What is still a pointer is null."""
        return build.constant(0, self._type) if operand.type == ptr else operand

    def replace_pointers(self) -> None:
        pointers, flow = self._group.pointers, self._flow
        merged: list[BlockArgument] = []
        for block in sorted({block_of(pointer) for pointer in pointers}, key=flow.position.__getitem__):
            for argument in [argument for argument in block.args if argument in pointers]:
                Rewriter.replace_value_with_new_type(argument, self._type)
                merged.append(block.args[argument.index])
            for op in [op for op in block.ops if op.results and op.results[0] in pointers]:
                number = self._number_for(Builder.ahead_of(op), op)
                if isinstance(op, AllocaOp):
                    op.result.replace_all_uses_with(number)
                else:
                    replace(op, [number])
        for argument in merged:
            for edge in flow.edges_into[argument.block]:
                passed, branch = list(edges_of(edge.source)[edge.index].arguments), branch_of(edge.source)
                if passed[argument.index].type == ptr:
                    passed[argument.index] = self.of(Builder.ahead_of(branch), passed[argument.index])
                    redirect(branch, edge.index, edge.target, passed)

    def _number_for(self, build: Builder, op: Operation) -> SSAValue:
        if isinstance(op, AllocaOp):
            return build.constant(self._starts[op], self._type)
        if isinstance(op, SelectOp):
            return build.select(op.condition, self.of(build, op.if_true), self.of(build, op.if_false))
        base = self.of(build, op.operands[0])
        if not isinstance(op, GEPOp):
            return build.value(type(op), [base], self._type)
        displacement = displacement_by(op, self._flow.scope)
        if (known := constant_of(base)) is not None:
            number = build.constant(known + displacement.constant, self._type)
        else:
            number = build.binary("add", base, build.constant(displacement.constant, self._type))
        for index, scale in displacement.terms:
            count = build.resize(index, self._type, signed=True)
            number = build.binary(
                "add", number, build.binary("mul", count, build.constant(scale, self._type))
            )
        return number


def _rewrite_access(op: Transfer, places: Mapping[int, Place]) -> None:
    build, address, type_ = Builder.ahead_of(op), op.pointer, moved_value(op).type

    def pointer_to(place: Place) -> tuple[SSAValue, int]:
        pointer = build.gep(place.slot.result, [place.offset], inbounds=True)
        return pointer, min(_alignment(op), integer_of(place.slot.alignment, 1))

    def load(place: Place) -> SSAValue:
        pointer, align = pointer_to(place)
        return build.load(pointer, type_, align)

    if isinstance(op, LoadOp):
        values = [(number, load(place)) for number, place in places.items()]
        replace(op, [_choose(build, address, values, {}) if values else build.poison(type_)])
        return
    for number, place in places.items():
        value = op.value
        if len(places) > 1:
            is_here = build.icmp("eq", address, build.constant(number, address.type))
            value = build.select(is_here, value, load(place))
        build.store(value, *pointer_to(place))
    replace(op, ())


def _choose(
    build: Builder, address: SSAValue, values: Sequence[tuple[int, SSAValue]], tests: dict[int, SSAValue]
) -> SSAValue:
    """A tree of selects on the bits of the address, which needs only one test for each bit."""
    differing = 0
    for number, _ in values:
        differing |= number ^ values[0][0]
    if not differing:
        return values[0][1]
    bit = differing & -differing
    if bit not in tests:
        masked = build.binary("and", address, build.constant(bit, address.type))
        tests[bit] = build.icmp("ne", masked, build.constant(0, address.type))
    if_set = _choose(build, address, [value for value in values if value[0] & bit], tests)
    if_clear = _choose(build, address, [value for value in values if not value[0] & bit], tests)
    return build.select(tests[bit], if_set, if_clear)
