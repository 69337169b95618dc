"""Ops by which threads wait for each other, or stop."""

from __future__ import annotations

from dataclasses import replace
from typing import Self

from xdsl.dialects.builtin import DenseArrayBase, i32
from xdsl.irdl import irdl_op_definition, operand_def, prop_def, var_operand_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from ..effects import Effects, Group
from ..gpu_effects import barrier
from ..llvm.attributes import array_attr, integers_of
from ..llvm.syntax import Reader, expect_type, expect_types, write
from .base import NVVMOperation


class _Bare(NVVMOperation):
    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = Reader(parser)
        read.dictionary()
        return read.finish(cls)

    def print(self, printer: Printer) -> None:
        write(printer, self.others())


@irdl_op_definition
class Barrier0Op(_Bare):
    """Waits for every live thread of the block, and orders their memory. UB unless all reach this op.

    nvvm.barrier0
    """

    name = "nvvm.barrier0"


@irdl_op_definition
class ExitOp(_Bare):
    """Ends the thread, from any depth of calls.

    nvvm.exit
    """

    name = "nvvm.exit"


@irdl_op_definition
class BarrierOp(NVVMOperation):
    """Waits at one of the block's 16 barriers, for all its threads or for that many.

    nvvm.barrier id = %id number_of_threads = %count
    """

    name = "nvvm.barrier"
    inputs = var_operand_def()
    segments = prop_def(DenseArrayBase, prop_name="operandSegmentSizes")

    def effects(self) -> Effects:
        whole_block = barrier(Group.BLOCK)
        # With a number of threads, it waits for whichever warps come.
        return replace(whole_block, waits_for=Group.WARP) if len(self.operands) == 2 else whole_block

    def check(self) -> None:
        count = len(self.operands)
        if count > 2 or integers_of(self.segments) != (count > 0, count > 1, 0):
            raise VerifyException("expected no operands, an id, or an id and a number of threads")
        expect_types("operands", self.operand_types, [i32] * count)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = Reader(parser)
        sizes: list[int] = []
        for keyword in ("id", "number_of_threads"):
            sizes.append(int(read.accept(keyword)))
            if sizes[-1]:
                read.expect("=")
                read.operand()
        read.dictionary()
        read.properties["operandSegmentSizes"] = array_attr((*sizes, 0))
        return read.finish(cls, [i32] * sum(sizes))

    def print(self, printer: Printer) -> None:
        for keyword, operand in zip(("id", "number_of_threads"), self.operands, strict=False):
            write(printer, f" {keyword} = ", operand)
        write(printer, self.others("operandSegmentSizes"))


@irdl_op_definition
class SyncWarpOp(NVVMOperation):
    """Waits for the lanes in the mask, and orders their memory. UB if this lane is not among them.

    nvvm.bar.warp.sync %mask : i32
    """

    name = "nvvm.bar.warp.sync"
    mask = operand_def()

    def check(self) -> None:
        expect_type("a mask", self.mask.type, i32)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = Reader(parser)
        read.operand()
        return read.finish(cls, read.types(1))

    def print(self, printer: Printer) -> None:
        write(printer, " ", self.mask, self.others(), " : ", self.mask.type)
