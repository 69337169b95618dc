"""Gives each small 64-bit parameter of a kernel a 32-bit twin, in which LLVM cannot see the original.

A plain `trunc` would not last. LLVM knows the parameter's range, folds each extension of the `trunc` back into the
parameter, and so finds 64-bit products and comparisons where 32 bits would do.
"""

from __future__ import annotations

from typing import cast

from xdsl.dialects.builtin import i32, i64
from xdsl.ir import Operation, OpResult, SSAValue

from ....analysis.flow import block_of
from ....analysis.interfaces.llvm import bounds_in
from ....analysis.interfaces.questions import constant_of
from ....dialects.llvm.arithmetic import FreezeOp
from ....dialects.llvm.attributes import ConstantRangeAttr
from ....dialects.llvm.builder import Builder
from ....dialects.llvm.comparisons import ICmpOp
from ....dialects.llvm.intrinsics import AssumeOp
from ....dialects.llvm.parameters import drop_fact, facts_at, store_facts
from ....dialects.llvm.rewriting import replace
from ....dialects.llvm.symbols import FuncOp
from ....dialects.llvm.types import ptr
from ....dialects.scope import Scope
from ..field_reads import field_reads
from .needs import NARROW


def narrow_parameters(kernel: FuncOp) -> None:
    entry = kernel.body.blocks[0]
    for parameter in entry.args:
        facts = facts_at(kernel, "arg_attrs", parameter.index)
        bounds = bounds_in(facts.get("llvm.range"))
        if parameter.type != i64 or bounds is None or parameter.first_use is None:
            continue
        if "llvm.noundef" in facts:
            _thaw(parameter)
        half = 1 << (NARROW - 1)
        if -half <= bounds.start and bounds.stop <= half:
            _use_narrow_twin(parameter, bounds, ahead_of=cast(Operation, entry.first_op))
            drop_fact(kernel, "llvm.range", parameter.index)


def narrow_fields(kernel: FuncOp, scope: Scope) -> None:
    """The same for the fields of by-value parameters, which the kernel starts by assuming to be small."""
    for value in field_reads(kernel, scope):
        load = cast(Operation, value.owner)
        bound = (
            _assumed_bound(value) if value.type == i64 and load.parent is kernel.body.first_block else None
        )
        if bound is None or not 0 < bound <= 1 << (NARROW - 1):
            continue
        _thaw(value)
        _use_narrow_twin(value, range(bound), ahead_of=cast(Operation, load.next_op))


def _use_narrow_twin(value: SSAValue, bounds: range, *, ahead_of: Operation) -> None:
    uses, build = list(value.uses), Builder.ahead_of(ahead_of)
    twin = _opaque(build, build.resize(value, i32), bounds)
    whole = build.resize(twin, i64, signed=bounds.start < 0)
    for use in uses:
        use.operation.operands[use.index] = whole


def _assumed_bound(value: SSAValue) -> int | None:
    """A constant that it is below, by an assumption in its own block."""
    for test in (use.operation for use in value.uses):
        if type(test) is ICmpOp and test.predicate == "ult" and test.lhs is value:
            users = (use.operation for use in test.results[0].uses)
            if any(type(op) is AssumeOp and op.parent is block_of(value) for op in users):
                return constant_of(test.rhs)
    return None


def _thaw(parameter: SSAValue) -> None:
    """A test ahead of a loop freezes what it reads. That hides a range, and does nothing to a defined value."""
    for use in list(parameter.uses):
        if isinstance(use.operation, FreezeOp):
            replace(use.operation, [parameter])


def _opaque(build: Builder, value: SSAValue, bounds: range) -> SSAValue:
    """`llvm.annotation` gives its first operand, which only the code generator makes use of."""
    nothing = build.zero(ptr)
    twin = build.intrinsic("llvm.annotation", [value, nothing, nothing, build.constant(0, i32)], i32)
    if len(bounds) < 1 << NARROW:
        facts = {"llvm.range": ConstantRangeAttr((NARROW, bounds.start, bounds.stop))}
        store_facts(cast(OpResult, twin).op.properties, "res_attrs", [facts])
    return twin
