"""Shows that a load lies within one of the kernel's arguments."""

from __future__ import annotations

from typing import NamedTuple, cast

from xdsl.ir import Block, BlockArgument, SSAValue

from ....analysis.interfaces.llvm_memory import size_of
from ....analysis.interfaces.memory import is_pointer
from ....analysis.symbolic.polynomials import Polynomial
from ....analysis.symbolic.prover import Prover, Test
from ....dialects.llvm.attributes import integer_of
from ....dialects.llvm.extents import extents_of
from ....dialects.llvm.memory import LoadOp
from ....dialects.llvm.parameters import facts_at
from ....dialects.llvm.symbols import FuncOp


class ValidLoad(NamedTuple):
    argument: SSAValue
    test: Test


def valid_load(load: LoadOp, prover: Prover, *, or_first_element: bool = False) -> ValidLoad | None:
    """With `or_first_element`, the test also makes it valid to load from the argument's own address."""
    kernel = cast(FuncOp, prover.readings.flow.function)
    address = prover.readings.of(load.address).polynomial
    bases = [
        atom for atom in address.atoms if isinstance(atom.meaning, SSAValue) and is_pointer(atom.meaning.type)
    ]
    argument = bases[0].meaning if len(bases) == 1 else None
    if not isinstance(argument, BlockArgument) or argument.block is not kernel.body.first_block:
        return None
    if (found := _bytes_behind(argument, kernel, prover)) is None:
        return None
    size, *goals = found
    offset, room = address - Polynomial.of(bases[0]), size - size_of(load.results[0].type)
    if or_first_element:
        align = integer_of(facts_at(kernel, "arg_attrs", argument.index).get("llvm.align"), 1)
        if load.alignment is None or integer_of(load.alignment) > align:
            return None
        # This holds wherever the load is, so it must not be shown from the checks that lead there.
        ahead = prover.test_for_goals([room, *goals], prover.readings.flow.entry)
    else:
        ahead = prover.test_for_goals(goals, prover.readings.flow.entry)
    within = prover.test_for_goals([offset, room - offset], cast(Block, load.parent))
    test = [first + second for first in ahead for second in within]
    return ValidLoad(argument, test) if test else None


def _bytes_behind(argument: BlockArgument, kernel: FuncOp, prover: Prover) -> list[Polynomial] | None:
    """Their number, and then what must be at least 0 for that to be right."""
    if (extent := extents_of(kernel).get(argument)) is None:
        known = integer_of(facts_at(kernel, "arg_attrs", argument.index).get("llvm.dereferenceable"))
        return [Polynomial.of(known)] if known else None
    numbers = [prover.readings.of(each).polynomial for each in extent.following(kernel)]
    if not extent.rank:
        return [numbers[0] * extent.element_size]
    # A tensor lies in one allocation, so the gaps between its elements can be read too.
    lasts, strides = [each - 1 for each in numbers[: extent.rank]], numbers[extent.rank :]
    farthest = sum((last * stride for last, stride in zip(lasts, strides, strict=True)), Polynomial.of(0))
    return [(farthest + 1) * extent.element_size, *lasts, *strides]
