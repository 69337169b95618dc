"""Gives each small 64-bit parameter of a kernel a 32-bit twin, in which LLVM cannot see the original.

A plain `trunc` would not last. LLVM knows the parameter's range, folds each extension of the `trunc` back into the
parameter, and so finds 64-bit products and comparisons where 32 bits would do.
"""

from __future__ import annotations

from typing import cast

from xdsl.dialects.builtin import i32, i64
from xdsl.ir import Operation, OpResult, SSAValue

from ....analysis.interfaces.llvm import bounds_in
from ....dialects.llvm.arithmetic import FreezeOp
from ....dialects.llvm.attributes import ConstantRangeAttr
from ....dialects.llvm.builder import Builder
from ....dialects.llvm.parameters import drop_fact, facts_at, store_facts
from ....dialects.llvm.rewriting import replace
from ....dialects.llvm.symbols import FuncOp
from ....dialects.llvm.types import ptr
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
        uses = list(parameter.uses)
        half = 1 << (NARROW - 1)
        if -half <= bounds.start and bounds.stop <= half:
            build = Builder.ahead_of(cast(Operation, entry.first_op))
            twin = _opaque(build, build.resize(parameter, i32), bounds)
            whole = build.resize(twin, i64, signed=bounds.start < 0)
            for use in uses:
                use.operation.operands[use.index] = whole
            drop_fact(kernel, "llvm.range", parameter.index)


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
