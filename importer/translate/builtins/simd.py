"""The `simd_*` intrinsics, lane by lane. A vector is a struct around one array, and a mask's lanes are 0 or -1."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce

from xdsl.ir import Attribute, SSAValue

from ....dialects import mir
from ..emitter import Emitter, constant_of
from ..places import Place
from ..refusals import Unsupported
from ..rvalues import ARITHMETIC, convert
from ..types import fields_of
from .site import Expansion, Site

_Lane = Callable[[Emitter, Attribute, Sequence[SSAValue]], SSAValue]
"""Computes one lane, of the given type, from the same lane of each argument."""

_OPERATORS = {name.lower().removeprefix("bit"): kind for name, kind in ARITHMETIC.items()}
_ROWS = {
    **{name: name for name in ("bswap", "bitreverse", "saturating_add", "saturating_sub", "fabs", "fma")},
    **{name: name for name in ("ceil", "floor", "round", "round_ties_even", "trunc")},
    **{f"f{name}": name for name in ("sqrt", "sin", "cos", "exp", "exp2", "log", "log2", "log10")},
    **dict.fromkeys(("fmin", "minimum_number_nsz"), "minnum"),
    **dict.fromkeys(("fmax", "maximum_number_nsz"), "maxnum"),
    "relaxed_fma": "fma",
}


def _array_type(site: Site) -> mir.ArrayType:
    array = site.frame.types[fields_of(site.frame.table[site.result])[0]["type"]]
    assert isinstance(array, mir.ArrayType)
    return array


def _lanes(site: Site, vector: Place) -> list[SSAValue]:
    array = site.frame.field(vector, 0)
    length = site.frame.table[array.type].get("length", 0)
    return [site.frame.read(site.frame.field(array, index)) for index in range(length)]


def _vector(site: Site, lanes: Sequence[SSAValue]) -> SSAValue:
    return site.emit.aggregate(site.result_type, [site.emit.aggregate(_array_type(site), lanes)])


def _lanewise(lane: _Lane) -> Expansion:
    def expand(site: Site) -> SSAValue:
        columns = zip(*(_lanes(site, argument) for argument in site.arguments), strict=True)
        return _vector(site, [lane(site.emit, _array_type(site).element, column) for column in columns])

    return expand


def _operator(kind: type[mir.MirOp]) -> _Lane:
    return lambda emit, _, values: emit.binary(kind, *values, unchecked=kind in (mir.ShlOp, mir.ShrOp))


def _cast(emit: Emitter, type_: Attribute, values: Sequence[SSAValue]) -> SSAValue:
    if mir.is_float(values[0].type) and not mir.is_float(type_):
        return emit.intrinsic("float_to_int_unchecked", values, [type_])[0]
    return convert(emit, values[0], type_)


def _row(name: str) -> _Lane:
    return lambda emit, type_, values: emit.intrinsic(name, values, [type_])[0]


def _count(name: str) -> _Lane:
    return lambda emit, type_, values: convert(emit, emit.intrinsic(name, values, [mir.U32])[0], type_)


def _comparison(predicate: mir.Predicate) -> _Lane:
    return lambda emit, type_, values: emit.unary(
        mir.NegOp, convert(emit, emit.cmp(predicate, *values), type_)
    )


def _extreme(predicate: mir.Predicate, row: str) -> _Lane:
    def lane(emit: Emitter, type_: Attribute, values: Sequence[SSAValue]) -> SSAValue:
        if mir.is_float(type_):
            return emit.intrinsic(row, values, [type_])[0]
        return emit.select(emit.cmp(predicate, *values), *values)

    return lane


def _is_set(emit: Emitter, lane: SSAValue) -> SSAValue:
    return emit.cmp(mir.Predicate.NE, lane, emit.constant(0, lane.type))


def _is_chosen(emit: Emitter, lane: SSAValue) -> SSAValue:
    """Reads a mask's lane."""
    is_set = _is_set(emit, lane)
    if emit.checked:
        is_full = emit.unary(mir.NotOp, _is_set(emit, emit.unary(mir.NotOp, lane)))
        is_valid = emit.cmp(mir.Predicate.EQ, is_set, is_full)
        emit.require(is_valid, "invalid value: expected all or no bits set in a lane of a SIMD mask")
    return is_set


def _reduction(lane: _Lane, *, of_mask: bool = False) -> Expansion:
    def expand(site: Site) -> SSAValue:
        vector, *start = site.arguments
        lanes = [*map(site.frame.read, start), *_lanes(site, vector)]
        if of_mask:
            lanes = [_is_chosen(site.emit, value) for value in lanes]
        return reduce(lambda total, value: lane(site.emit, total.type, (total, value)), lanes)

    return expand


