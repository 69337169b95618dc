"""Atomic accesses and fences as inline PTX."""

from __future__ import annotations

from typing import NamedTuple

from xdsl.dialects.builtin import IntegerType, StringAttr, f16, f32, f64, i16, i32, i64
from xdsl.ir import Attribute, Operation, SSAValue

from ....dialects.llvm.atomics import AtomicRMWOp, CmpXchgOp, FenceOp
from ....dialects.llvm.builder import Builder
from ....dialects.llvm.memory import LoadOp, MemoryAccess, StoreOp
from ....dialects.llvm.rewriting import ptx_scope, replace, split_at
from ....dialects.llvm.syntax import UNIT
from ....dialects.llvm.types import GENERIC, address_space_of, bit_width, is_integer, is_pointer, ptr
from ....dialects.llvm.updates import updated
from ....dialects.locations import error_at
from ....dialects.ptx_names import PTX_SEMANTICS

_REGISTERS: dict[int, tuple[str, Attribute]] = {8: ("h", i16), 16: ("h", i16), 32: ("r", i32), 64: ("l", i64)}
_INTEGER_OPCODES = {
    **{"xchg": "exch.b", "and": "and.b", "or": "or.b", "xor": "xor.b", "add": "add.u", "sub": "add.u"},
    **{"max": "max.s", "min": "min.s", "umax": "max.u", "umin": "min.u"},
}
_OTHER_OPCODES: dict[tuple[str, Attribute], str] = {
    ("uinc_wrap", i32): "inc.u32",
    ("udec_wrap", i32): "dec.u32",
    ("fadd", f16): "add.noftz.f16",
    ("fadd", f32): "add.f32",
    ("fadd", f64): "add.f64",
}
# PTX swaps no single byte, so swap its word, until only the byte itself can have made that fail.
_SWAP_BYTE = (
    "{{ .reg .b64 word; .reg .b32 shift, old, new, wanted, next, found; .reg .pred again; "
    "and.b64 word, $1, -4; cvt.u32.u64 shift, $1; and.b32 shift, shift, 3; shl.b32 shift, shift, 3; "
    "cvt.u32.u16 old, $2; cvt.u32.u16 new, $3; ld.relaxed.{scope}.b32 found, [word]; "
    "retry: bfi.b32 wanted, old, found, shift, 8; bfi.b32 next, new, found, shift, 8; "
    "atom.{semantics}.{scope}.cas.b32 found, [word], wanted, next; bfe.u32 next, found, shift, 8; "
    "setp.ne.b32 again, found, wanted; setp.eq.and.b32 again, next, old, again; @again bra retry; "
    "cvt.u16.u32 $0, next; }}"
)


class _Order(NamedTuple):
    semantics: str
    scope: str


def rewrite(op: Operation) -> None:
    if isinstance(op, FenceOp):
        kind = "sc" if op.ordering == "seq_cst" else "acq_rel"
        text = "" if op.syncscope == StringAttr("singlethread") else f"fence.{kind}.{ptx_scope(op)};"
        Builder.ahead_of(op).inline_asm(text, "~{memory}")
        replace(op, ())
    elif isinstance(op, LoadOp | StoreOp) and "ordering" in op.properties:
        _transfer(op)
    elif isinstance(op, CmpXchgOp):
        _compare_exchange(op)
    elif isinstance(op, AtomicRMWOp):
        _update(op)


def _begin(build: Builder, op: MemoryAccess, ordering: str) -> tuple[SSAValue, _Order]:
    """The generic address and the qualifiers, after the fence that `seq_cst` needs."""
    scope = ptx_scope(op)
    if ordering == "seq_cst":
        build.inline_asm(f"fence.sc.{scope};", "~{memory}")
    return build.cast("addrspacecast", op.pointer, ptr), _Order(PTX_SEMANTICS[ordering], scope)


def _width(op: Operation, type_: Attribute) -> int:
    bits = 64 if is_pointer(type_) and address_space_of(type_) == GENERIC else bit_width(type_)
    if bits not in _REGISTERS:
        raise error_at(op, f"libNVVM has no atomic operations on {type_}")
    return bits


def _to_register(build: Builder, value: SSAValue, bits: int) -> SSAValue:
    integer = build.cast("ptrtoint" if is_pointer(value.type) else "bitcast", value, IntegerType(bits))
    return build.resize(integer, _REGISTERS[bits][1])


