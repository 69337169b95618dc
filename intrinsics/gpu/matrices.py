"""`mma.sync`, and the moves of its fragments. The models share every lane's words, then each lane computes its own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from xdsl.dialects.builtin import i32, i64
from xdsl.ir import SSAValue

from ...checker.intrinsic_api import Call, Pointer, Undefined, Value, Waiting
from ...dialects.llvm.types import ptr
from ...dialects.mir.intrinsics.registers import leaf_types
from ...lowering.intrinsic_api import Emit
from ..row import Row
from .assembly import placeholders, ptx, result_registers, shared_address
from .models import moves
from .models.numbers import DIRECT, Fetch, Number, Traced
from .models.products import Product
from .operands import from_bits, leaves, outcome, to_bits
from .registers import read
from .shared import expect_space

_WORD, _ROW = 8, 16


def _share_on_host(call: Emit, n: Traced, words: Sequence[SSAValue]) -> Fetch:
    build, size = call.build, _WORD * len(words)
    own = call.scratch(size, _WORD)
    for index, word in enumerate(words):
        build.store(n.value(n.bits_of(word)), build.gep(own, [_WORD * index]), _WORD)
    (table,) = call.call_external("xmir_host_warp_exchange", [own, build.constant(size, i32)], ptr)
    return lambda lane, word: n.bits_of(
        build.load(build.gep(table, [n.value(lane * size + word * _WORD)]), i64, 1)
    )


def _share(call: Call, words: Sequence[int]) -> Waiting[Fetch]:
    shared = yield from call.exchange(0xFFFF_FFFF, words)
    if len(shared) < 32:
        raise Undefined(f"`{call.name}` needs all 32 lanes of the warp, got {len(shared)}")
    return lambda lane, word: shared[lane][word]


def _host_outcome(call: Emit, n: Traced, words: Sequence[Number]) -> Any:
    return outcome(call.result_types, map(n.with_bits, words, result_registers(call)))


def _product(opcode: str) -> Product:
    product = Product.parse(opcode)
    assert product is not None
    return product


def _mma(call: Emit, *arguments: Any) -> Any:
    product, operands = _product(call.params[0]), leaves(call.argument_types, arguments)
    counts = (product.c_registers, product.a_registers, product.b_registers, product.c_registers)
    groups = ", ".join(f"{{{placeholders(sum(counts[:i]), count)}}}" for i, count in enumerate(counts))
    results = ptx(call, f"mma.sync.aligned.{call.params[0]} {groups};", operands, result_registers(call))
    return outcome(call.result_types, results)


def _mma_on_host(call: Emit, *arguments: Any) -> Any:
    product, operands, n = (
        _product(call.params[0]),
        leaves(call.argument_types, arguments),
        Traced(call.build),
    )
    fetch = _share_on_host(call, n, operands[: -product.c_registers])
    sums = [n.bits_of(operand) for operand in operands[-product.c_registers :]]
    return _host_outcome(call, n, product.compute(n, n.bits_of(read(call, "laneid")), fetch, sums))


def _interpret_mma(call: Call, *arguments: Value) -> Waiting[Value]:
    product, words = _product(call.params[0]), to_bits(call.argument_types, arguments)
    fetch = yield from _share(call, words)
    return from_bits(
        call.result_types, product.compute(DIRECT, call.lane, fetch, words[-product.c_registers :])
    )


def _move_opcode(call: Emit, matrices: int) -> str:
    return f"{call.name}.sync.aligned.m8n8.x{matrices}{'.trans' * bool(call.params[0])}.shared.b16"


def _row_words(call: Emit, n: Traced, lane: Number, row: SSAValue, matrices: int) -> list[SSAValue]:
    """The addresses of the row's two words. A lane that names no row gets scratch memory."""
    start = call.build.select(n.value(lane < 8 * matrices), row, call.scratch(_ROW, _ROW))
    return [start, call.build.gep(start, [_WORD])]


def _load(call: Emit, row: SSAValue) -> Any:
    types = result_registers(call)
    text = f"{_move_opcode(call, len(types))} {{{placeholders(0, len(types))}}}, [${len(types)}];"
    return outcome(call.result_types, ptx(call, text, [shared_address(call, row)], types, memory=True))


def _load_on_host(call: Emit, row: SSAValue) -> Any:
    n, matrices = Traced(call.build), len(result_registers(call))
    lane = n.bits_of(read(call, "laneid"))
    words = [call.build.load(address, i64, 1) for address in _row_words(call, n, lane, row, matrices)]
    fetch = _share_on_host(call, n, words)
    return _host_outcome(
        call, n, [moves.fragment_of_rows(lane, fetch, m, call.params[0]) for m in range(matrices)]
    )


def _interpret_load(call: Call, row: Pointer) -> Waiting[Value]:
    matrices, data = len(leaf_types(call.result_types)), b""
    if call.lane < 8 * matrices:
        expect_space(call, row, "shared")
        data = call.read(row, _ROW, _ROW)
    fetch = yield from _share(call, [int.from_bytes(data[at : at + _WORD], "little") for at in (0, _WORD)])
    fragments = [moves.fragment_of_rows(call.lane, fetch, m, call.params[0]) for m in range(matrices)]
    return from_bits(call.result_types, fragments)


def _store(call: Emit, *arguments: Any) -> None:
    row, *fragments = leaves(call.argument_types, arguments)
    text = f"{_move_opcode(call, len(fragments))} [$0], {{{placeholders(1, len(fragments))}}};"
    ptx(call, text, [shared_address(call, row), *fragments], memory=True)


def _store_on_host(call: Emit, *arguments: Any) -> None:
    (row, *fragments), n = leaves(call.argument_types, arguments), Traced(call.build)
    lane = n.bits_of(read(call, "laneid"))
    words = moves.row_of_fragments(lane, _share_on_host(call, n, fragments), len(fragments), call.params[0])
    for word, address in zip(words, _row_words(call, n, lane, row, len(fragments)), strict=True):
        call.build.store(n.value(word), address, 1)


def _interpret_store(call: Call, row: Pointer, *arguments: Value) -> Waiting[None]:
    fragments = to_bits(call.argument_types[1:], arguments)
    fetch = yield from _share(call, fragments)
    if call.lane < 8 * len(fragments):
        expect_space(call, row, "shared")
        words = moves.row_of_fragments(call.lane, fetch, len(fragments), call.params[0])
        call.write(row, b"".join(word.to_bytes(_WORD, "little") for word in words), _ROW)


def _transpose(call: Emit, fragment: SSAValue) -> SSAValue:
    if not call.on_host:
        return ptx(call, "movmatrix.sync.aligned.m8n8.trans.b16 $0, $1;", [fragment], [i32])[0]
    n = Traced(call.build)
    fetch = _share_on_host(call, n, [fragment])
    return n.with_bits(moves.transposed_fragment(n.bits_of(read(call, "laneid")), fetch), i32)


def _interpret_transpose(call: Call, fragment: int) -> Waiting[int]:
    return moves.transposed_fragment(call.lane, (yield from _share(call, [fragment])))


ROWS = [
    Row("mma", _mma, _interpret_mma, host=_mma_on_host),
    Row("ldmatrix", _load, _interpret_load, host=_load_on_host),
    Row("stmatrix", _store, _interpret_store, host=_store_on_host),
    Row("movmatrix", _transpose, _interpret_transpose),
]
