"""Addresses in shared memory."""

from __future__ import annotations

from xdsl.ir import SSAValue

from ...checker.intrinsic_api import Call, Pointer, Undefined
from ...dialects.llvm.attributes import integer_attr, integer_of
from ...dialects.llvm.definitions import global_variable
from ...dialects.llvm.types import SHARED, ptr
from ...lowering.intrinsic_api import Emit
from ..row import Row
from .assembly import ptx, shared_address

_DYNAMIC = "__xmir_dynamic_shared"
_LEAST_ALIGNMENT = 16


def expect_space(call: Call, pointer: Pointer, space: str) -> None:
    if (found := call.space_of(pointer)) != space:
        raise Undefined(
            f"`{call.name}` expects a pointer to {space} memory, got one to {found or 'no'} memory"
        )


def _dynamic_shared(call: Emit) -> SSAValue:
    """There is one global, with the largest alignment that is asked for, so that all uses agree."""
    call.define(
        _DYNAMIC,
        lambda: global_variable(_DYNAMIC, 0, _LEAST_ALIGNMENT, address_space=SHARED, linkage="external"),
    )
    properties = call.defined(_DYNAMIC).properties
    properties["alignment"] = integer_attr(max(integer_of(properties["alignment"]), call.params[0]))
    return call.build.cast("addrspacecast", call.build.address_of(_DYNAMIC, SHARED), ptr)


def _interpret_dynamic_shared(call: Call) -> Pointer:
    return call.dynamic_shared()


def _interpret_address(call: Call, pointer: Pointer) -> int:
    return call.shared_address(pointer)


def _map(call: Emit, pointer: SSAValue, rank: SSAValue) -> SSAValue:
    if call.on_host:
        return call.build.intrinsic("llvm.nvvm.mapa", [pointer, rank], ptr)
    return ptx(call, "mapa.u64 $0, $1, $2;", [pointer, rank], [ptr], pure=True)[0]


def _interpret_map(call: Call, pointer: Pointer, rank: int) -> Pointer:
    return call.map_shared(pointer, rank)


ROWS = [
    Row("dynamic_shared", _dynamic_shared, _interpret_dynamic_shared),
    Row("shared_address", shared_address, _interpret_address),
    Row("map_shared", _map, _interpret_map),
]