def _bits_type(site: Site, type_: Attribute) -> Attribute:
    """A bit mask is an integer, or an array of its bytes."""
    width = 8 * site.emit.layouts.of(type_).size
    if width not in mir.UNSIGNED:
        raise Unsupported(f"a SIMD bit mask of {width} bits is not supported")
    return mir.UNSIGNED[width]


def _bitmask(site: Site) -> SSAValue:
    emit, type_ = site.emit, _bits_type(site, site.result_type)
    bits = zero = emit.constant(0, type_)
    for index, lane in enumerate(_lanes(site, site.arguments[0])):
        bits = emit.binary(
            mir.OrOp, bits, emit.select(_is_chosen(emit, lane), emit.constant(1 << index, type_), zero)
        )
    return emit.reinterpret(bits, site.result_type)


def _select_bitmask(site: Site) -> SSAValue:
    emit, mask = site.emit, site.frame.read(site.arguments[0])
    bits = emit.reinterpret(mask, _bits_type(site, mask.type))
    pairs = zip(_lanes(site, site.arguments[1]), _lanes(site, site.arguments[2]), strict=True)
    lanes = [
        emit.select(_is_set(emit, emit.binary(mir.AndOp, bits, emit.constant(1 << index, bits.type))), *pair)
        for index, pair in enumerate(pairs)
    ]
    return _vector(site, lanes)


def _shuffle(site: Site) -> SSAValue:
    written = site.operands[2]
    if written[0] != "bytes":
        raise Unsupported("expected constant indexes in a SIMD shuffle")
    data = bytes.fromhex(written[2]["data"])
    lanes = _lanes(site, site.arguments[0]) + _lanes(site, site.arguments[1])
    starts = range(0, 4 * _array_type(site).length, 4)
    return _vector(site, [lanes[int.from_bytes(data[start : start + 4], "little")] for start in starts])


def _lane_index(site: Site) -> int:
    index = constant_of(site.frame.read(site.arguments[1]))
    array = site.frame.table[fields_of(site.frame.table[site.arguments[0].type])[0]["type"]]
    if index is None or index >= array.get("length", 0):
        raise Unsupported(f"expected a constant SIMD lane below {array.get('length')}")
    return index


def _extract(site: Site) -> SSAValue:
    return site.frame.read(site.frame.field(site.frame.field(site.arguments[0], 0), _lane_index(site)))


def _insert(site: Site) -> SSAValue:
    lanes = _lanes(site, site.arguments[0])
    lanes[_lane_index(site)] = site.frame.read(site.arguments[2])
    return _vector(site, lanes)


_LANES: dict[str, _Lane] = {
    **{name: _operator(kind) for name, kind in _OPERATORS.items()},
    **{name: _row(row) for name, row in _ROWS.items()},
    **{name: _count(name) for name in ("ctlz", "cttz", "ctpop")},
    **{predicate.value: _comparison(predicate) for predicate in mir.Predicate},
    "cast": _cast,
    "as": lambda emit, type_, values: convert(emit, values[0], type_),
    "neg": lambda emit, _, values: emit.unary(mir.NegOp, values[0]),
    "select": lambda emit, _, values: emit.select(_is_chosen(emit, values[0]), values[1], values[2]),
}
_REDUCTIONS: dict[str, _Lane] = {
    **{name: _LANES[name] for name in ("and", "or", "xor")},
    **{f"{name}_{order}": _LANES[name] for name in ("add", "mul") for order in ("ordered", "unordered")},
    "min": _extreme(mir.Predicate.LT, "minnum"),
    "max": _extreme(mir.Predicate.GT, "maxnum"),
}
EXPANSIONS: dict[str, Expansion] = {
    **{f"simd_{name}": _lanewise(lane) for name, lane in _LANES.items()},
    **{f"simd_reduce_{name}": _reduction(lane) for name, lane in _REDUCTIONS.items()},
    "simd_reduce_all": _reduction(_LANES["and"], of_mask=True),
    "simd_reduce_any": _reduction(_LANES["or"], of_mask=True),
    "simd_splat": lambda site: _vector(site, site.values() * _array_type(site).length),
    "simd_bitmask": _bitmask,
    "simd_select_bitmask": _select_bitmask,
    "simd_shuffle": _shuffle,
    "simd_extract": _extract,
    "simd_insert": _insert,
}
