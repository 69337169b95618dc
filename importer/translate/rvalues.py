"""Assignments: every kind of rvalue."""

from __future__ import annotations

from xdsl.ir import Attribute, SSAValue

from ...dialects import mir
from .. import schema
from ..schema import Operand, Rvalue, TypeId, Unsizing
from .constants import allocation_address
from .emitter import Emitter
from .frame import Frame
from .in_place import require_apart
from .places import Place
from .refusals import Unsupported
from .statics import IN_SHARED
from .types import fields_of, is_empty, is_register

ARITHMETIC: dict[str, type[mir.MirOp]] = {
    "Add": mir.AddOp,
    "Sub": mir.SubOp,
    "Mul": mir.MulOp,
    "Div": mir.DivOp,
    "Rem": mir.RemOp,
    "BitAnd": mir.AndOp,
    "BitOr": mir.OrOp,
    "BitXor": mir.XorOp,
    "Shl": mir.ShlOp,
    "Shr": mir.ShrOp,
}
_PREDICATES = {predicate.title(): predicate for predicate in mir.Predicate}
_OVERFLOWING = {"Add": mir.AddOverflowOp, "Sub": mir.SubOverflowOp, "Mul": mir.MulOverflowOp}


def assign(frame: Frame, place: schema.Place, rvalue: Rvalue, *, retag: bool) -> None:
    """With `retag`, references that are copied get fresh tags."""
    type_id = frame.type_of(place)
    type_ = frame.table[type_id]
    match rvalue:
        case ("use", operand) | ("cast", "Transmute", operand):
            require_apart(frame, place, [operand])
            _move(frame, place, type_id, frame.operand(operand), retag)
        case ("aggregate", variant, operands) if not is_register(type_):
            require_apart(frame, place, operands)
            _build_in_memory(frame, frame.walk(*place), variant, operands)
        case ("repeat", operand, _):
            element = frame.operand(operand)
            if not is_empty(type_) and (element.address or element.value or frame.unit.checked):
                value, array = frame.read(element), frame.walk(*place)
                frame.emit.fill(value, frame.emit.writable(frame.address(array)), align=array.align)
        case _:
            frame.assign(place, _evaluate(frame, rvalue, type_id))


def _move(frame: Frame, place: schema.Place, type_id: TypeId, source: Place, retag: bool) -> None:
    type_ = frame.table[type_id]
    if frame.table[source.type]["size"] != type_["size"]:
        # Generic code has such transmutes on the paths that it does not take.
        frame.emit.intrinsic("assume", [frame.emit.constant(0, mir.BOOL)], [])
    elif retag and frame.types.holds_reference(type_id):
        frame.assign(place, frame.emit.retag(frame.read_as(source, type_id)))
    elif frame.in_memory(place) and not is_register(type_):
        frame.copy(source, frame.walk(*place))
    elif not is_empty(type_) or (frame.unit.checked and source.address):
        frame.assign(place, frame.read_as(source, type_id))


def _build_in_memory(frame: Frame, place: Place, variant: int, operands: list[Operand]) -> None:
    type_ = frame.table[place.type]
    if is_empty(type_):
        return
    inside = place._replace(variant=variant) if "variants" in type_ else place
    for index, operand in enumerate(operands, variant if type_["kind"] == "union" else 0):
        source = frame.operand(operand)
        if not is_empty(frame.table[source.type]):
            frame.copy(source, frame.typed_field(inside, index, source.type))
    frame.set_variant(place, variant)


def _evaluate(frame: Frame, rvalue: Rvalue, type_id: TypeId) -> SSAValue:
    emit, type_ = frame.emit, frame.types[type_id]
    match rvalue:
        case ("binary", operator, left, right):
            return _binary(emit, operator, frame.value(left), frame.value(right))
        case ("ref", kind, place):
            address = _address(frame, place)
            return (
                emit.borrow(address)
                if kind == "shared"
                else emit.borrow(emit.writable(address), mutable=True)
            )
        case ("raw", _, place):
            return emit.cast(mir.PtrCastOp, _address(frame, place), type_)
        case ("cast", kind, operand):
            return _cast(emit, kind, frame.value(operand), type_)
        case ("aggregate", variant, operands):
            index = variant if "variants" in frame.table[type_id] else None
            fields = emit.layouts.variant(type_, index).fields
            values = [
                emit.reinterpret(frame.value(o), f.type) for o, f in zip(operands, fields, strict=False)
            ]
            return emit.aggregate(type_, values, index)
        case ("discriminant", place):
            return frame.discriminant(frame.walk(*place), type_)
        case ("unary", "PtrMetadata", operand):
            pointer = frame.value(operand)
            return emit.metadata(pointer) if emit.layouts.is_wide(pointer.type) else emit.undef(type_)
        case ("unary", operator, operand):
            return emit.unary(mir.NotOp if operator == "Not" else mir.NegOp, number(frame.value(operand)))
        case ("overflowing", operator, left, right):
            return emit.aggregate(
                type_, emit.overflowing(_OVERFLOWING[operator], frame.value(left), frame.value(right))
            )
        case ("raw_parts", data, extra):
            assert isinstance(type_, mir.PtrType)
            if metadata := emit.layouts.metadata(type_.pointee):
                return emit.wide_ptr(frame.value(data), emit.reinterpret(frame.value(extra), metadata), type_)
            return emit.cast(mir.PtrCastOp, frame.value(data), type_)
        case ("unsize", operand, unsizing):
            return _unsize(frame, frame.operand(operand), type_id, unsizing)
        case ("function", function):
            return emit.address_of(*frame.unit.declare(function))
        case ("unsupported", subject):
            raise Unsupported(f"{subject} is not supported")
        case _:
            raise AssertionError(rvalue)


