"""The copies that libNVVM gets wrong: volatile ones, those into part of a slot, and those of a pointer as bytes."""

from __future__ import annotations

from xdsl.dialects.builtin import i8, i64
from xdsl.ir import Operation

from ....dialects.llvm.constants import flatten
from ....dialects.llvm.intrinsics import IntrinsicOperation, MemcpyOp, MemmoveOp
from ....dialects.llvm.memory import AllocaOp, constant_index
from ....dialects.llvm.rewriting import replace, split_at
from ....dialects.llvm.types import ArrayType, is_integer, is_pointer, ptr
from ..legalize_math import base_name

_WORD_BYTES = 8


def is_volatile_copy(op: Operation) -> bool:
    if base_name(op) not in ("memcpy", "memcpy.inline", "memmove"):
        return False
    if isinstance(op, IntrinsicOperation):
        return bool(op.flag_value)
    # A call of any other shape is left for libNVVM to reject.
    match tuple(op.operands):
        case (target, source, length, volatile) if not op.results:
            fits = is_pointer(target.type) and is_pointer(source.type) and is_integer(length.type)
            return fits and bool(constant_index(volatile))
        case _:
            return False


def rewrite(copy: Operation) -> None:
    """Byte by byte, and from the end if the target lies above the source, which it may overlap."""
    build, rest = split_at(copy, ())
    target, source = (build.cast("addrspacecast", pointer, ptr) for pointer in copy.operands[:2])
    length = build.resize(copy.operands[2], i64)
    zero, one = build.constant(0, i64), build.constant(1, i64)
    backwards = build.icmp("ugt", target, source)
    loop = build.new_block([i64])
    build.cond_br(build.icmp("ne", length, zero), loop, rest, [zero])
    build.block = loop
    done = build.binary("add", loop.args[0], one)
    offset = build.select(backwards, build.binary("sub", length, done), loop.args[0])
    byte = build.load(build.gep(source, [offset]), i8, 1, volatile=True)
    build.store(byte, build.gep(target, [offset]), 1, volatile=True)
    build.cond_br(build.icmp("ult", done, length), loop, rest, [done])
    replace(copy, ())


def guard_partial_copy(copy: MemcpyOp) -> None:
    """Makes it a `memmove`, unless it fills a whole stack slot.

    After a `memcpy` from one slot to the start of another, libNVVM 13.0 takes the rest of the second to equal
    the first too, and so loses what was stored there.
    """
    target, _, length = copy.operands
    slot = target.owner
    if isinstance(slot, AllocaOp) and constant_index(slot.count) == 1:
        count, element = flatten(slot.elem_type)
        if element == i8 and constant_index(length) == count:
            return
    move = MemmoveOp.create(operands=copy.operands, properties=copy.properties, attributes=copy.attributes)
    move.location = copy.location
    assert copy.parent is not None
    copy.parent.insert_op_before(move, copy)
    replace(copy, ())


def type_as_words(slot: AllocaOp) -> None:
    """For a slot of bytes that is aligned for a pointer, and that a `memcpy` fills or reads.

    libNVVM 13.0 copies a slot by its type's elements. It then puts a constant pointer together again from bytes, and
    gives it the wrong type. A slot that is aligned further stays as it is: that release cannot split an `f16` from a
    `u128` that it has put together from words.
    """
    count, element = flatten(slot.elem_type)
    is_aligned = slot.alignment is not None and slot.alignment.value.data == _WORD_BYTES
    is_copied = any(isinstance(use.operation, MemcpyOp) for use in slot.result.uses)
    if element == i8 and count % _WORD_BYTES == 0 and is_aligned and is_copied:
        slot.elem_type = ArrayType.of(count // _WORD_BYTES, i64)
