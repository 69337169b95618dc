"""PTX's special registers."""

from __future__ import annotations

from typing import ClassVar, Self

from xdsl.dialects.builtin import i32, i64
from xdsl.ir import Attribute
from xdsl.irdl import irdl_op_definition, opt_prop_def, result_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from ..llvm.attributes import ConstantRangeAttr
from ..llvm.syntax import Reader, expect_type, write
from ..llvm.types import bit_width
from .base import NVVMOperation


class SpecialRegisterOp(NVVMOperation):
    """Reads a special register. Poison if it lies outside the `range`.

    %x = nvvm.read.ptx.sreg.tid.x range <i32, 0, 1024> : i32
    """

    result = result_def()
    range = opt_prop_def(ConstantRangeAttr)
    TYPE: ClassVar[Attribute]

    def check(self) -> None:
        expect_type("a result", self.result.type, self.TYPE)
        if self.range is not None and self.range.data[0] != bit_width(self.TYPE):
            raise VerifyException(f"expected a range of {self.TYPE}, got {self.range}")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = Reader(parser)
        if read.accept("range"):
            read.properties["range"] = ConstantRangeAttr(ConstantRangeAttr.parse_parameter(parser))
        return read.finish(cls, (), read.types(1))

    def print(self, printer: Printer) -> None:
        if self.range is not None:
            write(printer, " range ")
            self.range.print_parameter(printer)
        write(printer, self.others("range"), " : ", self.result.type)


def _define(register: str, meaning: str) -> type[SpecialRegisterOp]:
    name, type_ = f"nvvm.read.ptx.sreg.{register}", i64 if register in ("clock64", "globaltimer") else i32
    members: dict[str, object] = {"name": name, "TYPE": type_}
    members["__annotations__"] = {"TYPE": ClassVar}
    members["__doc__"] = f"{meaning}.\n\n%r = {name} : {type_}"
    return irdl_op_definition(type(register.title().replace(".", "") + "Op", (SpecialRegisterOp,), members))


_PER_AXIS = {
    "tid": "The thread's index in its block",
    "ntid": "The block's size",
    "ctaid": "The block's index in the grid",
    "nctaid": "The grid's size, in blocks",
    "clusterid": "The cluster's index in the grid",
    "nclusterid": "The grid's size, in clusters",
    "cluster.ctaid": "The block's index in its cluster",
    "cluster.nctaid": "The cluster's size, in blocks",
}
_MEANINGS = {
    **{f"{name}.{axis}": f"{meaning}, along {axis}" for name, meaning in _PER_AXIS.items() for axis in "xyz"},
    **{
        f"lanemask.{test}": f"A bit for each lane whose index is `{test}` this thread's"
        for test in ("eq", "lt", "le", "gt", "ge")
    },
    "cluster.ctarank": "The block's linear index in its cluster",
    "cluster.nctarank": "The number of blocks in a cluster",
    "laneid": "The thread's index in its warp",
    "warpsize": "The number of threads in a warp",
    "warpid": "The slot that the warp occupies on its multiprocessor, which may change",
    "nwarpid": "The number of warp slots on a multiprocessor",
    "smid": "The multiprocessor that the thread is on, which may change",
    "nsmid": "A bound on multiprocessor numbers",
    "gridid": "The launch's number in its context",
    "clock": "The low half of the cycle counter",
    "clock64": "The cycle counter",
    "globaltimer": "Nanoseconds on the device's clock",
}
REGISTERS = {register: _define(register, meaning) for register, meaning in _MEANINGS.items()}
