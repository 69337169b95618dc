"""Hands checks over to the launcher, which can test them for all threads at once."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from typing import cast

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.ir import Block, BlockArgument, Operation, SSAValue
from xdsl.passes import ModulePass

from ....analysis.checks import checks_in
from ....analysis.flow import Flow
from ....analysis.interfaces.questions import computation_of, constant_of, geometry_of, width_of
from ....analysis.symbolic.polynomials import Atom, Polynomial, Quotient
from ....analysis.symbolic.prover import ALWAYS, Prover, Test
from ....dialects.llvm.builder import Builder
from ....dialects.llvm.rewriting import ops_in
from ....dialects.llvm.symbols import FuncOp
from ....dialects.locations import error_at
from ....dialects.nvvm.builder import read_register
from ....dialects.nvvm.registers import REGISTERS
from ....dialects.scope import Scope
from ....launch_tests import OPERATIONS, SHAPES, Formula
from ..field_reads import field_reads
from ..read_back import functions_to_improve
from .editing import erase_unreached, remove
from .sizes import doubtful_sizes

_ATTRIBUTE = "xmir.launch_tests"
_WIDEST_GUESS = 1025
"""Enough for a thread's index in its block."""
_MOST_TESTS = 256
_LARGEST_FORMULA = 32


@dataclass(frozen=True)
class LeaveChecksToLauncherPass(ModulePass):
    """Drop each check of a variant that a test on the launch's sizes and shape can stand for, and list those tests.

    For `if row < height && column < width { x[row * width + column] }` the test is `height * width <= x.len()`.
    In the same way it assumes that the operands of divisions, clamps and comparisons fit in 32 bits.

    That is legal only for launches that pass all the tests, so the runtime tries them first. If some fail, it asks
    for a variant that does without those. The checks count from 0, in the order of the blocks, and the operands follow:

    leave-checks-to-launcher{keep=0,3}
    """

    name = "leave-checks-to-launcher"

    keep: tuple[int, ...] = ()

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        kernels = [function for function in functions_to_improve(op, self.name) if function.is_kernel]
        if len(kernels) > 1:
            raise error_at(kernels[1], "expected one kernel, as `specialize` leaves")
        if kernels and (tests := self._hand_over(kernels[0], Scope(op))):
            op.attributes[_ATTRIBUTE] = StringAttr(json.dumps(tests))

    def _hand_over(self, kernel: FuncOp, scope: Scope) -> dict[int, list[list[Formula]]]:
        flow = Flow(kernel.body, scope)
        formulas, kept = _Formulas(flow.entry, field_reads(kernel, scope)), set[Block]()
        # A check that stays tells those below it something. One that goes would only offer a worse test.
        prover = Prover(flow, formulas.is_known, kept.__contains__, widest_guess=_WIDEST_GUESS)
        build = Builder.ahead_of(cast(Operation, flow.entry.first_op))
        for axis in "xyz":
            if ops_in(kernel, REGISTERS[f"ctaid.{axis}"]):
                prover.limit_block_index(axis, read_register(build, f"nctaid.{axis}"))
        checks = checks_in(flow.order, flow)[:_MOST_TESTS]
        tests: dict[int, Test] = {}
        for number, check in enumerate(checks):
            if number not in self.keep and (test := prover.test_for_check(check)):
                tests[number] = test
            else:
                kept.add(check.block)
        sizes = list(
            islice(doubtful_sizes(prover.readings, {check.condition for check in checks}), _MOST_TESTS)
        )
        for number, size in enumerate(sizes, len(checks)):
            goals, block = size.goals(prover.readings), cast(Block, size.user.parent)
            if number not in self.keep and (test := prover.test_for_goals(goals, block)):
                tests[number] = test
        for number in tests:
            if number < len(checks):
                remove(checks[number], assume=True)
            else:
                sizes[number - len(checks)].assume()
        erase_unreached(kernel.body)
        return {
            number: [list(map(formulas.of_polynomial, demands)) for demands in test]
            for number, test in tests.items()
            if test != ALWAYS
        }


def take_launch_tests(module: ModuleOp) -> str:
    tests = module.attributes.pop(_ATTRIBUTE, None)
    return tests.data if isinstance(tests, StringAttr) else ""


class _Formulas:
    """For the values that a launcher can work out."""

    def __init__(self, entry: Block, fields: Mapping[SSAValue, int]) -> None:
        self._entry = entry
        self._fields = fields
        self._found: dict[SSAValue, tuple[Formula, int] | None] = {}

    def is_known(self, value: SSAValue) -> bool:
        return self._with_size(value, _LARGEST_FORMULA) is not None

    def of_polynomial(self, polynomial: Polynomial) -> Formula:
        terms = polynomial.terms.items()
        return ["sum", *(["product", factor, *map(self._of_atom, monomial)] for monomial, factor in terms)]

    def _of_atom(self, atom: Atom) -> Formula:
        if isinstance(atom.meaning, Quotient):
            return ["quotient", *map(self.of_polynomial, atom.meaning)]
        assert isinstance(atom.meaning, SSAValue)
        found = self._found[atom.meaning]
        assert found is not None
        return ["signed", width_of(atom.meaning.type) or 0, found[0]]

    def _with_size(self, value: SSAValue, depth_left: int) -> tuple[Formula, int] | None:
        if value not in self._found:
            self._found[value] = self._formula(value, depth_left) if depth_left else None
        return self._found[value]

    def _formula(self, value: SSAValue, depth_left: int) -> tuple[Formula, int] | None:
        width = width_of(value.type)
        if width is None or width > 64:
            return None
        if isinstance(value, BlockArgument):
            return (["slot", value.index], 1) if value.block is self._entry and width % 8 == 0 else None
        if value in self._fields:
            return ["slot", self._fields[value]], 1
        if (register := geometry_of(value)) in SHAPES:
            return ["shape", SHAPES.index(register)], 1
        if (bits := constant_of(value)) is not None:
            return bits, 1
        if (computation := computation_of(value)) is None:
            return None
        name = computation.operator.name.lower()
        name = str(computation.predicate) if name == "compare" else name
        parts = [self._with_size(operand, depth_left - 1) for operand in computation.operands]
        known = [part for part in parts if part]
        size = 1 + sum(size for _, size in known)
        if name not in OPERATIONS or len(known) < len(parts) or size > _LARGEST_FORMULA:
            return None
        return [name, width, width_of(computation.operands[-1].type) or 0, *(each for each, _ in known)], size
