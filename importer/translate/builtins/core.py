"""`core::intrinsics`, less atomics and SIMD.

rustc turns many into MIR or evaluates them at compile time. One that is not here runs its fallback body.
"""

from __future__ import annotations

from xdsl.ir import SSAValue

from ....dialects import mir
from ...schema import Type
from ..rvalues import ARITHMETIC, number
from ..types import is_empty, is_register, parts_of, pointee_of
from .site import Expansion, Site

_ROWS = """
    assume bitreverse bswap compare_bytes copy copy_nonoverlapping ctlz ctlz_nonzero ctpop cttz cttz_nonzero
    exact_div float_to_int_unchecked ptr_mask ptr_offset_from ptr_offset_from_unsigned raw_eq rotate_left
    rotate_right saturating_add saturating_sub write_bytes
"""
_FLOAT_ROWS = """
    ceil copysign cos exp exp2 fabs floor fma log log10 log2 maxnum minnum pow powi round round_ties_even sin
    sqrt trunc
"""
_FLOAT_ALIASES = {"fmuladd": "fma", "maximum_number_nsz": "maxnum", "minimum_number_nsz": "minnum"}
_HINTS = """
    cold_path forget prefetch_read_data prefetch_read_instruction prefetch_write_data prefetch_write_instruction
"""


def nothing(site: Site) -> None:
    return None


def _row(name: str) -> Expansion:
    return lambda site: site.row(name)


def _false(site: Site) -> SSAValue:
    return site.emit.constant(0, mir.BOOL)


def _is_statically_known(site: Site) -> SSAValue:
    """Either answer is right. Yes gives `pow` the form of its loop that LLVM folds for a constant exponent."""
    return site.emit.constant(int(site.values()[0].type == mir.U32), mir.BOOL)


def _binary(kind: type[mir.MirOp]) -> Expansion:
    return lambda site: site.emit.binary(kind, *map(number, site.values()))


def _fast(kind: type[mir.MirOp]) -> Expansion:
    def expand(site: Site) -> SSAValue:
        emit, operands = site.emit, [*map(number, site.values())]
        result = emit.binary(kind, *operands)
        for value in (*operands, result) if emit.checked else ():
            difference = emit.binary(mir.SubOp, value, value)
            is_finite = emit.cmp(mir.Predicate.EQ, difference, difference)
            emit.require(is_finite, f"`{site.callee['path']}` takes or gives a value that is not finite")
        return result

    return expand


def _disjoint_bitor(site: Site) -> SSAValue:
    emit, operands = site.emit, site.values()
    result = emit.binary(mir.OrOp, *operands)
    if emit.checked:
        is_disjoint = emit.cmp(mir.Predicate.EQ, result, emit.binary(mir.XorOp, *operands))
        emit.require(is_disjoint, "`disjoint_bitor` of values that have a bit in common")
    return result


def _black_box(site: Site) -> SSAValue | None:
    return None if is_empty(site.subject) else site.row("black_box")


def fail(site: Site, message: str) -> None:
    site.emit.assert_(_false(site), message, site.frame.blame(site.caller))


def _reject_value(site: Site, message: str) -> None:
    """The caller is about to make an invalid value. The panic only limits the damage."""
    site.emit.require(_false(site), f"invalid value: {message}")
    fail(site, message)


def _assert_inhabited(site: Site) -> None:
    if site.subject["uninhabited"]:
        _reject_value(site, f"attempted to instantiate uninhabited type `{site.subject['name']}`")


def _assert_fill_valid(byte: int, complaint: str) -> Expansion:
    def expand(site: Site) -> None:
        _assert_inhabited(site)
        if not _permits_fill(site.frame.table, site.subject, byte):
            _reject_value(site, f"attempted to {complaint.format(site.subject['name'])}, which is invalid")

    return expand


