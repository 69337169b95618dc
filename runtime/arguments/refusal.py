"""Why a value cannot be passed. Whoever knows the argument's name turns this into a `LaunchError`."""

from __future__ import annotations

import reprlib

from ...signature import Layout


class Refusal(Exception):
    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason
        self.path = ""
        """The way from the argument to the part at fault, such as `.corner[2]`."""

    def inside(self, step: str) -> Refusal:
        self.path = step + self.path
        return self


def cannot_be_made(layout: Layout) -> Refusal:
    return Refusal(f"a `{layout.name}` cannot be made on the host")


def is_one_of(value: object, *classes: type) -> bool:
    """`isinstance` that leaves a user's value untyped, where narrowing would give it unknown type arguments."""
    return isinstance(value, classes)


def unexpected(wanted: str, value: object) -> Refusal:
    plain = value is None or is_one_of(value, int, float, str, tuple)
    if isinstance(value, int) and value.bit_length() > 256:
        return Refusal(f"expected {wanted}, got an integer of {value.bit_length()} bits")
    shown = reprlib.repr(value) if plain else f"a value of type {type(value).__name__}"
    return Refusal(f"expected {wanted}, got {shown}")
