"""Writes a `memcpy`, `memmove` or `memset` out as loads and stores of words.

A short one of a known length becomes straight code. Any other is cut into runs, each a loop over words of one width.
Where the pointers may be aligned better than is known, a test at run time decides how long the wide runs are.
"""

from __future__ import annotations

from typing import NamedTuple

from xdsl.dialects.builtin import IntegerType, VectorType, i32, i64
from xdsl.ir import Attribute, SSAValue

from ....analysis.interfaces.questions import constant_of
from ....dialects.llvm.builder import Builder
from ....dialects.llvm.intrinsics import MemsetOp
from ....dialects.llvm.rewriting import replace, split_at
from ....dialects.llvm.types import ptr
from .accesses import WIDEST, Bulk, pointers_of

_MOST_STRAIGHT = 64
"""Words. A copy holds them all in registers at once if it may overlap."""
_IN_FLIGHT = 8
"""The words that a straight copy loads before it stores them."""
_WORD = 4


class Plan(NamedTuple):
    """Each number is a power of two, of bytes."""

    align: int
    """It divides both addresses."""
    unit: int
    """It divides the length, and `align`."""
    may_overlap: bool
    widens: bool = True
    """Whether to look for a better alignment at run time."""


class _Run(NamedTuple):
    width: int
    start: SSAValue
    stop: SSAValue


def expand(op: Bulk, plan: Plan) -> None:
    length = constant_of(op.operands[2])
    if length is not None and length // plan.align <= _MOST_STRAIGHT:
        _straight(op, plan, length)
    else:
        _in_loops(op, plan)
    replace(op, ())


def _word_type(width: int) -> Attribute:
    return VectorType(i32, [width // _WORD]) if width > 8 else IntegerType(8 * width)


def _repeated(build: Builder, byte: SSAValue, width: int) -> SSAValue:
    type_ = _word_type(width)
    if width > 8:
        word, vector = _repeated(build, byte, _WORD), build.poison(type_)
        for lane in range(width // _WORD):
            vector = build.insert_element(vector, word, lane)
        return vector
    ones = int.from_bytes(b"\1" * width)
    if (known := constant_of(byte)) is not None:
        return build.constant(known * ones, type_)
    return build.binary("mul", build.resize(byte, type_), build.constant(ones, type_))


def _straight(op: Bulk, plan: Plan, length: int) -> None:
    build, (target, source, _) = Builder.ahead_of(op), op.operands
    pieces: list[tuple[int, int]] = []
    offset, width = 0, plan.align
    while offset < length:
        while width > length - offset:
            width //= 2
        pieces.append((offset, width))
        offset += width

    def at(pointer: SSAValue, offset: int) -> SSAValue:
        return build.gep(pointer, [offset], inbounds=True) if offset else pointer

    if isinstance(op, MemsetOp):
        words = {width: _repeated(build, source, width) for width in sorted({width for _, width in pieces})}
        for offset, width in pieces:
            build.store(words[width], at(target, offset), width)
        return
    together = _MOST_STRAIGHT * 2 if plan.may_overlap else _IN_FLIGHT
    for first in range(0, len(pieces), together):
        batch = pieces[first : first + together]
        loaded = [build.load(at(source, offset), _word_type(width), width) for offset, width in batch]
        for (offset, width), word in zip(batch, loaded, strict=True):
            build.store(word, at(target, offset), width)


def _in_loops(op: Bulk, plan: Plan) -> None:
    build, rest = split_at(op, ())
    runs = _runs(build, op, plan)
    if plan.may_overlap:
        # Copying away from the source reads each byte before it is overwritten.
        target, source = (build.cast("addrspacecast", pointer, ptr) for pointer in pointers_of(op))
        downwards, upwards = build.new_block(), build.new_block()
        build.cond_br(build.icmp("ugt", target, source), downwards, upwards)
        build.block = downwards
        for run in reversed(runs):
            _loop(build, op, run, downwards=True)
        build.br(rest)
        build.block = upwards
    for run in runs:
        _loop(build, op, run, downwards=False)
    build.br(rest)


def _runs(build: Builder, op: Bulk, plan: Plan) -> list[_Run]:
    length = op.operands[2]
    type_ = length.type
    runs: list[_Run] = []
    done = zero = build.constant(0, type_)

    def remainder(value: SSAValue, divisor: int) -> SSAValue:
        return build.binary("and", value, build.constant(divisor - 1, type_))

    def add_run(width: int, stop: SSAValue) -> None:
        nonlocal done
        runs.append(_Run(width, done, stop))
        done = stop

    def last_whole(width: int) -> SSAValue:
        return build.binary("sub", length, remainder(build.binary("sub", length, done), width))

    if plan.widens and plan.align < WIDEST:
        target, *others = (build.cast("ptrtoint", pointer, type_) for pointer in pointers_of(op))
        boundary = _WORD if plan.align < _WORD else WIDEST
        head = remainder(build.binary("sub", zero, target), boundary)
        add_run(plan.unit, build.select(build.icmp("ult", head, length), head, length))
        for width in (WIDEST, _WORD) if plan.align < _WORD else (WIDEST,):
            addresses = build.binary("add", target, done)
            for other in others:
                addresses = build.binary("or", addresses, build.binary("add", other, done))
            is_aligned = build.icmp("eq", remainder(addresses, width), zero)
            add_run(width, build.select(is_aligned, last_whole(width), done))
        if _WORD <= plan.align > plan.unit:
            add_run(plan.align, last_whole(plan.align))
    elif plan.align > plan.unit:
        add_run(plan.align, last_whole(plan.align))
    add_run(plan.unit, length)
    return runs


def _loop(build: Builder, op: Bulk, run: _Run, *, downwards: bool) -> None:
    target, source, length = op.operands
    filling = _repeated(build, source, run.width) if isinstance(op, MemsetOp) else None
    width = build.constant(run.width, length.type)
    first, last = (run.stop, run.start) if downwards else (run.start, run.stop)
    after = build.new_block()
    body = build.new_block([length.type])
    build.cond_br(build.icmp("ne", first, last), body, after, [first])

    build.block = body
    following = build.binary("sub" if downwards else "add", body.args[0], width)
    offset = build.resize(following if downwards else body.args[0], i64)
    word = filling or build.load(build.gep(source, [offset], inbounds=True), _word_type(run.width), run.width)
    build.store(word, build.gep(target, [offset], inbounds=True), run.width)
    build.cond_br(build.icmp("ne", following, last), body, after, [following])
    build.block = after
