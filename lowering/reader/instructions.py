"""The op for each instruction that computes a value or touches memory. A rule starts after the opcode."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeAlias

from xdsl.dialects.builtin import StringAttr, UnknownLoc, VectorType, i1, i32
from xdsl.ir import Attribute, Operation, SSAValue

from ...dialects.llvm import aggregates, atomics, comparisons, memory
from ...dialects.llvm.attributes import (
    ATOMIC_OPERATIONS,
    ORDERINGS,
    FastMathAttr,
    Keywords,
    array_attr,
    integer_attr,
)
from ...dialects.llvm.builder import BINARY_OPS, CAST_OPS, flag_properties
from ...dialects.llvm.syntax import UNIT
from ...dialects.llvm.types import ArrayType, StructType, ptr, same_shape, scalar_of, vector_parts
from ...dialects.xdsl_internals import new_op
from .constants import gep_properties
from .scope import FunctionScope
from .tokens import Line, Unreadable, text_of

Rule: TypeAlias = Callable[[FunctionScope, Line], Operation]
_Properties: TypeAlias = dict[str, Attribute]
_NOWHERE = UnknownLoc()
_FLAGS = frozenset(("nsw", "nuw", "exact", "disjoint", "nneg", "samesign", *FastMathAttr.FLAGS))


def make(
    kind: type[Operation],
    operands: Sequence[SSAValue],
    result: Attribute | None,
    properties: Mapping[str, Attribute],
) -> Operation:
    return new_op(kind, operands, () if result is None else (result,), dict(properties), _NOWHERE)


def flags(line: Line) -> _Properties:
    return flag_properties(line.any_of(_FLAGS)) if line.peek() in _FLAGS else {}


def _keyword(line: Line, keywords: Keywords) -> Attribute:
    """The dialect puts an underscore before a word that C++ reserves."""
    word = line.peek() if line.peek() in keywords.codes else f"_{line.peek()}"
    if word not in keywords.codes:
        raise line.unexpected(keywords.what)
    line.take()
    return keywords.encode(word)


def _pair(scope: FunctionScope, line: Line) -> tuple[SSAValue, SSAValue]:
    type_ = scope.type(line)
    lhs = scope.value(line, type_)
    line.expect(",")
    return lhs, scope.value(line, type_)


def _binary(kind: type[Operation], scope: FunctionScope, line: Line) -> Operation:
    properties = flags(line)
    operands = _pair(scope, line)
    return make(kind, operands, operands[0].type, properties)


def _unary(kind: type[Operation], scope: FunctionScope, line: Line) -> Operation:
    properties = flags(line)
    value = scope.typed(line)
    return make(kind, (value,), value.type, properties)


def _cast(kind: type[Operation], scope: FunctionScope, line: Line) -> Operation:
    properties = flags(line)
    value = scope.typed(line)
    line.expect("to")
    return make(kind, (value,), scope.type(line), properties)


def _compare(kind: type[comparisons.Comparison], scope: FunctionScope, line: Line) -> Operation:
    properties = flags(line)
    properties["predicate"] = _keyword(line, kind.PREDICATES)
    operands = _pair(scope, line)
    return make(kind, operands, same_shape(operands[0].type, i1), properties)


def _select(scope: FunctionScope, line: Line) -> Operation:
    properties = flags(line)
    operands = scope.operands(line, 3)
    return make(comparisons.SelectOp, operands, operands[1].type, properties)


def _more_operands(line: Line) -> bool:
    """Takes a comma, unless metadata follows it."""
    return line.peek() == "," and not line.peek(1).startswith("!") and line.accept(",")


def _position(line: Line) -> tuple[int, ...]:
    position: list[int] = []
    while _more_operands(line):
        position.append(line.integer())
    return tuple(position)


def _extract_value(scope: FunctionScope, line: Line) -> Operation:
    container = scope.typed(line)
    position = _position(line)
    member = aggregates.type_at(container.type, position)
    return make(aggregates.ExtractValueOp, (container,), member, {"position": array_attr(position, 64)})


def _insert_value(scope: FunctionScope, line: Line) -> Operation:
    operands = scope.operands(line, 2)
    return make(
        aggregates.InsertValueOp, operands, operands[0].type, {"position": array_attr(_position(line), 64)}
    )


def _extract_element(scope: FunctionScope, line: Line) -> Operation:
    operands = scope.operands(line, 2)
    return make(aggregates.ExtractElementOp, operands, scalar_of(operands[0].type), {})


def _insert_element(scope: FunctionScope, line: Line) -> Operation:
    operands = scope.operands(line, 3)
    return make(aggregates.InsertElementOp, operands, operands[0].type, {})


def _shuffle(scope: FunctionScope, line: Line) -> Operation:
    def lane() -> int:
        line.expect("i32")
        return -1 if line.one_of(("poison", "undef")) else line.integer()

    operands = scope.operands(line, 2)
    line.expect(",")
    length, _ = vector_parts(scope.type(line)) or (0, i32)
    if same := line.one_of(("zeroinitializer", "poison", "undef")):
        mask = [0 if same == "zeroinitializer" else -1] * length
    else:
        line.expect("<")
        mask = line.list_until(">", lane)
    result = VectorType(scalar_of(operands[0].type), [length])
    return make(aggregates.ShuffleVectorOp, operands, result, {"mask": array_attr(tuple(mask))})


def _alignment(line: Line) -> _Properties:
    line.expect(",")
    line.expect("align")
    return {"alignment": integer_attr(line.integer())}


def _alloca(scope: FunctionScope, line: Line) -> Operation:
    element = scope.type(line)
    if line.peek(1) == "align":
        count = scope.constants.integer(1, i32)
    else:
        line.expect(",")
        count = scope.typed(line)
    return make(memory.AllocaOp, (count,), ptr, {"elem_type": element, **_alignment(line)})


def _holds_struct(type_: Attribute) -> bool:
    return _holds_struct(type_.element) if isinstance(type_, ArrayType) else isinstance(type_, StructType)


def _offset(scope: FunctionScope, line: Line) -> Operation:
    promises = line.any_of(memory.GEP_FLAGS)
    element = scope.type(line)
    operands: list[SSAValue] = []
    while _more_operands(line):
        operands.append(scope.typed(line))
    if any(vector_parts(index.type) for index in operands[2:]) and _holds_struct(element):
        raise Unreadable("a vector of indices into a struct is not known")
    return make(
        memory.GEPOp, operands, memory.offset_type(operands), gep_properties(promises, element, operands)
    )


def _volatile(line: Line) -> _Properties:
    return {"volatile_": UNIT} if line.accept("volatile") else {}


def _synchronization(line: Line, *orderings: str) -> _Properties:
    """A scope if there is one, then an ordering for each of these properties."""
    properties: _Properties = {}
    if line.accept("syncscope"):
        properties["syncscope"] = StringAttr(text_of(line.in_parentheses()[0]))
    return properties | {name: _keyword(line, ORDERINGS) for name in orderings}


def _load(scope: FunctionScope, line: Line) -> Operation:
    atomic = line.accept("atomic")
    properties = _volatile(line)
    type_ = scope.type(line)
    line.expect(",")
    address = scope.typed(line)
    if atomic:
        properties |= _synchronization(line, "ordering")
    return make(memory.LoadOp, (address,), type_, properties | _alignment(line))


def _store(scope: FunctionScope, line: Line) -> Operation:
    atomic = line.accept("atomic")
    properties = _volatile(line)
    operands = scope.operands(line, 2)
    if atomic:
        properties |= _synchronization(line, "ordering")
    return make(memory.StoreOp, operands, None, properties | _alignment(line))


def _update(scope: FunctionScope, line: Line) -> Operation:
    properties = _volatile(line)
    properties["bin_op"] = _keyword(line, ATOMIC_OPERATIONS)
    operands = scope.operands(line, 2)
    properties |= _synchronization(line, "ordering")
    return make(atomics.AtomicRMWOp, operands, operands[1].type, properties | _alignment(line))


def _exchange(scope: FunctionScope, line: Line) -> Operation:
    properties: _Properties = {"weak": UNIT} if line.accept("weak") else {}
    properties |= _volatile(line)
    operands = scope.operands(line, 3)
    properties |= _synchronization(line, "success_ordering", "failure_ordering")
    result = StructType.of((operands[1].type, i1))
    return make(atomics.CmpXchgOp, operands, result, properties | _alignment(line))


def _fence(_: FunctionScope, line: Line) -> Operation:
    return make(atomics.FenceOp, (), None, _synchronization(line, "ordering"))


RULES: dict[str, Rule] = {
    **{opcode: partial(_binary, kind) for opcode, kind in BINARY_OPS.items()},
    **{opcode: partial(_unary, BINARY_OPS[opcode]) for opcode in ("fneg", "freeze")},
    **{opcode: partial(_cast, kind) for opcode, kind in CAST_OPS.items()},
    "icmp": partial(_compare, comparisons.ICmpOp),
    "fcmp": partial(_compare, comparisons.FCmpOp),
    "select": _select,
    "extractvalue": _extract_value,
    "insertvalue": _insert_value,
    "extractelement": _extract_element,
    "insertelement": _insert_element,
    "shufflevector": _shuffle,
    "alloca": _alloca,
    "getelementptr": _offset,
    "load": _load,
    "store": _store,
    "atomicrmw": _update,
    "cmpxchg": _exchange,
    "fence": _fence,
}