def number(value: SSAValue) -> SSAValue:
    """Refuses to compute with a primitive type that the dialect lacks."""
    _expect_primitive(value.type)
    return value


def _expect_primitive(type_: Attribute) -> None:
    if isinstance(type_, mir.AdtType):
        raise Unsupported(f"arithmetic on `{type_.data}` is not supported")


def _binary(emit: Emitter, operator: str, left: SSAValue, right: SSAValue) -> SSAValue:
    number(left)
    if operator in _PREDICATES:
        return emit.cmp(_PREDICATES[operator], left, emit.reinterpret(right, left.type))
    if operator == "Offset":
        return emit.offset(left, right)
    if operator == "Cmp":
        return emit.three_way(left, right)
    plain = operator.removesuffix("Unchecked")
    return emit.binary(ARITHMETIC[plain], left, right, unchecked=plain != operator)


def convert(emit: Emitter, value: SSAValue, type_: Attribute) -> SSAValue:
    """Rust's `as` between numbers."""
    _expect_primitive(type_)
    if mir.is_float(number(value).type):
        return emit.cast(mir.FloatCastOp if mir.is_float(type_) else mir.FloatToIntOp, value, type_)
    return emit.cast(mir.IntToFloatOp if mir.is_float(type_) else mir.IntCastOp, value, type_)


def _address(frame: Frame, place: schema.Place) -> SSAValue:
    local, projections = place
    found = frame.walk(local, projections)
    if all(projection[0] != "deref" for projection in projections) and frame.types.holds(
        found.type, IN_SHARED
    ):
        raise Unsupported(
            "a `SharedArray` or a `Barrier` must be in a `static mut`: in a variable, each thread would have its own"
        )
    return frame.address(found)


def _cast(emit: Emitter, kind: str, value: SSAValue, type_: Attribute) -> SSAValue:
    match kind:
        case "PtrToPtr" | "FnPtrToPtr":
            return emit.cast(mir.PtrCastOp, value, type_)
        case "PointerExposeAddress":
            return convert(emit, emit.cast(mir.ExposeAddressOp, value, mir.USIZE), type_)
        case "PointerWithExposedProvenance":
            return emit.cast(mir.FromExposedOp, convert(emit, value, mir.USIZE), type_)
        case "IntToInt" | "IntToFloat" | "FloatToInt" | "FloatToFloat":
            return convert(emit, value, type_)
        case _:
            raise Unsupported(f"a cast of the kind `{kind}` is not supported")


def _unsize(frame: Frame, source: Place, type_id: TypeId, unsizing: Unsizing) -> SSAValue:
    """Widens a pointer, or the one pointer inside a struct such as `Pin` or `NonNull`."""
    emit, type_ = frame.emit, frame.types[type_id]
    if is_empty(frame.table[type_id]):
        return emit.undef(type_)
    if not isinstance(type_, mir.PointerType):
        parts = [(frame.field(source, i), f["type"]) for i, f in enumerate(fields_of(frame.table[type_id]))]
        values = [frame.read(p) if p.type == to else _unsize(frame, p, to, unsizing) for p, to in parts]
        return emit.aggregate(type_, values)
    pointer = frame.read(source)
    match unsizing:
        case ("length", length):
            metadata = emit.constant(length, mir.USIZE)
        case ("vtable", vtable):
            metadata = allocation_address(frame.unit, emit, vtable, mir.VTABLE)
        case ("upcast", slot):
            metadata = emit.vtable_entry(emit.metadata(pointer), slot, mir.VTABLE)
        case _:
            metadata = emit.metadata(pointer)
    data = emit.point_to(pointer, mir.UNIT) if emit.layouts.is_wide(pointer.type) else pointer
    wide = emit.wide_ptr(data, metadata, mir.PtrType(type_.pointee, type_.mutable))
    return emit.borrow(wide, mutable=type_.mutable) if isinstance(type_, mir.RefType) else wide
