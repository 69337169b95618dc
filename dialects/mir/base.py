"""What every op of the dialect shares: a base class, and constraints on operand types."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self, TypeVar, cast

from xdsl.ir import Attribute, Block, BlockArgument, Operation, SSAValue
from xdsl.irdl import AttrConstraint, VarConstraint
from xdsl.irdl.constraints import VerificationContext
from xdsl.utils.exceptions import VerifyException

from ..effects import PARTIAL, PURE, DemandsValidValues, Effects
from ..quick_ops import QuickOperation
from ..scope import Scope, VerifiedInScope
from ..xdsl_internals import operands_of
from .attributes import NumberAttr
from .keys import Keys, verify_attributes
from .layouts import Layouts
from .types import CharType, PointerType, is_bool, is_float, is_integer

_Type = TypeVar("_Type", bound=Attribute)


class MirOp(QuickOperation, VerifiedInScope, DemandsValidValues):
    """An op that stands in a function's body."""

    KEYS: ClassVar[Keys] = {}
    IS_UNINITIALISED: ClassVar[bool] = False
    ONLY_MOVES: ClassVar[bool] = False
    """Its result is made of its operands, or is a part of one, whether or not they are initialised."""

    def may_meet_invalid_value(self) -> bool:
        """Whether a `mir.undef` can reach an operand. Then only the branches around the op keep it from UB."""
        pending, seen = list(self.operands), set(self.operands)
        while pending:
            value = pending.pop()
            if isinstance(value.owner, MirOp) and value.owner.IS_UNINITIALISED:
                return True
            sources = _moved_into(value) - seen
            pending += sources
            seen |= sources
        return False

    def verify_in(self, scope: Scope) -> None:
        if self.attributes:
            verify_attributes(self, self.KEYS)
        parent = self.parent_op()
        if parent is None or parent.name != "mir.func":
            raise VerifyException("expected to be inside a mir.func")
        layouts = scope.analysis(Layouts)
        layouts.check_values(result.type for result in self.results)
        self.verify_layouts(layouts)

    def verify_layouts(self, layouts: Layouts) -> None:
        """The rules that need the module's definitions."""

    def passed_to(self, argument: BlockArgument) -> list[SSAValue]:
        """What a branch gives to an argument of one of its successors."""
        return []

    def number(self, name: str) -> int | None:
        found = self.properties.get(name)
        return found.data if isinstance(found, NumberAttr) else None

    def flag(self, name: str) -> bool:
        return name in self.properties


def _moved_into(value: SSAValue) -> set[SSAValue]:
    owner = value.owner
    if isinstance(owner, Block):
        assert isinstance(value, BlockArgument)
        branches = {use.operation for use in owner.uses}
        return {source for op in branches if isinstance(op, MirOp) for source in op.passed_to(value)}
    return set(owner.operands) if isinstance(owner, MirOp) and owner.ONLY_MOVES else set()


class SlotOp(MirOp):
    """An op whose result stands for whatever storage its slot has at the time of each use."""


_SEES_STORAGE = Effects(sees_storage=True)


def _takes_a_slot(op: Operation) -> bool:
    return any(isinstance(operand.owner, SlotOp) for operand in operands_of(op))


def pure_with_pointers(op: Operation) -> Effects:
    """Speculatable, but it sees the storage of a slot."""
    return _SEES_STORAGE if _takes_a_slot(op) else PURE


def partial_with_pointers(op: Operation) -> Effects:
    """None, but it sees the storage of a slot."""
    return _SEES_STORAGE if _takes_a_slot(op) else PARTIAL


@dataclass(frozen=True)
class Kind(AttrConstraint[_Type]):
    """The types that pass a test."""

    description: str
    test: Callable[[Attribute], bool]

    def verify(self, attr: Attribute, constraint_context: VerificationContext) -> None:
        if not self.test(attr):
            raise VerifyException(f"expected {self.description}, got {attr}")

    def mapping_type_vars(self, type_var_mapping: Mapping[Any, Any]) -> Self:
        return self


@dataclass(frozen=True)
class Pointer(AttrConstraint[PointerType]):
    """References and raw pointers. It can bind the pointee to a variable."""

    pointee: AttrConstraint | None = None
    mutable: bool = False

    def verify(self, attr: Attribute, constraint_context: VerificationContext) -> None:
        if not isinstance(attr, PointerType) or (self.mutable and not attr.mutable):
            raise VerifyException(f"expected a {'mutable ' * self.mutable}pointer or reference, got {attr}")
        if self.pointee:
            self.pointee.verify(attr.pointee, constraint_context)

    def variables(self) -> set[str]:
        return self.pointee.variables() if self.pointee else set()

    def mapping_type_vars(self, type_var_mapping: Mapping[Any, Any]) -> Self:
        return self


def kind(description: str, *tests: Callable[[Attribute], bool]) -> Kind[Attribute]:
    return Kind(
        description, tests[0] if len(tests) == 1 else lambda type_: any(test(type_) for test in tests)
    )


def same(constraint: AttrConstraint) -> VarConstraint[Attribute]:
    """The variable that an op's operands and results share."""
    return VarConstraint("T", constraint)


ANY = kind("a type", lambda _: True)
INTEGER = kind("a signed or unsigned integer", is_integer)
FLOAT = kind("a float", is_float)
NUMBER = kind("a signed or unsigned integer or a float", is_integer, is_float)
BITS = kind("a signed or unsigned integer or i1", is_integer, is_bool)
DISCRETE = kind("an integer, i1 or !mir.char", is_integer, is_bool, lambda type_: isinstance(type_, CharType))


def pointer_type(value: SSAValue) -> PointerType:
    """The type of a value that a verifier has found to be a pointer."""
    return cast(PointerType, value.type)


def pointee_of(value: SSAValue) -> Attribute:
    return pointer_type(value).pointee


def expect_type(what: str, expected: Attribute, got: Attribute) -> None:
    if expected != got:
        raise VerifyException(f"expected {what} of type {expected}, got {got}")


def expect_types(what: str, expected: Sequence[Attribute], got: Sequence[Attribute]) -> None:
    if len(expected) != len(got):
        raise VerifyException(f"expected {len(expected)} {what}{'s' * (len(expected) != 1)}, got {len(got)}")
    for index, (wanted, found) in enumerate(zip(expected, got, strict=True)):
        expect_type(f"{what} #{index}", wanted, found)


def expect_thin(layouts: Layouts, type_: Attribute) -> None:
    if layouts.is_wide(type_):
        raise VerifyException(f"expected a thin pointer, got {type_}")
