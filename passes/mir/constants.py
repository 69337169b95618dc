"""Evaluates an op whose operands are all constants, by the rules in `dialects/mir/scalars.py`."""

from __future__ import annotations

import math
from collections.abc import Sequence

from xdsl.ir import Operation

from ...dialects import mir
from ...dialects.mir import scalars
from ...dialects.number_formats import FORMATS


def evaluate(op: Operation, operands: Sequence[int]) -> Sequence[int] | None:
    """The results, with floats as bits. None where the op is UB, or its result is not certain."""
    type_ = op.results[0].type
    if isinstance(op, mir.TransmuteOp):
        takes_any_bits = mir.is_integer(type_) or mir.is_float(type_)
        return [mir.wrap(operands[0], type_)] if takes_any_bits else None
    rule = scalars.rule_of(op)
    if rule is None:
        return None
    try:
        result = rule(*map(mir.constant_value, operands, op.operand_types))
    except scalars.UndefinedResult:
        return None
    if isinstance(result, tuple):
        return [int(part) for part in result]
    if not mir.is_float(type_):
        return [int(result)]
    # The payload of a NaN that arithmetic makes is the device's to choose. Negation changes only the sign.
    if math.isnan(result) and not isinstance(op, mir.NegOp):
        return None
    return [FORMATS[type_.bitwidth].to_bits(result)]
