"""Special registers: a thread's place, the launch's shape, and the clocks."""

from __future__ import annotations

import math
from collections.abc import Callable

from xdsl.dialects.builtin import i32, i64
from xdsl.ir import SSAValue

from ...checker.intrinsic_api import Call, NotModelled
from ...dialects.mir.intrinsics.threads import WIDE_REGISTERS
from ...dialects.nvvm.builder import read_register
from ...dialects.nvvm.registers import REGISTERS
from ...lowering.intrinsic_api import Emit
from ..row import Row
from .assembly import ptx

_PER_AXIS: dict[str, Callable[[Call, int], int]] = {
    "tid": lambda call, axis: call.thread_index[axis],
    "ntid": lambda call, axis: call.block_shape[axis],
    "ctaid": lambda call, axis: call.block_index[axis],
    "nctaid": lambda call, axis: call.grid_shape[axis],
    "clusterid": lambda call, axis: call.block_index[axis] // call.cluster_shape[axis],
    "nclusterid": lambda call, axis: call.grid_shape[axis] // call.cluster_shape[axis],
    "cluster.ctaid": lambda call, axis: call.block_index[axis] % call.cluster_shape[axis],
    "cluster.nctaid": lambda call, axis: call.cluster_shape[axis],
}


def _along(read: Callable[[Call, int], int], axis: int) -> Callable[[Call], int]:
    return lambda call: read(call, axis)


def _not_modelled(call: Call) -> int:
    raise NotModelled(f"the register `%{call.params[0]}` is not modelled")


_VALUES: dict[str, Callable[[Call], int]] = {
    **{f"{name}.{axis}": _along(read, i) for name, read in _PER_AXIS.items() for i, axis in enumerate("xyz")},
    **dict.fromkeys(("clock", "clock64", "globaltimer"), lambda call: call.clock()),
    "cluster.ctarank": lambda call: call.block_rank,
    "cluster.nctarank": lambda call: math.prod(call.cluster_shape),
    "laneid": lambda call: call.lane,
    "lanemask.eq": lambda call: 1 << call.lane,
    "lanemask.lt": lambda call: (1 << call.lane) - 1,
    "lanemask.le": lambda call: (2 << call.lane) - 1,
    "lanemask.ge": lambda call: -1 << call.lane,
    "lanemask.gt": lambda call: -2 << call.lane,
    "warpid": lambda call: call.thread_rank // 32,
    "nwarpid": lambda call: 64,
    "smid": lambda call: 0,
    "nsmid": lambda call: 1,
    "dynamic_smem_size": lambda call: call.dynamic_shared_bytes,
    **dict.fromkeys(("total_smem_size", "gridid", "envreg1", "envreg2"), _not_modelled),
}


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
    return _VALUES[call.params[0]](call)


ROWS = [Row("special_register", _lower, _interpret)]
