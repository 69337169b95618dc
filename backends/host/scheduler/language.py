"""The vocabulary of the scheduler's Python subset.

Every value is one signed 64-bit word: an integer, a bool, or the address of a record (`None` is 0).
Arithmetic wraps, and `//` and `%` are unsigned. Functions may use assignments, `if`, `while`, `for` over
`range(n)`, calls to each other and to primitives, and their module's integer constants.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar, get_args, get_origin, get_type_hints

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
Function = Callable[..., Any]

WORD = 8


class Record(ctypes.Structure):
    """Memory that both Python and native code can read. A field is a word unless it is `Annotated`."""


class Words(Generic[T]):
    """`Annotated[Words[T], n]` is n words in place."""

    def __getitem__(self, index: int) -> T: ...
    def __setitem__(self, index: int, value: T) -> None: ...


class Records(Generic[T]):
    """`Annotated[Records[T], n]` is n records in place. `Annotated[T, 1]` is a single one."""

    def __getitem__(self, index: int) -> T: ...


@dataclass(frozen=True)
class Field:
    type: Any
    offset: int
    in_place: bool


FIELDS: dict[type, dict[str, Field]] = {}


def lay_out(*records: type[Record]) -> None:
    """Give records their layouts. One that is held in place must come before its holder."""
    for record in records:
        hints = get_type_hints(record, include_extras=True)
        own = {name: hints[name] for name in record.__annotations__}
        record._fields_ = [(name, _storage(hint)) for name, hint in own.items()]
        FIELDS[record] = {}
        for name, hint in own.items():
            in_place = get_origin(hint) is Annotated
            held = get_args(hint)[0] if in_place else hint
            FIELDS[record][name] = Field(held, getattr(record, name).offset, in_place)


def _storage(hint: Any) -> Any:
    if get_origin(hint) is not Annotated:
        return ctypes.c_int64
    held, count = get_args(hint)
    if get_origin(held) is Words:
        return ctypes.c_int64 * count
    return get_args(held)[0] * count if get_origin(held) is Records else held


ATTRIBUTES: dict[Function, str] = {}
BODIES: dict[Function, dict[str, str]] = {}


def _marker(attributes: str) -> Callable[[F], F]:
    def mark(function: F) -> F:
        ATTRIBUTES[function] = attributes
        return function

    return mark


def inline(function: F) -> F:
    """Copy the function into its callers, kernels included. All others live in the scheduler's object."""
    return _marker("alwaysinline")(function)


def cold(function: F) -> F:
    return _marker("cold noinline")(function)


def distinct_calls(function: F) -> F:
    """The function looks at its return address, so calls to it may be neither merged nor duplicated."""
    return _marker("noinline nomerge convergent")(function)


def primitive(body: str = "", **bodies_by_machine: str) -> Callable[[F], F]:
    """Define a function by LLVM instructions, which name its parameters as `%name`."""

    def define(function: F) -> F:
        BODIES[function] = {"": body, **bodies_by_machine}
        return inline(function)

    return define


def view(record: type[T], address: int) -> T:
    """The record at an address."""
    ...


def address_of(value: object) -> int:
    """The address of a record or of a function."""
    ...
