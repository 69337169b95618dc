"""Carries out a plan. Wide and narrow code meet in one `trunc` or extension, just after the value's definition."""

from __future__ import annotations

from typing import cast

from xdsl.dialects.builtin import i32, i64
from xdsl.ir import Block, Operation, OpResult, SSAValue

from ....analysis.flow import block_of
from ....analysis.interfaces.questions import Operator, constant_of, width_of
from ....analysis.intervals import Interval
from ....dialects.llvm.builder import Builder
from ....dialects.llvm.casts import SExtOp, SIToFPOp, TruncOp, UIToFPOp, ZExtOp
from ....dialects.llvm.rewriting import replace
from .forms import LARGEST, Form
from .needs import NARROW
from .plan import Plan

_INTRINSICS = {
    Operator.UMIN: "llvm.umin",
    Operator.UMAX: "llvm.umax",
    Operator.SMIN: "llvm.smin",
    Operator.SMAX: "llvm.smax",
    Operator.USUB_SAT: "llvm.usub.sat",
}


class Rewrite:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._narrow: dict[SSAValue, SSAValue] = {}
        """For each wide value that goes."""
        self._truncated: dict[SSAValue, SSAValue] = {}
        self._capped: dict[SSAValue, SSAValue] = {}
        self._extended: dict[tuple[SSAValue, tuple[str, ...]], SSAValue] = {}

    def apply(self) -> None:
        plan = self._plan
        for op in plan.needs.spent:
            cast(Block, op.parent).erase_op(op)
        for argument in plan.arguments:
            self._narrow[argument] = argument.block.insert_arg(i32, argument.index)
        users = dict.fromkeys(op for op, _ in reversed(plan.needs.of_use))
        for op in users:
            if form := plan.forms.get(op):
                self._narrow_op(op, form)
            else:
                self._convert_operands(op)
        for op in reversed(users):
            if op in plan.forms:
                cast(Block, op.parent).erase_op(op)
        for argument in plan.arguments:
            argument.block.erase_arg(argument)

    def _narrow_op(self, op: Operation, form: Form) -> None:
        build = Builder.ahead_of(op)
        operands = [
            self._cap(self._whole(op, index)) if index == form.capped else self._low(operand)
            for index, operand in enumerate(op.operands)
        ]
        result = _build(build, form, operands)
        if form.operator is Operator.COMPARE:
            op.results[0].replace_all_uses_with(result)
        else:
            self._narrow[op.results[0]] = result

    def _convert_operands(self, op: Operation) -> None:
        plan = self._plan
        for index, operand in enumerate(tuple(op.operands)):
            is_passed_on = plan.receivers.get((op, index)) in plan.arguments
            if is_passed_on or _converts_alike(op, plan.needs.of_use.get((op, index))):
                op.operands[index] = self._low(operand)
            elif operand not in self._narrow:
                continue
            elif type(op) is TruncOp and plan.takes_low_bits((op, index)):
                replace(op, [Builder.ahead_of(op).resize(self._narrow[operand], op.result.type)])
            else:
                op.operands[index] = self._whole(op, index)

    def _low(self, value: SSAValue) -> SSAValue:
        if value.type != i64 or value in self._narrow:
            return self._narrow.get(value, value)
        if value not in self._truncated:
            build, source = _just_after(value), value.owner
            if (bits := constant_of(value)) is not None:
                self._truncated[value] = build.constant(bits, i32)
            elif isinstance(source, ZExtOp | SExtOp) and (width_of(source.value.type) or 0) <= NARROW:
                self._truncated[value] = build.resize(source.value, i32, signed=isinstance(source, SExtOp))
            else:
                self._truncated[value] = build.resize(value, i32)
        return self._truncated[value]

    def _cap(self, value: SSAValue) -> SSAValue:
        if value not in self._capped:
            build = _just_after(value)
            least = build.intrinsic(_INTRINSICS[Operator.UMIN], [value, build.constant(LARGEST, i64)], i64)
            self._capped[value] = build.resize(least, i32)
        return self._capped[value]

    def _whole(self, op: Operation, index: int) -> SSAValue:
        """An operand in 64 bits."""
        value = op.operands[index]
        if value not in self._narrow:
            return value
        extension = _extension_for(self._plan.needs.of_use[op, index])
        if (value, extension) not in self._extended:
            opcode, *flags = extension
            self._extended[value, extension] = _just_after(value).cast(
                opcode, self._narrow[value], i64, *flags
            )
        return self._extended[value, extension]


def _build(build: Builder, form: Form, operands: list[SSAValue]) -> SSAValue:
    if form.operator is Operator.SELECT:
        return build.select(*operands)
    lhs, rhs = operands
    if form.operator is Operator.COMPARE:
        return build.icmp(str(form.predicate), lhs, rhs)
    if form.operator is Operator.USUB_SAT and form.flags:
        # A signed difference joins the sums around it, and a sum with a maximum is one instruction.
        difference = build.binary("sub", lhs, rhs, *form.flags)
        return build.intrinsic(_INTRINSICS[Operator.SMAX], [difference, build.constant(0, i32)], i32)
    if form.operator in _INTRINSICS:
        return build.intrinsic(_INTRINSICS[form.operator], operands, i32)
    return build.binary(form.operator.name.lower(), lhs, rhs, *form.flags)


def _converts_alike(op: Operation, need: Interval | None) -> bool:
    """Whether it makes a float, and the same one from the low bits. With `nneg`, those must not look negative."""
    if need is None or not isinstance(op, UIToFPOp | SIToFPOp):
        return False
    return need.fits(NARROW, signed=isinstance(op, SIToFPOp) or op.non_negative is not None)


def _extension_for(need: Interval | None) -> tuple[str, ...]:
    if need is None or not need.fits(NARROW, signed=False):
        return ("sext",)
    return ("zext", "nneg") if need.fits(NARROW, signed=True) else ("zext",)


def _just_after(value: SSAValue) -> Builder:
    following = value.op.next_op if isinstance(value, OpResult) else block_of(value).first_op
    return Builder.ahead_of(cast(Operation, following))
