"""Atomic updates and fences."""

from __future__ import annotations

from typing import Self

from xdsl.dialects.builtin import IntegerAttr, UnitAttr, i1
from xdsl.irdl import irdl_op_definition, operand_def, opt_prop_def, prop_def, result_def, traits_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from ..effects import Declares, Effects, access
from ..gpu_effects import FENCE
from .attributes import ATOMIC_OPERATIONS, ORDERINGS
from .memory import MemoryAccess, Synchronizing, expect_atomic_type, expect_ordering
from .syntax import Reader, expect_scalars, expect_type, write
from .types import StructType, is_float, is_integer, is_pointer

_FENCING = ("acquire", "release", "acq_rel", "seq_cst")


def _of_update(op: AtomicRMWOp | CmpXchgOp) -> Effects:
    orderings = op.orderings if isinstance(op, CmpXchgOp) else (op.ordering,)
    orders = any(ordering in _FENCING for ordering in orderings)
    return access(0, reads=True, writes=True, volatile=op.volatile is not None, atomic=True, orders=orders)


@irdl_op_definition
class AtomicRMWOp(MemoryAccess):
    """Combines memory with a value, indivisibly, and gives what was there before.

    %old = llvm.atomicrmw add %p, %x syncscope("device") monotonic : !llvm.ptr, i32
    """

    name = "llvm.atomicrmw"
    address = operand_def()
    value = operand_def()
    result = result_def()
    bin_op = prop_def(IntegerAttr)
    ordering_code = prop_def(IntegerAttr, prop_name="ordering")
    traits = traits_def(Declares(_of_update))

    @property
    def operation(self) -> str:
        """LLVM's name for it: `and`, where the dialect writes `_and`."""
        return ATOMIC_OPERATIONS.decode(self.bin_op).lstrip("_")

    @property
    def ordering(self) -> str:
        return ORDERINGS.decode(self.ordering_code)

    def check(self) -> None:
        super().check()
        type_ = self.value.type
        expect_ordering(self.ordering, "monotonic", *_FENCING)
        expect_atomic_type(type_)
        expect_type("a result", self.result.type, type_)
        if self.operation.startswith("f"):
            expect_scalars(f"floats for {self.operation}", is_float, type_)
        elif not (is_integer(type_) or (self.operation == "xchg" and (is_float(type_) or is_pointer(type_)))):
            raise VerifyException(f"expected an integer for {self.operation}, got {type_}")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = Reader(parser)
        read.flag("volatile", "volatile_")
        read.keyword(ATOMIC_OPERATIONS, "bin_op")
        read.operand(2)
        cls.parse_scope(read)
        read.keyword(ORDERINGS, "ordering")
        types = read.types(2)
        return read.finish(cls, types, types[1:])

    def print(self, printer: Printer) -> None:
        write(printer, self.flag("volatile_", " volatile"), f" {ATOMIC_OPERATIONS.decode(self.bin_op)} ")
        write(printer, self.operands)
        self.print_scope(printer)
        write(printer, f" {self.ordering}", self.others("volatile_", "bin_op", "ordering", "syncscope"))
        write(printer, " : ", self.operand_types)


@irdl_op_definition
class CmpXchgOp(MemoryAccess):
    """Stores a value if memory holds the expected one. Gives what was there, and whether it stored.

    %pair = llvm.cmpxchg %p, %expected, %new acq_rel acquire : !llvm.ptr, i32
    """

    name = "llvm.cmpxchg"
    address = operand_def()
    expected = operand_def()
    value = operand_def()
    result = result_def()
    success_ordering = prop_def(IntegerAttr)
    failure_ordering = prop_def(IntegerAttr)
    weak = opt_prop_def(UnitAttr)
    traits = traits_def(Declares(_of_update))

    @property
    def orderings(self) -> tuple[str, str]:
        """On success and on failure."""
        return ORDERINGS.decode(self.success_ordering), ORDERINGS.decode(self.failure_ordering)

    def check(self) -> None:
        super().check()
        type_ = self.value.type
        expect_ordering(self.orderings[0], "monotonic", *_FENCING)
        expect_ordering(self.orderings[1], "monotonic", "acquire", "seq_cst")
        if not (is_integer(type_) or is_pointer(type_)):
            raise VerifyException(f"expected an integer or a pointer, got {type_}")
        expect_atomic_type(type_)
        expect_type("an operand", self.expected.type, type_)
        expect_type("a result", self.result.type, StructType.of((type_, i1)))

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = Reader(parser)
        read.flag("weak", "weak")
        read.flag("volatile", "volatile_")
        read.operand(3)
        cls.parse_scope(read)
        read.keyword(ORDERINGS, "success_ordering")
        read.keyword(ORDERINGS, "failure_ordering")
        pointer, value = read.types(2)
        return read.finish(cls, [pointer, value, value], [StructType.of((value, i1))])

    def print(self, printer: Printer) -> None:
        write(printer, self.flag("weak", " weak"), self.flag("volatile_", " volatile"), " ", self.operands)
        self.print_scope(printer)
        write(printer, " {} {}".format(*self.orderings))
        write(printer, self.others("weak", "volatile_", "syncscope", "success_ordering", "failure_ordering"))
        write(printer, " : ", self.operand_types[:2])


@irdl_op_definition
class FenceOp(Synchronizing):
    """Orders this thread's memory accesses, as the threads of a scope see them.

    llvm.fence syncscope("block") acq_rel
    """

    name = "llvm.fence"
    ordering_code = prop_def(IntegerAttr, prop_name="ordering")
    traits = traits_def(Declares(FENCE))

    @property
    def ordering(self) -> str:
        return ORDERINGS.decode(self.ordering_code)

    def check(self) -> None:
        expect_ordering(self.ordering, *_FENCING)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = Reader(parser)
        cls.parse_scope(read)
        read.keyword(ORDERINGS, "ordering")
        read.dictionary()
        return read.finish(cls)

    def print(self, printer: Printer) -> None:
        self.print_scope(printer)
        write(printer, f" {self.ordering}", self.others("ordering", "syncscope"))
