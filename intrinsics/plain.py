"""Values of which any bits are valid: loads that may race, wide accesses, and shuffles.

To LLVM, a load that races or finds unwritten memory gives `undef`, which may be one number where an index is checked
and another where it is used. `freeze` settles it, and costs no instruction. `check` reports such a load instead.
"""

from __future__ import annotations

from collections.abc import Callable

from xdsl.dialects.builtin import VectorType, i32
from xdsl.ir import Attribute, SSAValue

from ..checker.intrinsic_api import Call, Pointer, Value
from ..dialects import mir
from ..dialects.llvm.arithmetic import FreezeOp
from ..dialects.nvvm import builder as nvvm
from ..lowering.intrinsic_api import Emit, Opaque
from .gpu.warps import interpret_shuffle
from .row import Row

_MOST_UNROLLED_WORDS = 32
_WIDEST_ACCESS = 16
_LANE_BYTES = 4


def _freeze(call: Emit, value: SSAValue) -> SSAValue:
    return call.build.value(FreezeOp, [value], value.type)


def _interpret_freeze(call: Call, value: Value) -> Value:
    return value


def _copy_words(
    call: Emit,
    source: SSAValue,
    size: int,
    width: int,
    *,
    target: SSAValue | None = None,
    change: Callable[[SSAValue], SSAValue] = lambda word: word,
) -> SSAValue:
    """Gives the target, by default a new stack slot. Each word has `width` bytes, and is frozen on the way."""
    build = call.build
    target = target or call.scratch(size, width)
    word: Attribute = call.llvm_type(mir.UNSIGNED[8 * width])
    if width == _WIDEST_ACCESS:
        word = VectorType(i32, [width // _LANE_BYTES])

    def move(index: SSAValue | int) -> None:
        value = build.load(build.gep(source, [index], word, inbounds=True), word, width)
        build.store(change(_freeze(call, value)), build.gep(target, [index], word, inbounds=True), width)

    if size // width <= _MOST_UNROLLED_WORDS:
        for number in range(size // width):
            move(number)
    else:
        with call.counted_loop(size // width) as index:
            move(index)
    return target


def _racy_load(call: Emit, place: SSAValue) -> SSAValue | Opaque:
    (type_,) = call.result_types
    layout = call.layouts.of(type_)
    if mir.is_float(type_) or mir.is_integer(type_):
        return _freeze(call, call.build.load(place, call.llvm_type(type_), layout.align))
    width = min(layout.align, _WIDEST_ACCESS)
    return call.load(_copy_words(call, place, layout.size, width), type_, width)


def _interpret_racy_load(call: Call, place: Pointer) -> Value:
    return call.load(place, call.result_types[0])


def _width_of(size: int) -> int:
    """What a wide access is aligned to, and moves at a time."""
    return min(size & -size, _WIDEST_ACCESS)


def _wide_load(call: Emit, place: SSAValue) -> Opaque:
    """Whole words stay whole. LLVM would split a copy, and merge its parts with those of a fallback beside it."""
    (type_,) = call.result_types
    size = call.layouts.of(type_).size
    return call.load(_copy_words(call, place, size, _width_of(size)), type_, _width_of(size))


def _interpret_wide_load(call: Call, place: Pointer) -> Value:
    (type_,) = call.result_types
    return call.load(place, type_, _width_of(call.size_of(type_)))


def _wide_store(call: Emit, place: SSAValue, value: object) -> None:
    type_ = call.argument_types[1]
    size = call.layouts.of(type_).size
    own = call.scratch(size, _width_of(size))
    call.store(own, type_, value, _width_of(size))
    _copy_words(call, own, size, _width_of(size), target=place)


def _interpret_wide_store(call: Call, place: Pointer, value: Value) -> None:
    type_ = call.argument_types[1]
    call.store(place, type_, value, _width_of(call.size_of(type_)))


def _shuffle(call: Emit, mask: SSAValue, value: object, lane: SSAValue, bounds: SSAValue) -> Opaque:
    def exchange(word: SSAValue) -> SSAValue:
        return nvvm.shuffle(call.build, call.params[0], mask, word, lane, bounds)

    (type_,) = call.result_types
    size = mir.round_up(call.layouts.of(type_).size, _LANE_BYTES)
    own = call.scratch(size, _LANE_BYTES)
    call.store(own, type_, value, _LANE_BYTES)
    return call.load(_copy_words(call, own, size, _LANE_BYTES, change=exchange), type_, _LANE_BYTES)


ROWS = [
    Row("freeze", _freeze, _interpret_freeze),
    Row("racy_load", _racy_load, _interpret_racy_load),
    Row("wide_load", _wide_load, _interpret_wide_load),
    Row("wide_store", _wide_store, _interpret_wide_store),
    Row("shuffle_plain", _shuffle, interpret_shuffle),
]
