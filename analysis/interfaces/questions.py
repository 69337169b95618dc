"""What an analysis may ask of an op. An op that registers no answer gets the worst case."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from xdsl.dialects.builtin import IntegerType, i1
from xdsl.ir import Attribute, Operation, OpResult, SSAValue

from ...dialects.effects import effects_of
from .dispatch import Question


class Branching(NamedTuple):
    """How a terminator picks its successor. The sequences have one entry for each."""

    selector: SSAValue | None
    cases: Sequence[int | None]
    """The selector's bits on that edge. None stands for all that no other edge has."""
    arguments: Sequence[Sequence[SSAValue]]


@Question
def branching_of(op: Operation) -> Branching:
    if any(block.args for block in op.successors):
        raise TypeError(f"{op.name} does not say which values it passes to its successors")
    return Branching(None, [None for _ in op.successors], [() for _ in op.successors])


@Question
def aborts(op: Operation) -> bool:
    """Whether this terminator is a panic, or is never reached."""
    return False


@Question
def condition_assured_by(op: Operation) -> SSAValue | None:
    """A condition that holds for every thread that gets past the op, as an assertion's does."""
    # A hint about one condition is UB unless that holds.
    is_on_condition = not op.results and len(op.operands) == 1 and op.operands[0].type == i1
    return op.operands[0] if is_on_condition and effects_of(op).hint else None


@Question
def promised_bounds(op: Operation) -> range | None:
    """What this one op says of its result, beyond its effects. The values wrap round at the type's end."""
    return None


@Question
def width_of(type_: Attribute) -> int | None:
    """The bits of an integer type, or of one that computes like an integer."""
    return type_.width.data if type(type_) is IntegerType else None


class Operator(Enum):
    """Integer operations on bits. Their results wrap, and a shift takes its amount modulo the width."""

    CONSTANT = auto()
    ADD = auto()
    SUB = auto()
    MUL = auto()
    NEG = auto()
    UDIV = auto()
    SDIV = auto()
    UREM = auto()
    SREM = auto()
    AND = auto()
    OR = auto()
    XOR = auto()
    NOT = auto()
    SHL = auto()
    LSHR = auto()
    ASHR = auto()
    UMIN = auto()
    UMAX = auto()
    SMIN = auto()
    SMAX = auto()
    UADD_SAT = auto()
    USUB_SAT = auto()
    """These two stop at the ends of the unsigned range, and do not wrap."""
    UCAST = auto()
    """To the result's width, by dropping high bits or adding zeros. The operand may be an address."""
    SCAST = auto()
    """To the result's width, by dropping high bits or repeating the sign."""
    SELECT = auto()
    COMPARE = auto()


class Predicate(NamedTuple):
    """The outcomes for which a comparison holds: `<=` is `less` and `equal`."""

    less: bool = False
    equal: bool = False
    greater: bool = False
    signed: bool = False

    def negated(self) -> Predicate:
        return Predicate(not self.less, not self.equal, not self.greater, self.signed)

    def within(self, other: Predicate) -> Predicate:
        """The outcomes that both have."""
        less, greater = self.less and other.less, self.greater and other.greater
        return Predicate(less, self.equal and other.equal, greater, self.signed)

    @property
    def is_possible(self) -> bool:
        return self.less or self.equal or self.greater

    def swapped(self) -> Predicate:
        """The same test, with its operands exchanged."""
        return self._replace(less=self.greater, greater=self.less)

    def __str__(self) -> str:
        name = next(name for name, known in PREDICATES.items() if known[:3] == self[:3])
        return name if self.less == self.greater else ("s" if self.signed else "u") + name


PREDICATES = {
    "eq": Predicate(equal=True),
    "ne": Predicate(less=True, greater=True),
    "lt": Predicate(less=True),
    "le": Predicate(less=True, equal=True),
    "gt": Predicate(greater=True),
    "ge": Predicate(greater=True, equal=True),
}


class Computation(NamedTuple):
    """How an integer result follows from operands."""

    operator: Operator
    operands: Sequence[SSAValue] = ()
    bits: int = 0
    """Of a `CONSTANT`, never negative."""
    predicate: Predicate = Predicate()
    """Of a `COMPARE`."""
    no_unsigned_wrap: bool = False
    no_signed_wrap: bool = False
    """The op promises this, on pain of UB or poison."""


@Question
def computes(op: Operation) -> Computation | None:
    """For the first result of an op, which the caller has found to be an integer."""
    return None


def computation_of(value: SSAValue) -> Computation | None:
    if type(value) is not OpResult or value.index or width_of(value.type) is None:
        return None
    return computes(value.op)


def constant_of(value: SSAValue) -> int | None:
    """An integer constant's bits, never negative."""
    computation = computation_of(value)
    return computation.bits if computation and computation.operator is Operator.CONSTANT else None


def signed_constant_of(value: SSAValue) -> int | None:
    """An integer constant's bits, read as a signed number."""
    bits, half = constant_of(value), 1 << ((width_of(value.type) or 1) - 1)
    return None if bits is None else (bits + half) % (2 * half) - half


@Question
def geometry_read_by(op: Operation) -> str | None:
    """If it reads a thread's place in the launch or the launch's shape, PTX's name for that, such as `ctaid.x`."""
    return None


def geometry_of(value: SSAValue) -> str | None:
    return geometry_read_by(value.op) if isinstance(value, OpResult) else None
