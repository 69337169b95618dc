"""The parts of an index that LLVM does better with in 64 bits."""

from __future__ import annotations

from xdsl.dialects.builtin import i64
from xdsl.ir import OpResult, SSAValue

from ....analysis.flow import block_of
from ....analysis.induction import inductions_of
from ....analysis.interfaces.questions import Operator, computation_of, constant_of
from ....analysis.loops import Loop, Loops
from ....analysis.ranges import Ranges
from ....dialects.llvm.memory import GEPOp
from .needs import NARROW, Needs, fits


def better_left_wide(ranges: Ranges, needs: Needs) -> set[SSAValue]:
    indices = [op.operands[index] for op, index in needs.of_use if type(op) is GEPOp]
    offsets = {index for index in indices if _is_offset_that_would_not_fold(index, needs)}
    # A falling counter is used after its step. LLVM could not count one that changes its width on every trip.
    counters = {each.next for loop in ranges.flow.analysis(Loops) for each in inductions_of(loop)}
    return (offsets - counters) | _strength_reduced(indices, ranges)


def _is_offset_that_would_not_fold(index: SSAValue, needs: Needs) -> bool:
    """The constant in `x[i - 1]` joins the load's own offset only if no 32-bit sum might wrap by it."""
    computation = computation_of(index)
    if computation is None or computation.operator is not Operator.ADD:
        return False
    if not isinstance(index, OpResult) or constant_of(computation.operands[1]) is None:
        return False
    summands = [need for position in (0, 1) if (need := needs.of_use.get((index.op, position)))]
    return all(map(fits, summands)) and not all(each.fits(NARROW, signed=False) for each in summands)


def _strength_reduced(indices: list[SSAValue], ranges: Ranges) -> set[SSAValue]:
    """What lies between a loop's counters and an address that moves by a fixed step. It becomes one pointer."""
    affine: dict[SSAValue, list[SSAValue]] = {}
    counters: set[SSAValue] = set()
    for loop in ranges.flow.analysis(Loops):
        moving: set[SSAValue] = set()
        for induction in inductions_of(loop):
            pair = (induction.variable, induction.next)
            moving.update(pair)
            # A counter may be narrow if LLVM can see that it does not wrap, or has no offsets to fold.
            if induction.stride is None or all(fits(ranges.of(value)) for value in pair):
                counters.update(pair)
        for block in loop.own_blocks if moving else ():
            for op in block.ops:
                if op.results and (sources := _moving_operands(op.results[0], moving, loop)):
                    moving.add(op.results[0])
                    affine[op.results[0]] = sources

    found: set[SSAValue] = set()
    pending = [index for index in indices if index in affine]
    while pending:
        if (value := pending.pop()) not in found and value not in counters:
            found.add(value)
            pending += affine.get(value, ())
    return found


def _moving_operands(value: SSAValue, moving: set[SSAValue], loop: Loop) -> list[SSAValue]:
    """Empty unless the value is an affine function of them."""
    computation = computation_of(value) if value.type == i64 else None
    if computation is None:
        return []
    operands = computation.operands
    varying = [each for each in operands if block_of(each) in loop and constant_of(each) is None]
    is_affine = (
        computation.operator in (Operator.ADD, Operator.SUB)
        or (computation.operator is Operator.MUL and len(varying) == 1)
        or (computation.operator is Operator.SHL and varying == [operands[0]])
    )
    return varying if is_affine and moving.issuperset(varying) else []
