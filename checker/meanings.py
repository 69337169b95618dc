"""The forms that the meaning of an op can take.

A function in `ops/` is asked once for each op, and gives one of these. It looks up what is fixed, such as sizes and
offsets. What depends on the run it leaves to a rule: a plain function from the op's operands, in their order, to its
result. A rule gives a tuple for several results and None for none, and raises a `Fault` to stop the thread.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, NoReturn, TypeAlias, TypeVar

from xdsl.ir import Operation, SSAValue

from ..dialects import mir
from .allocation import Pointer
from .faults import NotModelled
from .program import Program
from .threads import Thread, Waiting
from .values import Value


@dataclass(frozen=True)
class Constant:
    value: Value


@dataclass(frozen=True)
class Computes:
    """The result depends on the operands alone."""

    rule: Callable[..., Value]


@dataclass(frozen=True)
class Acts:
    """The rule also gets the running thread, as its first argument."""

    rule: Callable[..., Value]
    redefines: SSAValue | None = None
    """For an op with no result: the value that what the rule gives replaces from here on."""


@dataclass(frozen=True)
class Polls:
    """It acts, and the thread may be spinning on it. It reads its first result from its first operand, a place."""

    rule: Callable[..., Value]


@dataclass(frozen=True)
class MayWait:
    """It acts, and may give a generator, which yields while other threads run and then returns the result."""

    rule: Callable[..., Value | Waiting[Value]]


@dataclass(frozen=True)
class Stops:
    """It acts, and always raises."""

    rule: Callable[..., NoReturn]


@dataclass(frozen=True)
class Jumps:
    """Takes the edge for the selector's value, or else the default. A block's arguments are all assigned at once."""

    default: mir.Edge
    selector: SSAValue | None = None
    cases: Mapping[int, mir.Edge] | None = None


@dataclass(frozen=True)
class Calls:
    callee: mir.FuncOp


Conversion: TypeAlias = Callable[[Sequence[Value]], Sequence[Value]]


class Link(NamedTuple):
    """How values pass to a function whose signature may differ from the call's."""

    callee: mir.FuncOp
    arguments: Conversion
    results: Conversion


@dataclass(frozen=True)
class CallsThrough:
    """The first operand says which function gets the others."""

    link: Callable[[Pointer], Link]


@dataclass(frozen=True)
class Returns:
    """Before the operand goes to the caller, the rule gets the thread and its function's stack slots."""

    rule: Callable[[Thread, Sequence[Pointer]], None]


Meaning: TypeAlias = (
    Constant | Computes | Acts | Polls | MayWait | Stops | Jumps | Calls | CallsThrough | Returns
)

_Definition = TypeVar("_Definition", bound=Callable[..., Meaning])
_DEFINITIONS: dict[type[Operation], Callable[[Program, Operation], Meaning]] = {}


def defines(*kinds: type[Operation]) -> Callable[[_Definition], _Definition]:
    """Marks the function that gives the meaning of these ops, from the program and the op."""

    def register(definition: _Definition) -> _Definition:
        _DEFINITIONS.update(dict.fromkeys(kinds, definition))
        return definition

    return register


def meaning_of(program: Program, op: Operation) -> Meaning:
    definition = _DEFINITIONS.get(type(op))
    return definition(program, op) if definition else not_modelled(f"the op {op.name}")


def not_modelled(what: str) -> Stops:
    """There is no verdict for a run that reaches this op. Other runs are not affected."""

    def give_up(*_: object) -> NoReturn:
        raise NotModelled(what)

    return Stops(give_up)