def _from_register(build: Builder, value: SSAValue, type_: Attribute, bits: int) -> SSAValue:
    return build.cast(
        "inttoptr" if is_pointer(type_) else "bitcast", build.resize(value, IntegerType(bits)), type_
    )


def _instruction(build: Builder, text: str, bits: int, address: SSAValue, *values: SSAValue) -> SSAValue:
    letter, register = _REGISTERS[bits]
    constraints = ",".join((f"={letter}", "l", *[letter] * len(values), "~{memory}"))
    return build.inline_asm(text, constraints, (address, *values), register)[0]


def _load(build: Builder, order: _Order, bits: int, address: SSAValue) -> SSAValue:
    loaded = _instruction(build, f"ld.{order.semantics}.{order.scope}.b{bits} $0, [$1];", bits, address)
    return build.resize(build.resize(loaded, IntegerType(bits)), loaded.type)


def _swap(
    build: Builder, order: _Order, bits: int, address: SSAValue, old: SSAValue, new: SSAValue
) -> SSAValue:
    text = f"atom.{order.semantics}.{order.scope}.cas.b{bits} $0, [$1], $2, $3;"
    return _instruction(
        build, _SWAP_BYTE.format(**order._asdict()) if bits == 8 else text, bits, address, old, new
    )


def _transfer(op: LoadOp | StoreOp) -> None:
    if op.ordering == "not_atomic":
        return
    if op.ordering == "unordered":
        # This may be on the stack, and PTX never tears an aligned volatile access.
        del op.properties["ordering"]
        op.properties.pop("syncscope", None)
        op.volatile = UNIT
        return
    build = Builder.ahead_of(op)
    address, order = _begin(build, op, op.ordering)
    if op.ordering == "seq_cst":
        order = order._replace(semantics="acquire" if isinstance(op, LoadOp) else "release")
    if isinstance(op, LoadOp):
        bits = _width(op, op.result.type)
        replace(op, [_from_register(build, _load(build, order, bits, address), op.result.type, bits)])
    else:
        bits = _width(op, op.value.type)
        text = f"st.{order.semantics}.{order.scope}.b{bits} [$0], $1;"
        build.inline_asm(
            text, f"l,{_REGISTERS[bits][0]},~{{memory}}", (address, _to_register(build, op.value, bits))
        )
        replace(op, ())


def _compare_exchange(op: CmpXchgOp) -> None:
    ordering, failure = op.orderings
    if failure == "seq_cst":
        ordering = failure
    elif failure == "acquire":
        ordering = {"monotonic": "acquire", "release": "acq_rel"}.get(ordering, ordering)
    build, bits = Builder.ahead_of(op), _width(op, op.value.type)
    address, order = _begin(build, op, ordering)
    expected, new = (_to_register(build, value, bits) for value in (op.expected, op.value))
    found = _swap(build, order, bits, address, expected, new)
    old = _from_register(build, found, op.value.type, bits)
    replace(op, [build.struct((old, build.icmp("eq", found, expected)))])


def _update(op: AtomicRMWOp) -> None:
    type_, operation = op.value.type, op.operation
    bits = _width(op, type_)
    opcode = _OTHER_OPCODES.get((operation, type_))
    if operation in _INTEGER_OPCODES and bits >= 32:
        if is_integer(type_) and (op.ordering, ptx_scope(op)) == ("monotonic", "gpu"):
            return
        opcode = f"{_INTEGER_OPCODES[operation]}{bits}"
    if opcode is None:
        _update_in_a_loop(op, bits)
        return
    build = Builder.ahead_of(op)
    address, order = _begin(build, op, op.ordering)
    value = build.binary("sub", build.constant(0, type_), op.value) if operation == "sub" else op.value
    text = f"atom.{order.semantics}.{order.scope}.{opcode} $0, [$1], $2;"
    old = _instruction(build, text, bits, address, _to_register(build, value, bits))
    replace(op, [_from_register(build, old, type_, bits)])


def _update_in_a_loop(op: AtomicRMWOp, bits: int) -> None:
    build, rest = split_at(op, ())
    address, order = _begin(build, op, op.ordering)
    first = _load(build, order._replace(semantics="relaxed"), bits, address)
    loop = build.new_block([first.type])
    build.br(loop, [first])

    build.block = loop
    expected = loop.args[0]
    old = _from_register(build, expected, op.value.type, bits)
    new = _to_register(build, updated(build, op.operation, old, op.value), bits)
    found = _swap(build, order, bits, address, expected, new)
    build.cond_br(build.icmp("eq", found, expected), rest, loop, (), [found])
    replace(op, [old])
