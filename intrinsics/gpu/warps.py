"""What the lanes of a warp do together."""

from __future__ import annotations

from typing import Any

from xdsl.dialects.builtin import i1, i32
from xdsl.ir import SSAValue

from ...checker.intrinsic_api import Call, Value, Waiting
from ...dialects.llvm.types import StructType
from ...dialects.nvvm import builder as nvvm
from ...lowering.intrinsic_api import Emit
from ..row import Row
from .assembly import ptx
from .models import warps
from .models.numbers import DIRECT
from .operands import outcome


def _pool(call: Call, rule: warps.Rule, mask: int, value: int) -> Waiting[int]:
    values = yield from call.exchange(mask, value)
    members = sum(1 << lane for lane in values)
    return rule(DIRECT, warps.Lanes(members, values.__getitem__, value))


def _sync_warp(call: Emit, mask: SSAValue) -> None:
    nvvm.sync_warp(call.build, mask)


def _interpret_sync_warp(call: Call, mask: int) -> Waiting[None]:
    yield from call.exchange(mask, orders=True)


def _active_mask(call: Emit) -> SSAValue:
    if call.on_host:
        return call.build.intrinsic("llvm.nvvm.activemask", [], i32)
    return ptx(call, "activemask.b32 $0;", [], [i32])[0]


def _interpret_active_mask(call: Call) -> Waiting[int]:
    return (yield from call.active_mask())


def _shuffle(call: Emit, mask: SSAValue, value: SSAValue, lane: SSAValue, bounds: SSAValue) -> SSAValue:
    return nvvm.shuffle(call.build, call.params[0], mask, value, lane, bounds)


def interpret_shuffle(call: Call, mask: int, value: int, operand: int, bounds: int) -> Waiting[Value]:
    values = yield from call.exchange(mask, value)
    source, _ = warps.shuffle_source(DIRECT, call.params[0], call.lane, operand, bounds)
    return values[source] if source in values else call.absent_lane(value)


def _vote(call: Emit, mask: SSAValue, predicate: SSAValue) -> SSAValue:
    return nvvm.vote(call.build, call.params[0] if call.params else "ballot", mask, predicate)


def _interpret_vote(call: Call, mask: int, predicate: int) -> Waiting[int]:
    return (yield from _pool(call, warps.VOTES[call.params[0] if call.params else "ballot"], mask, predicate))


def _match_any(call: Emit, mask: SSAValue, value: SSAValue) -> SSAValue:
    return nvvm.match(call.build, "any", mask, value)


def _interpret_match_any(call: Call, mask: int, value: int) -> Waiting[int]:
    return (yield from _pool(call, warps.match_any, mask, value))


def _match_all(call: Emit, mask: SSAValue, value: SSAValue) -> SSAValue:
    return call.build.extract_value(nvvm.match(call.build, "all", mask, value), 0)


def _interpret_match_all(call: Call, mask: int, value: int) -> Waiting[int]:
    return (yield from _pool(call, warps.match_all, mask, value))


def _reduce(call: Emit, mask: SSAValue, value: SSAValue) -> SSAValue:
    return nvvm.redux(call.build, call.params[0], mask, value)


def _interpret_reduce(call: Call, mask: int, value: int) -> Waiting[int]:
    return (yield from _pool(call, warps.REDUCTIONS[call.params[0]], mask, value))


def _elect(call: Emit, mask: SSAValue) -> Any:
    build = call.build
    if call.on_host:
        pair = build.intrinsic("llvm.nvvm.elect.sync", [mask], StructType.of((i32, i1)))
        return outcome(call.result_types, (build.extract_value(pair, index) for index in range(2)))
    text = "{ .reg .pred p; elect.sync $0|p, $2; selp.u32 $1, 1, 0, p; }"
    leader, is_leader = ptx(call, text, [mask], [i32, i32])
    return outcome(call.result_types, (leader, build.icmp("ne", is_leader, build.constant(0, i32))))


def _interpret_elect(call: Call, mask: int) -> Waiting[Value]:
    leader = yield from _pool(call, warps.elect, mask, 0)
    return outcome(call.result_types, (leader, int(leader == call.lane)))


ROWS = [
    Row("sync_warp", _sync_warp, _interpret_sync_warp),
    Row("active_mask", _active_mask, _interpret_active_mask),
    Row("shuffle", _shuffle, interpret_shuffle),
    Row("ballot", _vote, _interpret_vote),
    Row("vote", _vote, _interpret_vote),
    Row("match_any", _match_any, _interpret_match_any),
    Row("match_all", _match_all, _interpret_match_all),
    Row("warp_reduce", _reduce, _interpret_reduce),
    Row("elect", _elect, _interpret_elect),
]
