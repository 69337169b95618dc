"""A function's blocks. Phis become block arguments.

Phis and terminators are read last, when all values and blocks exist. A phi's fast-math flags are dropped, which
only takes a liberty away.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import cast

from xdsl.dialects.builtin import i1
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue

from ...dialects.llvm import control_flow as flow
from ...dialects.llvm.attributes import INTEGER_PREDICATES, array_attr, integer_of
from ...dialects.llvm.comparisons import ICmpOp
from ...dialects.llvm.constants import ConstantOp
from ...dialects.llvm.types import bit_width
from ...dialects.xdsl_internals import append_op
from . import calls, instructions
from .scope import FunctionScope, ModuleScope
from .tokens import END, Line, Unreadable

_RULES = instructions.RULES | calls.RULES
_TERMINATORS = frozenset(("br", "switch", "ret", "unreachable"))


def statements(lines: Sequence[str]) -> Iterator[Line]:
    """Each label and instruction. Only a `switch` takes several lines."""
    rest = iter(lines)
    for text in rest:
        line = Line(text)
        if line.tokens[0] == "switch":
            for case in map(Line, rest):
                line.tokens[-1:] = case.tokens
                if case.tokens[0] == "]":
                    break
        if line.tokens[0] is not END:
            yield line


class BodyReader:
    def __init__(self, module: ModuleScope, names: Sequence[str], types: Sequence[Attribute]) -> None:
        self._scope = FunctionScope(module)
        self._entry = Block(arg_types=types)
        for name, argument in zip(names, self._entry.args, strict=True):
            self._scope.define(name, argument)
        # An entry block without a label has the number after the parameters'.
        self._entry_label = f"%{sum(name[1:].isdigit() for name in names)}"
        self._blocks: dict[str, Block] = {}
        self._phis: list[tuple[Block, Attribute, Line]] = []
        self._terminators: list[tuple[Block, Line]] = []
        self._passed: dict[tuple[Block, Block], dict[Line, SSAValue]] = {}
        """What each phi takes on an edge."""

    def read(self, lines: Sequence[str]) -> Region:
        block = self._entry
        for line in statements(lines):
            if line.tokens[0][-1] == ":":
                block = Block() if self._blocks else self._entry
                self._blocks[f"%{line.tokens[0][:-1]}"] = block
                continue
            if not self._blocks:
                self._blocks[self._entry_label] = block
            self._instruction(block, line)
        region = Region(self._blocks.values())
        for block, type_, line in self._phis:
            self._incoming(block, type_, line)
        for block, line in self._terminators:
            self._terminate(block, line)
        self._scope.require_all_defined()
        self._entry.insert_ops_before(self._scope.constants.ops, cast(Operation, self._entry.first_op))
        return region

    def _instruction(self, block: Block, line: Line) -> None:
        scope, name = self._scope, line.tokens[0]
        if name in _TERMINATORS:
            self._terminators.append((block, line))
            return
        line.at = 2 if name[0] == "%" else 0
        opcode = line.take()
        if opcode == "phi":
            instructions.flags(line)
            type_ = scope.type(line)
            scope.define(name, block.insert_arg(type_, len(block.args)))
            self._phis.append((block, type_, line))
            return
        if (rule := _RULES.get(opcode)) is None:
            raise Unreadable(f"the instruction '{opcode}' is not known")
        op = rule(scope, line)
        scope.module.metadata.attach_all(line, op)
        append_op(op, block)
        if op.results:
            scope.define(name, op.results[0])

    def _block(self, line: Line) -> Block:
        if line.peek() not in self._blocks:
            raise line.unexpected("a block")
        return self._blocks[line.take()]

    def _incoming(self, block: Block, type_: Attribute, line: Line) -> None:
        while line.accept("["):
            value = self._scope.value(line, type_)
            line.expect(",")
            self._passed.setdefault((self._block(line), block), {})[line] = value
            line.expect("]")
            line.accept(",")

    def _target(self, line: Line) -> Block:
        line.expect("label")
        return self._block(line)

    def _arguments(self, source: Block, target: Block) -> list[SSAValue]:
        return list(self._passed[source, target].values()) if target.args else []

    def _terminate(self, block: Block, line: Line) -> None:
        opcode = line.take()
        if opcode == "unreachable":
            op = flow.UnreachableOp.create()
        elif opcode == "ret":
            op = flow.ReturnOp.create(operands=() if line.accept("void") else (self._scope.typed(line),))
        elif opcode == "switch":
            op = self._switch(block, line)
        elif line.peek() == "label":
            target = self._target(line)
            op = flow.BrOp.create(operands=self._arguments(block, target), successors=(target,))
        else:
            condition = self._scope.typed(line)
            line.expect(",")
            if_true = self._target(line)
            line.expect(",")
            if_false = self._target(line)
            op = _conditional(condition, *((to, self._arguments(block, to)) for to in (if_true, if_false)))
        self._scope.module.metadata.attach_all(line, op)
        append_op(op, block)

    def _switch(self, block: Block, line: Line) -> Operation:
        value = self._scope.typed(line)
        line.expect(",")
        targets = [self._target(line)]
        cases: list[SSAValue] = []
        line.expect("[")
        while not line.accept("]"):
            cases.append(self._scope.typed(line))
            line.expect(",")
            targets.append(self._target(line))
        edges = [(target, self._arguments(block, target)) for target in targets]
        if bit_width(value.type) > flow.MAX_SWITCH_BITS:
            # The weights and the loop's hints are the whole switch's, and fit none of the tests.
            line.at = len(line.tokens) - 1
            return _one_test_a_case(block, value, cases, edges)
        numbers = [integer_of(cast(ConstantOp, case.owner).value) for case in cases]
        return flow.SwitchOp.create(
            operands=[value, *(argument for _, arguments in edges for argument in arguments)],
            properties=flow.switch_properties(value.type, numbers, [len(passed) for _, passed in edges]),
            successors=targets,
        )


_Edge = tuple[Block, Sequence[SSAValue]]


def _conditional(condition: SSAValue, if_true: _Edge, if_false: _Edge) -> Operation:
    return flow.CondBrOp.create(
        operands=(condition, *if_true[1], *if_false[1]),
        properties={"operandSegmentSizes": array_attr((1, len(if_true[1]), len(if_false[1])))},
        successors=(if_true[0], if_false[0]),
    )


def _one_test_a_case(
    block: Block, value: SSAValue, cases: Sequence[SSAValue], edges: Sequence[_Edge]
) -> Operation:
    """LLVM makes switches that are wider than the dialect's. Gives the jump to the first test."""
    otherwise = edges[0]
    for case, edge in zip(cases, edges[1:], strict=True):
        equal = instructions.make(ICmpOp, (value, case), i1, {"predicate": INTEGER_PREDICATES.encode("eq")})
        test = Block([equal, _conditional(equal.results[0], edge, otherwise)])
        cast(Region, block.parent).insert_block_after(test, block)
        otherwise = test, ()
    return flow.BrOp.create(operands=otherwise[1], successors=(otherwise[0],))
