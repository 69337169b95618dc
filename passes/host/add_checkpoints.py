"""Makes a thread watch its stack and the time."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import IntegerType, ModuleOp, i64
from xdsl.ir import Block, Operation, SSAValue
from xdsl.passes import ModulePass

from ...analysis.flow import Flow
from ...dialects.llvm.attributes import integer_of
from ...dialects.llvm.builder import Builder
from ...dialects.llvm.memory import AllocaOp, constant_index
from ...dialects.llvm.rewriting import Declarations, ops_in
from ...dialects.llvm.symbols import FuncOp, pass_through
from ...dialects.llvm.syntax import UNIT
from ...dialects.llvm.types import bit_width
from ..llvm.read_back import functions_to_repair
from .sizes import size_and_alignment
from .symbols import call_scheduler

_STACK_ALIGNMENT = 16
_SMALL_FRAME = 16 << 10
"""Such a frame fits in the stack's slack, so it can be checked after it is made."""
_MORE_THAN_ANY_STACK = 1 << 62
_KEEP_FRAMES = {"frame-pointer": "all", "disable-tail-calls": "true"}
"""The chain of frames is how `activemask` tells which lanes are together."""


@dataclass(frozen=True)
class AddCheckpointsPass(ModulePass):
    """Check the stack at each function's entry and before each slot of unknown size, and the time in each cycle.

    So an overflow is an error, and an endless loop can be stopped. It follows LLVM's optimiser, which would copy
    the checks, and would not vectorise a loop that has one. No function is inlined afterwards, and only now
    may LLVM know that none unwinds: its optimiser must take a panic for unwinding.
    """

    name = "host-add-checkpoints"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        declarations = Declarations(op)
        for function in list(functions_to_repair(op, self.name)):
            function.always_inline = None
            function.memory_effects = None
            function.no_unwind = UNIT
            pass_through(function, _KEEP_FRAMES)
            flow = Flow(function.body)
            worker = _check_stack(function, flow.entry, declarations)
            for block, edges in flow.edges_from.items():
                if any(map(flow.goes_back, edges)):
                    call_scheduler(declarations, Builder.ahead_of(_end_of(block)), "burn", worker, 1)


def _end_of(block: Block) -> Operation:
    assert block.last_op is not None
    return block.last_op


def _check_stack(function: FuncOp, entry: Block, declarations: Declarations) -> SSAValue:
    """Returns the worker that runs the thread."""
    frame = 0
    last_slot: AllocaOp | None = None
    for slot in ops_in(function, AllocaOp):
        if slot.parent is entry and (count := constant_index(slot.count)) is not None:
            size, padding = _size_and_padding(slot)
            frame += size * (count % (1 << bit_width(slot.count.type))) + padding
            last_slot = slot
        else:
            build = Builder.ahead_of(slot)
            call_scheduler(declarations, build, "reserve_stack", _bytes_needed(build, slot))
    # A large frame is checked first. Once inlined, the check ends the entry block, so the slots are made after it.
    is_large = frame > _SMALL_FRAME
    place = entry.first_op if is_large or last_slot is None else last_slot.next_op
    assert place is not None
    build = Builder.ahead_of(place)
    worker = call_scheduler(declarations, build, "enter_function")
    if is_large:
        call_scheduler(declarations, build, "reserve_stack", min(frame, _MORE_THAN_ANY_STACK))
    return worker


def _size_and_padding(slot: AllocaOp) -> tuple[int, int]:
    size, natural = size_and_alignment(slot.elem_type)
    return min(size, _MORE_THAN_ANY_STACK), integer_of(slot.alignment, natural) + _STACK_ALIGNMENT


def _bytes_needed(build: Builder, slot: AllocaOp) -> SSAValue:
    size, padding = _size_and_padding(slot)
    wide = IntegerType(bit_width(slot.count.type) + 64)
    data = build.binary("mul", build.resize(slot.count, wide), build.constant(size, wide))
    total = build.binary("add", data, build.constant(padding, wide))
    limit = build.constant(_MORE_THAN_ANY_STACK, wide)
    return build.resize(build.select(build.icmp("ugt", total, limit), limit, total), i64)