def _permits_fill(table: list[Type], type_: Type, byte: int) -> bool:
    """rustc's lax test of whether a value may consist of one repeated byte."""
    for scalar in type_["scalars"]:
        if scalar["valid"]:
            (low, high), values = scalar["valid"], 1 << 8 * scalar["size"]
            if (values // 255 * byte - low) % values > (high - low) % values:
                return False
    if type_["kind"] == "ref" and (table[pointee_of(type_)]["align"] > 1 or table[pointee_of(type_)]["size"]):
        return False
    has_fields = type_["kind"] in ("struct", "tuple", "closure")
    return not has_fields or all(_permits_fill(table, table[part], byte) for part in parts_of(type_))


def _load(*, align: int | None = None) -> Expansion:
    return lambda site: site.emit.load(*site.values(), align=align, volatile=True)


def _store(*, align: int | None = None, volatile: bool = True) -> Expansion:
    def expand(site: Site) -> None:
        place, value = site.values()
        site.emit.store(value, site.emit.writable(place), align=align, volatile=volatile)

    return expand


def _measure(site: Site) -> SSAValue:
    is_size = site.callee["path"].startswith("size")
    if site.subject["sized"]:
        return site.emit.constant(site.subject["size"] if is_size else site.subject["align"], mir.USIZE)
    return (site.emit.size_of_val if is_size else site.emit.align_of_val)(*site.values())


def _vtable_word(slot: int) -> Expansion:
    return lambda site: site.emit.vtable_entry(site.values()[0], slot, mir.USIZE)


def _catch_unwind(site: Site) -> SSAValue:
    """A panic ends the thread, so there is never one to catch."""
    attempt, data, _ = site.values()
    site.emit.call_indirect(attempt, [data])
    return site.emit.constant(0, site.result_type)


def _swap(site: Site) -> None:
    first, second = site.values()
    old_first, old_second = site.emit.load(first), site.emit.load(second)
    site.emit.store(old_second, first)
    site.emit.store(old_first, second)


def _checked_swap(site: Site) -> None:
    """Both values must be valid, and they must not overlap."""
    emit, (first, second) = site.emit, site.values()
    saved = emit.alloca(mir.pointee_of(first))
    emit.intrinsic("require_apart", [first, second], [])
    for source, target in ((first, saved), (second, first), (saved, second)):
        emit.copy(source, target)


def expansion_for_type(site: Site) -> Expansion | None:
    """The intrinsics whose fallback body is the better choice for large types."""
    match site.callee["path"]:
        case "typed_swap_nonoverlapping" if site.frame.unit.checked and not is_empty(site.subject):
            return _checked_swap
        case "typed_swap_nonoverlapping" if is_register(site.subject):
            return _swap
        case "select_unpredictable" if mir.is_scalar(site.result_type) or site.subject["kind"] in (
            "ptr",
            "ref",
        ):
            return lambda site: site.emit.select(*site.values())
        case _:
            return None


EXPANSIONS: dict[str, Expansion] = {
    **{name: _row(name) for name in _ROWS.split()},
    **{
        f"{name}{width}": _row(_FLOAT_ALIASES.get(name, name))
        for name in (*_FLOAT_ROWS.split(), *_FLOAT_ALIASES)
        for width in ("", "f16", "f32", "f64", "_f16", "_f32", "_f64")
    },
    **{
        f"f{name.lower()}_{licence}": expansion(ARITHMETIC[name])
        for name in ("Add", "Sub", "Mul", "Div", "Rem")
        for licence, expansion in (("fast", _fast), ("algebraic", _binary))
    },
    **dict.fromkeys(_HINTS.split(), nothing),
    "is_val_statically_known": _is_statically_known,
    **dict.fromkeys(("ub_checks", "overflow_checks", "contract_checks"), _false),
    **dict.fromkeys(("size_of", "align_of", "size_of_val", "align_of_val"), _measure),
    "abort": lambda site: fail(site, "aborted"),
    "breakpoint": lambda site: fail(site, "reached a breakpoint"),
    "arith_offset": lambda site: site.emit.offset(*site.values(), wrapping=True),
    "assert_inhabited": _assert_inhabited,
    "assert_zero_valid": _assert_fill_valid(0, "zero-initialize type `{}`"),
    "assert_mem_uninitialized_valid": _assert_fill_valid(1, "leave type `{}` uninitialized"),
    "black_box": _black_box,
    "caller_location": lambda site: site.frame.caller_location(site.caller),
    "catch_unwind": _catch_unwind,
    "disjoint_bitor": _disjoint_bitor,
    "volatile_load": _load(),
    "unaligned_volatile_load": _load(align=1),
    "volatile_store": _store(),
    "unaligned_volatile_store": _store(align=1),
    "nontemporal_store": _store(volatile=False),
    "vtable_size": _vtable_word(1),
    "vtable_align": _vtable_word(2),
}
