"""Turns stack slots into SSA values."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, SSAValue
from xdsl.passes import ModulePass

from ...analysis.ssa import Definitions, iterated_frontier
from ...dialects import mir
from ...dialects.dominance import DominatorTree
from .editing import (
    branch_of,
    builder_before,
    editable_functions,
    erase,
    erase_unreachable_blocks,
    replace,
    replace_branch,
)
from .slots import Access, SlotUses, uses_of
from .split_slots import MAX_COPIED_BYTES, split_slots

_MAX_ROUNDS = 8
"""A slot whose address is kept in another slot waits a round for that one."""


@dataclass(frozen=True)
class Mem2RegPass(ModulePass):
    """Split stack slots into their fields, and keep those in SSA values.

    A slot qualifies if its address only ever reaches plain accesses in its own function, through projections
    and references. No other thread, call or intrinsic can then see it, so barriers and fences do not matter.
    A slot with a volatile or atomic access stays. So do a union read by field, an enum written by field, and
    an array with an index that is not a constant.
    """

    name = "mir-mem2reg"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        layouts = mir.Layouts(op)
        for function in editable_functions(op):
            erase_unreachable_blocks(function.body)
            for _ in range(_MAX_ROUNDS):
                split = split_slots(function, layouts)
                if not _promote_slots(function, layouts) and not split:
                    break


def _promote_slots(function: mir.FuncOp, layouts: mir.Layouts) -> bool:
    def candidates() -> list[SlotUses]:
        slots = [op for op in function.body.blocks[0].ops if isinstance(op, mir.AllocaOp)]
        found = (uses_of(slot, layouts) for slot in slots)
        return [uses for uses in found if uses and all(_can_promote(a, layouts) for a in uses.accesses)]

    slots = candidates()
    if copies := dict.fromkeys(a.op for uses in slots for a in uses.accesses if isinstance(a.op, mir.CopyOp)):
        for copy in copies:
            builder, align = builder_before(copy, layouts), copy.number("align")
            builder.store(builder.load(copy.source, align=align), copy.place, align=align)
            erase(copy)
        slots = candidates()
    if slots:
        _Promotion(function, [_Variable(uses) for uses in slots], layouts).run()
    return bool(slots)


def _can_promote(access: Access, layouts: mir.Layouts) -> bool:
    op = access.op
    if isinstance(op, mir.CopyOp) and layouts.of(mir.pointee_of(op.place)).size > MAX_COPIED_BYTES:
        return False
    if access.writes:
        return not access.path and isinstance(op, mir.StoreOp | mir.CopyOp)
    return all(step.position is not None and not step.in_union for step in access.path)


_Definition = SSAValue | Block
"""A stored value, or the block where several meet."""


class _Variable:
    def __init__(self, uses: SlotUses) -> None:
        self.uses = uses
        self.values: dict[Block | None, SSAValue] = {}
        """Its arguments in the blocks that need one so far, and for None what it holds before any store."""


class _Promotion:
    """A block gets an argument only once something reads it, which keeps this linear."""

    def __init__(self, function: mir.FuncOp, variables: list[_Variable], layouts: mir.Layouts) -> None:
        self.layouts = layouts
        self.variables = variables
        self.tree = DominatorTree(function.body)
        self.definitions = Definitions[_Variable, _Definition]()
        self.ends: dict[Block, int] = {}
        self.arguments: list[tuple[Block, _Variable]] = []

    def run(self) -> None:
        self._rewrite_accesses(self._meeting_places())
        self._pass_arguments()
        for variable in self.variables:
            for op in [*variable.uses.markers, *(pointer.owner for pointer in variable.uses.pointers)]:
                assert isinstance(op, Operation)
                erase(op)

    def _meeting_places(self) -> dict[Block, list[_Variable]]:
        meeting: dict[Block, list[_Variable]] = defaultdict(list)
        for variable in self.variables:
            writers = {a.op.parent for a in variable.uses.accesses if a.writes and a.op.parent}
            for block in iterated_frontier(self.tree, writers):
                meeting[block].append(variable)
        return meeting

    def _rewrite_accesses(self, meeting: dict[Block, list[_Variable]]) -> None:
        accesses: dict[Operation, tuple[_Variable, Access]] = {
            access.op: (variable, access) for variable in self.variables for access in variable.uses.accesses
        }
        for block in self.definitions.walk(self.tree):
            for variable in meeting[block]:
                self.definitions.define(variable, block)
            for op in [op for op in block.ops if op in accesses]:
                variable, access = accesses[op]
                if access.writes:
                    self.definitions.define(variable, op.operands[0])
                    erase(op)
                else:
                    self._read(access, self._value(variable, self.definitions.current(variable)))
            self.ends[block] = self.definitions.time

    def _read(self, access: Access, value: SSAValue) -> None:
        op = access.op
        builder = builder_before(op, self.layouts)
        for step in access.path:
            value = builder.extract(value, step.position or 0, step.variant)
        if isinstance(op, mir.LoadDiscriminantOp):
            value = builder.discriminant(value, op.result.type)
        replace(op, [value])

    def _value(self, variable: _Variable, definition: _Definition | None) -> SSAValue:
        if isinstance(definition, SSAValue):
            return definition
        if definition not in variable.values:
            slot = variable.uses.slot
            if definition is None:
                variable.values[None] = builder_before(slot, self.layouts).undef(slot.slot_type)
            else:
                variable.values[definition] = definition.insert_arg(slot.slot_type, len(definition.args))
                self.arguments.append((definition, variable))
        return variable.values[definition]

    def _pass_arguments(self) -> None:
        passed: dict[Block, dict[Block, list[SSAValue]]] = defaultdict(lambda: defaultdict(list))
        # The list grows on the way: what an edge passes may be another block's argument.
        for block, variable in self.arguments:
            for source in dict.fromkeys(self.tree.predecessors[block]):
                held = self.definitions.at(variable, self.ends[source])
                passed[source][block].append(self._value(variable, held))
        for source, extra in passed.items():
            branch = branch_of(source)
            assert branch is not None
            edges = [mir.Edge(edge.block, [*edge.arguments, *extra[edge.block]]) for edge in branch.edges]
            replace_branch(branch, branch.with_edges(edges))
