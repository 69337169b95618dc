"""What a front end tells the checker beyond the ops. None of it generates code."""

from __future__ import annotations

from xdsl.ir import SSAValue

from ..checker.intrinsic_api import Call, Pointer, Undefined
from ..dialects import mir
from ..lowering.intrinsic_api import Emit
from .row import Row


def _erase(call: Emit, *operands: SSAValue) -> None:
    return None


def _same_pointer(call: Emit, place: SSAValue) -> SSAValue:
    return place


def _pointee_size(call: Call, index: int) -> int:
    pointer = call.argument_types[index]
    assert isinstance(pointer, mir.PointerType)
    return call.size_of(pointer.pointee)


def _require(call: Call, condition: int) -> None:
    if not condition:
        raise Undefined(call.params[0])


def _require_apart(call: Call, source: Pointer, target: Pointer) -> None:
    if -_pointee_size(call, 1) < target.address - source.address < _pointee_size(call, 0):
        raise Undefined("the source and target of an assignment overlap")


def _lend(call: Call, place: Pointer) -> Pointer:
    return call.lend(place, _pointee_size(call, 0))


def _reclaim(call: Call, loan: Pointer) -> None:
    call.reclaim(loan)


ROWS = [
    Row("require", _erase, _require),
    Row("require_apart", _erase, _require_apart),
    Row("lend", _same_pointer, _lend),
    Row("reclaim", _erase, _reclaim),
]
