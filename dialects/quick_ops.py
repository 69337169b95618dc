"""A base for our ops, on which the commonest questions cost a fraction of what xDSL's general answers do."""

from __future__ import annotations

from abc import ABCMeta
from collections.abc import Callable, Sequence
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple

from xdsl.ir import Operation, SSAValue
from xdsl.irdl import IRDLOperation, OpDef, OperandDef, OptionalDef, ResultDef, VariadicDef, VarIRConstruct
from xdsl.irdl.constraints import VerificationContext
from xdsl.irdl.operations import BeforeVariadicSingleAccessor
from xdsl.traits import OpTrait
from xdsl.utils.exceptions import VerifyException

from .xdsl_internals import operands_of, successors_in

_PARTS: dict[VarIRConstruct, Callable[[Operation], Any]] = {
    VarIRConstruct.OPERAND: operands_of,
    VarIRConstruct.RESULT: attrgetter("results"),
    VarIRConstruct.REGION: attrgetter("regions"),
    VarIRConstruct.SUCCESSOR: successors_in,
}
_with_quick_verifier: set[object] = set()


class PlainInstances(ABCMeta):
    """For classes that have no virtual subclasses. `isinstance` then stays in C."""

    __instancecheck__ = type.__instancecheck__  # pyright: ignore[reportAssignmentType]


class _QuickClass(PlainInstances):
    def __setattr__(cls, name: str, value: Any) -> None:
        """`irdl_op_definition` sets the accessors and the verifier, and ours go in their place."""
        if type(value) is BeforeVariadicSingleAccessor:
            value = _accessor(_PARTS[value.construct], value.idx)
        elif name == "verify_" and cls not in _with_quick_verifier:
            _with_quick_verifier.add(cls)
            value = _verifier(value, getattr(cls, name))
        super().__setattr__(name, value)


class QuickOperation(IRDLOperation, metaclass=_QuickClass):
    __eq__ = object.__eq__  # pyright: ignore[reportAssignmentType]
    __hash__ = object.__hash__

    def __post_init__(self) -> None:
        """No property has a default, and xDSL's search for them takes a quarter of the time to make an op."""


def _accessor(parts_of: Callable[[Operation], Any], index: int) -> property:
    item = tuple[Any, ...].__getitem__
    return property(lambda op: item(parts_of(op), index))


def _verifier(whole: Callable[[Any], None], by_hand: Callable[[Any], None]) -> Callable[[Any], None]:
    """`whole` checks what the class declares, and then calls `by_hand`. It still words every such error."""

    def verify_(op: IRDLOperation) -> None:
        declared = _declared_by(type(op))
        if declared and declared.admits(op):
            by_hand(op)
        else:
            whole(op)

    return verify_


class _Declared(NamedTuple):
    definition: OpDef
    verifying_traits: list[OpTrait]

    def admits(self, op: Operation) -> bool:
        definition, context = self.definition, VerificationContext()
        if op.regions or successors_in(op) or not op.properties.keys() <= definition.properties.keys():
            return False
        try:
            _verify_values(operands_of(op), definition.operands, context)
            _verify_values(op.results, definition.results, context)
            for name, wanted in definition.properties.items():
                if name in op.properties:
                    wanted.constr.verify(op.properties[name], context)
                elif not isinstance(wanted, OptionalDef):
                    return False
            for trait in self.verifying_traits:
                trait.verify(op)
        except VerifyException:
            return False
        return True


@cache
def _declared_by(kind: type[IRDLOperation]) -> _Declared | None:
    """None unless the op has only values and properties, and at most its last operand and result are variadic."""
    definition = kind.get_irdl_definition()
    if definition.regions or definition.successors or definition.attributes or definition.options:
        return None
    for values in (definition.operands, definition.results):
        if any(isinstance(each, VariadicDef) for _, each in values[:-1]):
            return None
        if any(isinstance(each, OptionalDef) for _, each in values):
            return None
    return _Declared(
        definition, [each for each in definition.traits if type(each).verify is not OpTrait.verify]
    )


def _verify_values(
    values: Sequence[SSAValue],
    definitions: Sequence[tuple[str, OperandDef | ResultDef]],
    context: VerificationContext,
) -> None:
    types, count = [value.type for value in values], len(definitions)
    is_open = count > 0 and isinstance(definitions[-1][1], VariadicDef)
    if len(types) < count - 1 if is_open else len(types) != count:
        raise VerifyException("wrong count")
    for index, (_, definition) in enumerate(definitions):
        end = None if index == count - 1 else index + 1
        definition.constr.verify(types[index:end], context)
