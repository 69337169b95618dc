"""Chooses the values to compute in 32 bits, so that none is computed in both widths.

Every op that has a narrow form starts out narrow, and so does every block's argument. One stays wide if some use
needs its high bits. It then needs the high bits of its own operands, unless they fit, and so on.
"""

from __future__ import annotations

from collections.abc import Iterator

from xdsl.dialects.builtin import i64
from xdsl.ir import BlockArgument, Operation, OpResult, SSAValue

from ....analysis.interfaces.questions import Operator, computation_of, constant_of, width_of
from ....analysis.loops import Loops
from ....analysis.ranges import Ranges
from ....dialects.llvm.casts import TruncOp
from .addresses import better_left_wide
from .forms import Form, form_of
from .needs import NARROW, Needs, Use, fits, passed_by


class Plan:
    def __init__(self, ranges: Ranges) -> None:
        self.flow = flow = ranges.flow
        self.needs = Needs(ranges)
        self.forms: dict[Operation, Form] = {}
        """The ops to replace."""
        self.arguments = {each for block in flow.order[1:] for each in block.args if each.type == i64}
        """Those of blocks that become narrow."""
        self.receivers: dict[Use, BlockArgument] = {}
        self._senders: dict[SSAValue, list[Use]] = {}
        for block in flow.order:
            if (terminator := block.last_op) is not None:
                for index, _, argument in passed_by(terminator, flow.edges_from[block]):
                    self.receivers[terminator, index] = argument
                    self._senders.setdefault(argument, []).append((terminator, index))
        for op in dict.fromkeys(op for op, _ in self.needs.of_use):
            if form := self._form_of(op):
                self.forms[op] = form

        pending = [*better_left_wide(ranges, self.needs), *self._needed_whole(list(self.needs.of_use))]
        while pending:
            pending += self._needed_whole(self._keep_wide(pending.pop()))

    def _form_of(self, op: Operation) -> Form | None:
        computation = computation_of(op.results[0]) if op.results else None
        needs = [self.needs.of_use[op, i] for i, operand in enumerate(op.operands) if operand.type == i64]
        operands = [need for need in needs if need is not None]
        if computation is None or len(operands) != 2:
            return None
        form = form_of(computation, operands, self.needs.of_value.get(op.results[0]))
        return form if form and (form.capped is None or self._cap_pays(op, form)) else None

    def _cap_pays(self, op: Operation, form: Form) -> bool:
        """A cap costs as much as a comparison, and far less than a division."""
        assert op.parent is not None and form.capped is not None
        capped = op.operands[form.capped]
        loop = self.flow.analysis(Loops).innermost(op.parent)
        is_free = constant_of(capped) is not None or (loop is not None and loop.is_invariant(capped))
        return is_free or form.operator in (Operator.UDIV, Operator.UREM)

    def takes_low_bits(self, use: Use) -> bool:
        op, index = use
        if form := self.forms.get(op):
            return index != form.capped
        if type(op) is TruncOp:
            return (width_of(op.result.type) or 0) <= NARROW
        return self.receivers.get(use) in self.arguments

    def _needed_whole(self, uses: list[Use]) -> Iterator[SSAValue]:
        for op, index in uses:
            if not self.takes_low_bits((op, index)) and not fits(self.needs.of_use.get((op, index))):
                yield op.operands[index]

    def _keep_wide(self, value: SSAValue) -> list[Use]:
        """Gives the uses that change by it."""
        if isinstance(value, OpResult):
            was_narrow = self.forms.pop(value.op, None)
            return [(value.op, index) for index in range(len(value.op.operands))] if was_narrow else []
        if value not in self.arguments:
            return []
        self.arguments -= {value}
        return self._senders[value]
