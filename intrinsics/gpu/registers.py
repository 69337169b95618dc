"""Special registers: a thread's place, the launch's shape, and the clocks."""

from __future__ import annotations

from xdsl.dialects.builtin import i32, i64
from xdsl.ir import SSAValue

from ...checker.intrinsic_api import Call, NotModelled
from ...dialects.mir.intrinsics.threads import WIDE_REGISTERS
from ...dialects.nvvm.builder import read_register
from ...dialects.nvvm.registers import REGISTERS
from ...lowering.intrinsic_api import Emit
from ..row import Row
from .assembly import ptx
from .models import registers

_OF_THE_CHECKER = {"smid": 0, "nsmid": 1}
"""It is one multiprocessor."""


def read(call: Emit, name: str) -> SSAValue:
    build, type_ = call.build, i64 if name in WIDE_REGISTERS else i32
    if name in REGISTERS and (type_ == REGISTERS[name].TYPE or call.on_host):
        return build.resize(read_register(build, name), type_)
    if call.on_host:
        return build.intrinsic(f"llvm.nvvm.read.ptx.sreg.{name}", [], type_)
    return ptx(call, f"mov.u{type_.bitwidth} $0, %{name};", [], [type_], pure=True)[0]


def _lower(call: Emit) -> SSAValue:
    return read(call, call.params[0])


def _interpret(call: Call) -> int:
    name = call.params[0]
    if name in registers.REGISTERS:
        return registers.REGISTERS[name](call)
    if name not in _OF_THE_CHECKER:
        raise NotModelled(f"the register `%{name}` is not modelled")
    return _OF_THE_CHECKER[name]


ROWS = [Row("special_register", _lower, _interpret)]
