"""What a source tells of the code that may be made from it later: its generic kernels, as rustc describes them.

This is plain data, and part of the saved-module format.
"""

from __future__ import annotations

import enum
import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

NUMBERS_PATH = "::cuda_device::number::"
"""Of types such as `bf16`, which a kernel's module need not have imported."""


class Roots(enum.Enum):
    """Which kernels of a Rust source to import."""

    ALL = enum.auto()
    """Those with no generics, and the instances that are named. It is an error if there is none."""
    OUTLINED = enum.auto()
    """The same, and an outline of the generic kernels, which may be all that there is."""
    INSTANCES = enum.auto()
    """Only the instances that are named."""


class Pattern(NamedTuple):
    """A type or a constant, as far as a Python value can show the generics in it."""

    kind: Literal["fixed", "generic", "pointer", "slice", "array", "tensor", "struct", "field"]
    name: str = ""
    """Of a generic or a field."""
    parts: tuple[Pattern, ...] = ()
    """The pointee or element, then an array's length or a tensor's rank. A struct's fields, or a field's type."""

    def walk(self) -> Iterator[Pattern]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def generics(self) -> set[str]:
        return {part.name for part in self.walk() if part.kind == "generic"}

    @staticmethod
    def from_json(value: Any) -> Pattern:
        kind, name, parts = value
        return Pattern(kind, name, tuple(map(Pattern.from_json, parts)))


class Generic(NamedTuple):
    name: str
    is_const: bool


class GenericParameter(NamedTuple):
    name: str
    type_name: str
    pattern: Pattern


class GenericSignature(NamedTuple):
    name: str
    """Its path, with no generic arguments."""
    generics: tuple[Generic, ...]
    parameters: tuple[GenericParameter, ...]

    @staticmethod
    def from_json(value: Any) -> GenericSignature:
        name, generics, parameters = value
        return GenericSignature(
            name,
            tuple(Generic(*generic) for generic in generics),
            tuple(
                GenericParameter(own, type_, Pattern.from_json(pattern)) for own, type_, pattern in parameters
            ),
        )


class Outline(NamedTuple):
    """`json.dumps` takes it as it is."""

    kernels: tuple[GenericSignature, ...] = ()
    variables: tuple[str, ...] = ()
    """The statics that the imported code may change. Code that is compiled apart could not share them."""

    @staticmethod
    def from_json(value: Any) -> Outline:
        kernels, variables = value
        return Outline(tuple(map(GenericSignature.from_json, kernels)), tuple(variables))


def instance_name(request: str) -> str:
    """The name of the instance that `request` asks for, spaced as rustc would."""
    name = re.sub(r"\s+(?=\W)|(?<=[<(\[:&])\s+", "", request.strip().removeprefix("crate::"))
    return re.sub(r"([,;])\s*", r"\1 ", name).replace(NUMBERS_PATH, "")
