"""Atomic accesses and fences."""

from __future__ import annotations

from xdsl.ir import SSAValue

from ...dialects import mir
from ..emitter import Emitter, lowers
from ..representation import Held, scalar_type

_SCOPES = {mir.SyncScope.THREAD: "block", mir.SyncScope.SYSTEM: None}


def _ordering(ordering: mir.OrderingAttr) -> str:
    return "monotonic" if ordering.data is mir.Ordering.RELAXED else ordering.data.value


def _scope(op: mir.AtomicOp | mir.FenceOp) -> str | None:
    return _SCOPES.get(op.scope.data, op.scope.data.value)


def _size(emitter: Emitter, op: mir.AtomicOp) -> int:
    return emitter.layouts.of(mir.pointee_of(op.operands[0])).size


@lowers(mir.AtomicLoadOp)
def atomic_load(emitter: Emitter, op: mir.AtomicLoadOp) -> SSAValue:
    address, type_ = emitter.address(op.place), scalar_type(op.result.type)
    return emitter.build.load(
        address, type_, _size(emitter, op), ordering=_ordering(op.ordering), scope=_scope(op)
    )


@lowers(mir.AtomicStoreOp)
def atomic_store(emitter: Emitter, op: mir.AtomicStoreOp) -> None:
    value, address = emitter.scalar(op.value), emitter.address(op.place)
    emitter.build.store(value, address, _size(emitter, op), ordering=_ordering(op.ordering), scope=_scope(op))


@lowers(mir.AtomicRmwOp)
def atomic_rmw(emitter: Emitter, op: mir.AtomicRmwOp) -> SSAValue:
    operation, type_, value = op.update.data.value, op.result.type, emitter.scalar(op.value)
    if operation == "xchg":
        value = emitter.bits(value)
    elif mir.is_float(type_):
        operation = f"f{operation}"
    elif operation in ("min", "max") and not mir.is_signed(type_):
        operation = f"u{operation}"
    address, ordering = emitter.address(op.place), _ordering(op.ordering)
    old = emitter.build.atomic_rmw(
        operation, address, value, ordering, scope=_scope(op), align=_size(emitter, op)
    )
    return emitter.coerce(old, scalar_type(type_))


@lowers(mir.AtomicCmpxchgOp)
def atomic_cmpxchg(emitter: Emitter, op: mir.AtomicCmpxchgOp) -> list[Held]:
    build = emitter.build
    expected, value = (emitter.bits(emitter.scalar(operand)) for operand in (op.expected, op.value))
    success, failure = _ordering(op.ordering), _ordering(op.failure)
    address, size = emitter.address(op.place), _size(emitter, op)
    pair = build.cmpxchg(address, expected, value, success, failure, scope=_scope(op), align=size)
    return [
        (emitter.coerce(build.extract_value(pair, 0), scalar_type(op.result.type)),),
        (build.extract_value(pair, 1),),
    ]


@lowers(mir.FenceOp)
def fence(emitter: Emitter, op: mir.FenceOp) -> None:
    scope = "singlethread" if op.scope.data is mir.SyncScope.THREAD else _scope(op)
    emitter.build.fence(_ordering(op.ordering), scope)
