"""Builds `nvvm` ops at an `llvm` builder's insertion point."""

from __future__ import annotations

from xdsl.dialects.builtin import i1, i32
from xdsl.ir import SSAValue

from ..llvm.builder import Builder
from ..llvm.calls import WAITS_FOR_CLUSTER
from ..llvm.types import StructType
from . import threads, warps
from .registers import REGISTERS


def read_register(build: Builder, register: str) -> SSAValue:
    """Such as `tid.x`, `laneid` or `clock64`."""
    kind = REGISTERS[register]
    return build.value(kind, (), kind.TYPE)


def barrier(build: Builder) -> None:
    build.op(threads.Barrier0Op)


def cluster_barrier(build: Builder, step: str) -> None:
    """Such as `arrive.relaxed` or `wait.aligned`. It is assembly, which both back ends take."""
    words = [WAITS_FOR_CLUSTER] if step in ("wait", "wait.aligned") else []
    build.marked_asm(words, f"barrier.cluster.{step};", "~{memory}")


def sync_warp(build: Builder, mask: SSAValue) -> None:
    build.op(threads.SyncWarpOp, (mask,))


def exit_thread(build: Builder) -> None:
    """Not a terminator: follow it with `unreachable`."""
    build.op(threads.ExitOp)


def shuffle(
    build: Builder, kind: str, mask: SSAValue, value: SSAValue, offset: SSAValue, clamp: SSAValue
) -> SSAValue:
    operands = (mask, value, offset, clamp)
    return build.value(warps.ShuffleOp, operands, value.type, {"kind": warps.ShuffleKindAttr(kind)})


def vote(build: Builder, kind: str, mask: SSAValue, predicate: SSAValue) -> SSAValue:
    type_ = i32 if kind == "ballot" else i1
    return build.value(warps.VoteOp, (mask, predicate), type_, {"kind": warps.VoteKindAttr(kind)})


def match(build: Builder, kind: str, mask: SSAValue, value: SSAValue) -> SSAValue:
    type_ = i32 if kind == "any" else StructType.of((i32, i1))
    return build.value(warps.MatchOp, (mask, value), type_, {"kind": warps.MatchKindAttr(kind)})


def redux(build: Builder, kind: str, mask: SSAValue, value: SSAValue) -> SSAValue:
    return build.value(warps.ReduxOp, (value, mask), i32, {"kind": warps.ReduxKindAttr(kind)})
