"""`cp.async`. On `cpu` a copy is done at once. On `check` its target is uninitialised until it is waited for."""

from __future__ import annotations

from xdsl.dialects.builtin import i8, i32, i64
from xdsl.ir import SSAValue

from ...checker.intrinsic_api import Bytes, Call, Pointer, Undefined
from ...dialects.llvm.types import GLOBAL, PointerType
from ...lowering.intrinsic_api import Emit
from ..row import Row
from .assembly import ptx, shared_address
from .shared import expect_space

_Group = list[tuple[Pointer, bytes | Bytes]]


def _groups(call: Call) -> list[_Group]:
    """The thread's unfinished writes, oldest group first. The last group is still open."""
    return call.thread_state.setdefault("cp.async", [[]])


def finish_copies(call: Call, groups_left: int = 0) -> None:
    groups = _groups(call)
    for group in groups[: max(len(groups) - groups_left, 0)]:
        for target, data in group:
            call.write(target, data)
        group.clear()
    del groups[: -groups_left - 1]


def _copy(call: Emit, target: SSAValue, source: SSAValue, *present: SSAValue) -> None:
    cache, size = call.params
    operands = [
        shared_address(call, target),
        call.build.cast("addrspacecast", source, PointerType(GLOBAL)),
        *present,
    ]
    ptx(
        call,
        f"cp.async.{cache}.shared.global [$0], [$1], {size}{', $2' * len(present)};",
        operands,
        memory=True,
    )


def _copy_on_host(call: Emit, target: SSAValue, source: SSAValue, present: SSAValue | None = None) -> None:
    build, size = call.build, call.params[1]
    if present is None:
        return build.memcpy(target, source, size)
    build.memset(target, build.constant(0, i8), size)
    length = build.intrinsic("llvm.umin", [present, build.constant(size, i32)], i32)
    return build.memcpy(target, source, build.resize(length, i64))


def _interpret_copy(call: Call, target: Pointer, source: Pointer, present: int | None = None) -> None:
    size: int = call.params[1]
    present = size if present is None else present
    if present > size:
        raise Undefined(f"a copy of {size} bytes cannot read {present}")
    expect_space(call, target, "shared")
    call.write(target, Bytes.uninitialised(size), size)
    if present:
        expect_space(call, source, "global")
        _groups(call)[-1].append((target, call.read_raw(source, present, size)))
    _groups(call)[-1].append((target.plus(present), bytes(size - present)))


def _commit(call: Emit) -> None:
    if not call.on_host:
        ptx(call, "cp.async.commit_group;")


def _interpret_commit(call: Call) -> None:
    _groups(call).append([])


def _wait(call: Emit) -> None:
    if not call.on_host:
        ptx(call, f"cp.async.wait_group {call.params[0]};", memory=True)


def _interpret_wait(call: Call) -> None:
    finish_copies(call, call.params[0] + 1)


ROWS = [
    *(Row(name, _copy, _interpret_copy, host=_copy_on_host) for name in ("cp_async", "cp_async_zfill")),
    Row("cp_async_commit", _commit, _interpret_commit),
    Row("cp_async_wait", _wait, _interpret_wait),
]
